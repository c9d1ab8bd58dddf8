/*
 * Searches the boundary of the Minkowski difference. The moves that bring a vertex of one shape
 * into contact with an edge or vertex of the other form segments and circles, the contact curves.
 * These curves bound the free moves, so the shortest free move is the nearest point of one curve or
 * a crossing of two. Those candidates are tried in order of length.
 */
#include "geometry/min_translation.h"

#include "geometry/curve.h"

typedef struct candidate {
    sl_curve curve; /* a line is cut to origin + [0, 1] * along */
    sl_vec nearest;
    double distance;
    size_t serial;
} candidate;

typedef SL_LIST(candidate) candidates;

typedef struct search_state {
    sl_context *context;
    const sl_translation_search *problem;
    candidates candidates;
} search_state;

static void add_candidate(search_state *search, sl_curve curve, sl_vec nearest)
{
    double distance = sl_length(nearest);
    if (distance <= search->problem->reach) {
        candidate added = {curve, nearest, distance, search->candidates.count};
        SL_PUSH(search->context, &search->candidates, added);
    }
}

/*
 * Adds the contact curve of a vertex, whose edge goes on to `next`, and one side of a face. `sign`
 * is 1 when the vertex moves and -1 when the face does.
 */
static void add_face_contact(search_state *search, sl_vec vertex, sl_vec next, const sl_edge *face,
                             sl_vec normal, double radius, double sign)
{
    sl_vec onward = sl_sub(next, vertex);
    if (sl_dot(onward, normal) < -SL_NEAR_TIE * sl_magnitude(onward)) {
        return; /* the next vertex would be through the face */
    }
    sl_vec start = sl_scale(sl_advance(sl_sub(face->a, vertex), normal, radius), sign);
    sl_vec along = sl_scale(sl_sub(face->b, face->a), sign);
    sl_vec nearest = sl_closest_on_segment(start, sl_add(start, along), (sl_vec){0, 0}, NULL);
    add_candidate(search, (sl_curve){.origin = start, .along = along}, nearest);
}

static void add_face_contacts(search_state *search, const sl_edge *ends, const sl_edge *face,
                              double sign)
{
    if (sl_vec_equal(face->a, face->b)) {
        return;
    }
    double radius = ends->radius + face->radius;
    sl_vec normal = sl_edge_outward(face);
    for (int side = 0; side < (face->boundary ? 1 : 2); side++) {
        add_face_contact(search, ends->a, ends->b, face, normal, radius, sign);
        if (!sl_vec_equal(ends->a, ends->b)) {
            add_face_contact(search, ends->b, ends->a, face, normal, radius, sign);
        }
        normal = sl_negate(normal);
    }
}

static void add_corner_contacts(search_state *search, const sl_edge *body, const sl_edge *obstacle)
{
    double radius = body->radius + obstacle->radius;
    size_t body_ends = sl_vec_equal(body->a, body->b) || body->boundary ? 1 : 2;
    size_t obstacle_ends = sl_vec_equal(obstacle->a, obstacle->b) ? 1 : 2;
    for (size_t i = 0; i < body_ends && radius > 0; i++) {
        for (size_t j = 0; j < obstacle_ends; j++) {
            sl_vec center = sl_sub(j ? obstacle->b : obstacle->a, i ? body->b : body->a);
            add_candidate(search, (sl_curve){.origin = center, .radius = radius},
                          sl_advance(center, sl_unit(sl_negate(center)), radius));
        }
    }
}

static int compare_candidates(const void *a, const void *b)
{
    const candidate *first = a;
    const candidate *second = b;
    int order = SL_COMPARE(first->distance, second->distance);
    return order ? order : SL_COMPARE(first->serial, second->serial);
}

/* Finds the shortest candidate that is free, and drops it and all longer ones from the list. */
static bool try_candidates(search_state *search, sl_vec *move)
{
    candidates *list = &search->candidates;
    sl_sort(list->items, list->count, sizeof *list->items, compare_candidates);
    for (size_t i = 0; i < list->count && i < search->problem->max_tries; i++) {
        if (list->items[i].distance < search->problem->searched ||
            (i > 0 && sl_vec_equal(list->items[i].nearest, list->items[i - 1].nearest))) {
            continue;
        }
        if (!sl_spend(search->context, 16)) {
            return false;
        }
        if (search->problem->is_free(search->problem->state, list->items[i].nearest)) {
            *move = list->items[i].nearest;
            list->count = i;
            return true;
        }
    }
    return false;
}

static bool is_on_curve(const candidate *limit, sl_vec point)
{
    const sl_curve *curve = &limit->curve;
    double square = sl_dot(curve->along, curve->along);
    double place = sl_dot(sl_sub(point, curve->origin), curve->along);
    return curve->radius > 0 ||
           (place >= -SL_NEAR_TIE * square && place <= (1 + SL_NEAR_TIE) * square);
}

static void add_crossings(search_state *search, const candidate *first, const candidate *second)
{
    sl_vec points[2];
    size_t count = sl_curves_cross(&first->curve, &second->curve, points);
    for (size_t i = 0; i < count; i++) {
        if (is_on_curve(first, points[i]) && is_on_curve(second, points[i])) {
            add_candidate(search, (sl_curve){.origin = points[i]}, points[i]);
        }
    }
}

bool sl_min_translation(sl_context *context, const sl_translation_search *problem, sl_vec *move)
{
    sl_translation_search narrowed = *problem;
    search_state search = {.context = context, .problem = &narrowed};
    for (size_t i = 0; i < problem->body.count; i++) {
        const sl_edge *body = &problem->body.items[i];
        sl_bounds near = sl_bounds_grow(sl_edge_bounds(body), problem->reach);
        for (size_t j = 0; j < problem->obstacles.count && sl_spend(context, 8); j++) {
            const sl_edge *obstacle = &problem->obstacles.items[j];
            if (sl_bounds_intersect(near, sl_edge_bounds(obstacle))) {
                add_face_contacts(&search, body, obstacle, 1);
                add_face_contacts(&search, obstacle, body, -1);
                add_corner_contacts(&search, body, obstacle);
            }
        }
    }
    bool found = try_candidates(&search, move);
    if (found) {
        narrowed.reach = sl_length(*move) * (1 - SL_NEAR_TIE);
    }
    candidates nearer = search.candidates;
    search.candidates = (candidates){0};
    for (size_t i = 0; i < nearer.count && i < problem->max_curves; i++) {
        for (size_t j = 0; j < i && sl_spend(context, 4); j++) {
            add_crossings(&search, &nearer.items[i], &nearer.items[j]);
        }
    }
    return try_candidates(&search, move) || found;
}
