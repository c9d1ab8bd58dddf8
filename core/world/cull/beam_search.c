/* Keeps a stack of the beams that are still open, and splits the top one at a barrier. */
#include "world/cull/beam_search.h"

#include "world/cull/barrier.h"
#include "world/cull/fence.h"
#include "world/cull/first_wall.h"

enum {
    MAX_SAMPLES = 48,
    MAX_RETRIES = 2, /* a few more lines cost far less than a search of the paths */
    MAX_OPEN_BEAMS = 32,
    MAX_PARTS = 6, /* one for each corner of a barrier's two ends */
    WORK_OF_A_SAMPLE = 32,
    /* A funnel's slack over its corridor's. It covers long walls, and beams clipped many times. */
    SLACK_FACTOR = 1024,
};

/* A shorter corridor, measured in widths, has lines so steep that their heights tell little. */
#define MIN_WIDTHS 1.05

/* A compact shape holds a disc around its centre with this share of its reach. If a path is open
 * to the disc of the whole reach, such a shape is reported without a closer look. */
#define COMPACT_SHARE (1.0 / 3)

typedef struct beam_stack {
    size_t count;
    sl_beam beams[MAX_OPEN_BEAMS + MAX_PARTS];
} beam_stack;

static bool is_compact(const sl_corridor *corridor)
{
    const sl_shape *shape = &corridor->target->shape;
    const sl_outline *outline = shape->outline;
    sl_vec center = sl_local_center(corridor);
    double least = corridor->reach * COMPACT_SHARE;
    if (!outline) {
        sl_vec core = sl_closest_on_segment(shape->a, shape->b, center, NULL);
        return shape->radius - sl_distance(core, center) > least;
    }
    bool holds_disc = shape->kind == SL_POLYGON && outline->convex;
    for (uint32_t i = 0, before = outline->point_count - 1; holds_disc && i < outline->point_count;
         before = i++) {
        sl_vec side = sl_sub(outline->points[i], outline->points[before]);
        double area = sl_cross(sl_sub(outline->points[before], center), side);
        holds_disc = area * fabs(area) > least * least * sl_dot(side, side);
    }
    return holds_disc;
}

static sl_funnel funnel_of(const sl_corridor *corridor)
{
    sl_funnel funnel = {.length = corridor->length, .slack = SLACK_FACTOR * corridor->slack};
    funnel.eye_radius = corridor->margin + funnel.slack;
    funnel.spot_radius = funnel.eye_radius + corridor->reach;
    double width = funnel.eye_radius + funnel.spot_radius;
    bool is_long = (width + 2 * funnel.slack) * MIN_WIDTHS < funnel.length;
    double sine = width / funnel.length;
    funnel.secant = is_long ? 1 / sqrt(1 - sine * sine) : INFINITY;
    return funnel;
}

/* Where a line crosses one of the discs, in the scene's frame. */
typedef struct chord {
    sl_vec front, back; /* the first is nearer to the other disc */
} chord;

/* Returns false if the line misses the disc. */
static bool find_chord(const sl_beam_search *search, sl_funnel_disc disc, sl_line line,
                       chord *found)
{
    const sl_corridor *corridor = search->corridor;
    double center = sl_funnel_center(&search->funnel, disc);
    double radius = sl_funnel_radius(&search->funnel, disc);
    double height = line.height + line.slope * center;
    double square_secant = 1 + line.slope * line.slope;
    double room = radius * radius * square_secant - height * height;
    double forwards = (disc == SL_EYE_DISC ? 1 : -1) * sqrt(sl_max(room, 0));
    double front = (forwards - height * line.slope) / square_secant;
    double back = (-forwards - height * line.slope) / square_secant;
    *found = (chord){
        .front = sl_from_corridor(corridor, (sl_vec){center + front, height + line.slope * front}),
        .back = sl_from_corridor(corridor, (sl_vec){center + back, height + line.slope * back}),
    };
    return room >= 0;
}

/* Adds the parts of the beam that pass an end of the barrier. */
static void push_remains(const sl_funnel *funnel, const sl_beam *beam, const sl_barrier *barrier,
                         beam_stack *open)
{
    sl_beam spares[2];
    size_t turn = 0;
    for (const sl_barrier_end *end = barrier->ends; end < barrier->ends + 2; end++) {
        for (size_t i = 0; i < end->count; i++) {
            assert(open->count < MAX_OPEN_BEAMS + MAX_PARTS);
            sl_vec corner = end->corners[i];
            sl_beam *part = &open->beams[open->count];
            sl_clip_beam(beam, (sl_vec){corner.x, corner.y - end->side * funnel->slack}, end->side,
                         part);
            if (part->count > 0) {
                open->count++;
                sl_clip_beam(beam, corner, -end->side, &spares[turn]);
                beam = &spares[turn];
                turn ^= 1;
            }
        }
    }
}

static void push_halves(const sl_funnel *funnel, const sl_beam *beam, double slope,
                        beam_stack *open)
{
    for (int side = -1; side <= 1; side += 2) {
        sl_halve_beam(funnel, beam, slope, side, &open->beams[open->count]);
        open->count += open->beams[open->count].count > 0;
    }
}

static bool split_at_wall(const sl_beam_search *search, const sl_beam *beam, sl_line sample,
                          const sl_edge *wall, beam_stack *open)
{
    sl_barrier barrier;
    if (!(wall->blocks & SL_SIGHT) || !sl_find_barrier(search, beam, sample, wall, &barrier)) {
        return false;
    }
    push_remains(&search->funnel, beam, &barrier, open);
    return true;
}

/* The first wall on a move from the centre of a disc. Finding the polygons around the target is
 * costly, so that waits until a move leaves one. */
static const sl_edge *wall_on_move(sl_corridor *corridor, sl_funnel_disc disc, sl_vec to)
{
    const sl_viewer *viewer = corridor->viewer;
    if (disc == SL_EYE_DISC) {
        return sl_wall_on_move(viewer, corridor->origin, to, viewer->around);
    }
    const sl_edge *wall = sl_wall_on_move(viewer, corridor->center, to, (sl_indices){0});
    if (!wall || !wall->boundary || sl_side(wall->a, wall->b, corridor->center) < 0) {
        return wall;
    }
    sl_place_target(corridor);
    return sl_wall_on_move(viewer, corridor->center, to, corridor->around_target);
}

/* Whether a move reaches the chord's middle or its back, with a view from there to its front. */
static bool has_other_way(sl_corridor *corridor, sl_funnel_disc disc, const chord *across)
{
    const sl_vec points[] = {sl_lerp(across->front, across->back, 0.5), across->back};
    for (size_t i = 0; i < sizeof points / sizeof *points; i++) {
        if (!wall_on_move(corridor, disc, points[i])) {
            return !sl_wall_in_sight(corridor->viewer, across->front, points[i]);
        }
    }
    return false;
}

static bool split_at_fence(const sl_beam_search *search, const sl_beam *beam, sl_line sample,
                           sl_funnel_disc disc, const sl_edge *wall, beam_stack *open)
{
    sl_fence fence;
    if (!sl_find_fence(search, disc, sample, wall, &fence)) {
        return false;
    }
    if (sl_fence_covers(&fence, beam)) {
        push_remains(&search->funnel, beam, &fence.barrier, open);
    } else {
        push_halves(&search->funnel, beam, sample.slope, open);
    }
    return true;
}

/* Tries the beam's middle line, first with its shortest line of sight. Returns SL_STAYS_HIDDEN if
 * all that is left of the beam is on the stack. */
static sl_cull_verdict try_beam(const sl_beam_search *search, sl_beam *beam, beam_stack *open)
{
    sl_corridor *corridor = search->corridor;
    sl_line sample = sl_beam_middle(beam);
    chord chords[2];
    if (!find_chord(search, SL_EYE_DISC, sample, &chords[SL_EYE_DISC]) ||
        !find_chord(search, SL_SPOT_DISC, sample, &chords[SL_SPOT_DISC])) {
        push_halves(&search->funnel, beam, sample.slope, open);
        return SL_STAYS_HIDDEN;
    }
    const sl_edge *wall =
        sl_wall_in_sight(corridor->viewer, chords[SL_EYE_DISC].front, chords[SL_SPOT_DISC].front);
    if (wall && split_at_wall(search, beam, sample, wall, open)) {
        return SL_STAYS_HIDDEN;
    }
    bool is_open = !wall;
    for (sl_funnel_disc disc = SL_EYE_DISC; disc <= SL_SPOT_DISC; disc++) {
        wall = wall_on_move(corridor, disc, chords[disc].front);
        if (wall && (split_at_wall(search, beam, sample, wall, open) ||
                     split_at_fence(search, beam, sample, disc, wall, open))) {
            return SL_STAYS_HIDDEN;
        }
        is_open = is_open && (!wall || has_other_way(corridor, disc, &chords[disc]));
    }
    if (!is_open && beam->retries < MAX_RETRIES) {
        beam->retries++;
        push_halves(&search->funnel, beam, sample.slope, open);
        return SL_STAYS_HIDDEN;
    }
    return is_open && search->is_compact ? SL_MAY_SHOW : SL_NOT_SETTLED;
}

static sl_cull_verdict try_all(const sl_beam_search *search, beam_stack *open)
{
    sl_cull_verdict verdict = SL_STAYS_HIDDEN;
    for (size_t samples = 0; open->count > 0; samples++) {
        if (samples == MAX_SAMPLES || open->count > MAX_OPEN_BEAMS ||
            !sl_spend(search->corridor->viewer->context, WORK_OF_A_SAMPLE)) {
            return SL_NOT_SETTLED;
        }
        sl_beam beam = open->beams[--open->count];
        sl_cull_verdict of_beam = try_beam(search, &beam, open);
        if (of_beam == SL_MAY_SHOW) {
            return SL_MAY_SHOW;
        }
        /* Past a beam that is not settled, another may still have an open path. */
        verdict = of_beam == SL_NOT_SETTLED ? of_beam : verdict;
    }
    return verdict;
}

sl_cull_verdict sl_search_beams(sl_corridor *corridor, const sl_edge *wall)
{
    sl_beam_search search = {
        .corridor = corridor,
        .funnel = funnel_of(corridor),
        .is_compact = corridor->is_disc || is_compact(corridor),
    };
    if (!wall) {
        return search.is_compact ? SL_MAY_SHOW : SL_NOT_SETTLED;
    }
    if (search.funnel.secant == INFINITY) {
        return SL_NOT_SETTLED;
    }
    const sl_line axis = {0, 0};
    sl_beam whole;
    sl_whole_beam(&search.funnel, &whole);
    beam_stack open;
    open.count = 0;
    return split_at_wall(&search, &whole, axis, wall, &open) ? try_all(&search, &open)
                                                             : SL_NOT_SETTLED;
}
