/*
 * Gathers the candidates: targets from the entity index or from a list, and edges from each wall
 * group.
 */
#include "sight/candidates.h"

#include "base/simd_dispatch.h"
#include "sight/silhouette.h"

enum {
    BLOCKS_WORTH_A_TARGET = 16, /* with more, it is quicker to test each target on its own */
    SPARE_BLOCKS = 64,
    USUAL_RUNS = 18,
};

void *sl_allocate_vectors(sl_context *context, size_t bytes)
{
    enum { VECTOR = SL_SHADOW_BLOCK * sizeof(float) };
    char *memory = sl_allocate(context, &context->scratch, bytes / VECTOR + 1, VECTOR);
    return memory ? memory + (VECTOR - (uintptr_t)memory % VECTOR) : NULL;
}

static void begin(sl_candidates *candidates, sl_context *context, const sl_observer *observer,
                  const sl_disc *discs)
{
    *candidates = (sl_candidates){
        .context = context,
        .observer = observer,
        .discs = discs,
        .kernels = SL_KERNELS(context, sl_occlusion),
        .sector = sl_observer_sector(observer),
        .bounds = sl_cone_bounds(observer),
    };
}

static inline bool make_room_for_targets(sl_context *context, size_t count, sl_local_discs *targets)
{
    size_t room = sl_shadow_blocks(count) * SL_SHADOW_BLOCK + SL_KERNEL_PADDING;
    float *numbers = sl_allocate_vectors(context, 4 * room * sizeof *numbers);
    if (!numbers || !sl_spend(context, 1 + count / 2)) {
        return false;
    }
    *targets = (sl_local_discs){
        .x = numbers,
        .y = numbers + room,
        .radius = numbers + 2 * room,
        .places = (uint32_t *)(numbers + 3 * room),
    };
    return true;
}

void sl_gather_candidates(sl_candidates *candidates, sl_context *context,
                          const sl_observer *observer, const sl_entity_grid *entities)
{
    begin(candidates, context, observer, entities->discs);
    sl_tier_rect first_rect;
    SL_LIST(sl_tier_rect) rects = {&first_rect, 0, 1};
    size_t most = 0;
    for (const sl_tier *tier = entities->tiers; tier; tier = tier->next) {
        sl_tier_rect rect = sl_tier_rect_over(tier, candidates->bounds);
        if (rect.most > 0) {
            SL_PUSH(context, &rects, rect);
            most += rect.most;
        }
    }
    if (!make_room_for_targets(context, most, &candidates->targets)) {
        return;
    }
    for (size_t i = 0; i < rects.count; i++) {
        candidates->kernels->gather_discs(&rects.items[i], &candidates->sector,
                                          &candidates->targets);
    }
    sl_spend(context, candidates->targets.count);
}

void sl_list_candidates(sl_candidates *candidates, sl_context *context, const sl_observer *observer,
                        const sl_disc *discs, size_t count)
{
    begin(candidates, context, observer, discs);
    sl_local_discs targets;
    if (!make_room_for_targets(context, count, &targets)) {
        return;
    }
    const sl_f64x2 eye = sl_f64x2_of(observer->position);
    sl_f64x2 low = eye;
    sl_f64x2 high = eye;
    for (size_t i = 0; i < count; i++) {
        sl_f64x2 center = sl_f64x2_of(discs[i].center);
        low = sl_f64x2_min(low, center);
        high = sl_f64x2_max(high, center);
        targets.largest = sl_max(targets.largest, discs[i].radius);
        targets.x[i] = (float)(center - eye)[0];
        targets.y[i] = (float)(center - eye)[1];
        targets.radius[i] = (float)discs[i].radius;
    }
    for (uint32_t i = 0; i < count; i++) { /* a loop of its own, so that it is vectorised */
        targets.radius[i] = sl_padded_radius(targets.x[i], targets.y[i], targets.radius[i]);
        targets.places[i] = i;
    }
    for (size_t i = count; i < count + SL_KERNEL_PADDING; i++) {
        targets.x[i] = targets.y[i] = targets.radius[i] = 0;
    }
    targets.count = count;
    targets.error = SL_FLOAT_TINY_LENGTH;
    candidates->targets = targets;
    sl_bounds bounds = {sl_vec_of(low), sl_vec_of(high)};
    candidates->bounds =
        sl_bounds_common(candidates->bounds, sl_bounds_grow(bounds, targets.largest));
}

void sl_keep_selected(sl_candidates *candidates, const sl_selector *selector)
{
    sl_local_discs *targets = &candidates->targets;
    size_t kept = 0;
    for (size_t i = 0; i < targets->count; i++) {
        if (sl_selects(candidates->context, selector, sl_candidate_target(candidates, i))) {
            sl_move_target(targets, i, kept++);
        }
    }
    targets->count = kept;
}

/* Writes an edge from its own numbers, as the index has none for a round one. Returns false if a
 * round edge had to be reduced to its centre segment. */
static bool write_edge(sl_local_edges *edges, size_t place, const sl_edge *edge, sl_vec eye)
{
    sl_vec a = sl_sub(edge->a, eye);
    sl_vec b = sl_sub(edge->b, eye);
    sl_silhouette chord = {a, b, 0};
    bool is_whole = edge->radius == 0 || sl_find_silhouette(a, b, edge->radius, &chord);
    edges->a_x[place] = (float)chord.first.x;
    edges->a_y[place] = (float)chord.first.y;
    edges->b_x[place] = (float)chord.second.x;
    edges->b_y[place] = (float)chord.second.y;
    if (edges->caps) {
        edges->caps[place] = (float)chord.cap;
    }
    return is_whole;
}

/* A one-way edge blocks only from its front. The far side of a polygon hides nothing more than its
 * near side, because the eye is outside. */
static bool faces_eye(const sl_edge *edge, sl_vec eye)
{
    if (edge->one_way) {
        return sl_side(edge->a, edge->b, eye) > 0;
    }
    return !edge->boundary || sl_side(edge->a, edge->b, eye) <= 0;
}

/* Of the edges from `first` on, keeps those that block sight. Returns whether any was reduced. */
static bool keep_blocking(const sl_observer *observer, const sl_wall_group *group,
                          sl_local_edges *edges, size_t first)
{
    unsigned channel = sl_sight_channel(observer->scene);
    if (sl_all_edges_block(observer->scene, group, channel)) {
        return false;
    }
    bool any_is_reduced = false;
    size_t kept = first;
    for (size_t i = first; i < edges->count; i++) {
        const sl_edge *edge = sl_edge_at(&group->set->grid, edges->places[i]);
        if (sl_edge_blocks(observer->scene, edge, channel) && faces_eye(edge, observer->position)) {
            any_is_reduced |= !write_edge(edges, kept, edge, observer->position);
            edges->places[kept++] = edges->places[i];
        }
    }
    edges->count = kept;
    return any_is_reduced;
}

static bool make_room_for_edges(sl_context *context, size_t blocks, bool with_caps,
                                sl_local_edges *edges)
{
    size_t room = blocks * SL_BLOCK_EDGES + SL_KERNEL_PADDING;
    float *numbers = sl_allocate_vectors(context, (with_caps ? 6 : 5) * room * sizeof *numbers);
    if (!sl_spend(context, blocks / 2)) {
        return false;
    }
    *edges = (sl_local_edges){
        .a_x = numbers,
        .a_y = numbers + room,
        .b_x = numbers + 2 * room,
        .b_y = numbers + 3 * room,
        .places = (uint32_t *)(numbers + 4 * room),
        .caps = with_caps ? memset(numbers + 5 * room, 0, room * sizeof *numbers) : NULL,
    };
    return true;
}

/* Appends the edges of the runs that block sight. Returns whether any was reduced. */
static bool add_runs(const sl_candidates *candidates, const sl_wall_group *group,
                     const sl_edge_runs *runs, sl_local_edges *edges)
{
    if (runs->blocks == 0) {
        return false;
    }
    size_t first = edges->count;
    candidates->kernels->gather_edges(&group->set->grid, runs, &candidates->sector, edges);
    return keep_blocking(candidates->observer, group, edges, first);
}

bool sl_gather_walls(sl_candidates *candidates, sl_bounds bounds)
{
    sl_context *context = candidates->context;
    const sl_scene *scene = candidates->observer->scene;
    size_t most = BLOCKS_WORTH_A_TARGET * candidates->targets.count + SPARE_BLOCKS;
    sl_edge_run usual_room[SL_MAX_WALL_GROUPS][USUAL_RUNS];
    sl_edge_runs runs[SL_MAX_WALL_GROUPS];
    size_t blocks = 0;
    bool has_round_edges = false;
    for (uint32_t i = 0; i < scene->group_count; i++) {
        const sl_edge_grid *index = &scene->groups[i].set->grid;
        runs[i] = (sl_edge_runs){.list = {usual_room[i], 0, USUAL_RUNS}};
        if (index->grids &&
            !sl_edge_grid_runs(context, index, &candidates->sector, bounds, most, &runs[i])) {
            return false;
        }
        blocks += runs[i].blocks;
        has_round_edges |= index->has_round_edges;
    }
    sl_local_edges edges;
    if (!make_room_for_edges(context, blocks, has_round_edges, &edges)) {
        return false;
    }
    uint32_t group_ends[SL_MAX_WALL_GROUPS] = {0};
    bool has_reduced_edges = false;
    for (uint32_t i = 0; i < scene->group_count; i++) {
        has_reduced_edges |= add_runs(candidates, &scene->groups[i], &runs[i], &edges);
        group_ends[i] = (uint32_t)edges.count;
    }
    if (edges.error > SL_MAX_OCCLUSION_EXTENT * SL_EDGE_ERROR) {
        return false;
    }
    candidates->edges = edges;
    memcpy(candidates->group_ends, group_ends, sizeof group_ends);
    candidates->has_reduced_edges = has_reduced_edges;
    return true;
}
