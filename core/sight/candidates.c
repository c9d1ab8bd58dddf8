#include "sight/candidates.h"

#include "base/simd_dispatch.h"

enum {
    BLOCKS_WORTH_A_TARGET = 16, /* with more, it is quicker to look at each target on its own */
    SPARE_BLOCKS = 64,
    USUAL_RUNS = 18,
};

void *sl_allocate_vectors(sl_context *context, size_t bytes)
{
    enum { VECTOR = SL_SHADOW_BLOCK * sizeof(float) };
    char *memory = sl_allocate(context, &context->scratch, bytes / VECTOR + 1, VECTOR);
    return memory ? memory + (VECTOR - (uintptr_t)memory % VECTOR) : NULL;
}

static void gather_targets(sl_candidates *candidates)
{
    sl_context *context = candidates->context;
    sl_tier_rect first_rect;
    SL_LIST(sl_tier_rect) rects = {&first_rect, 0, 1};
    size_t most = 0;
    for (const sl_tier *tier = candidates->entities->tiers; tier; tier = tier->next) {
        sl_tier_rect rect = sl_tier_rect_over(tier, candidates->bounds);
        if (rect.most > 0) {
            SL_PUSH(context, &rects, rect);
            most += rect.most;
        }
    }
    size_t room = sl_shadow_blocks(most) * SL_SHADOW_BLOCK + SL_KERNEL_PADDING;
    float *numbers = sl_allocate_vectors(context, 4 * room * sizeof *numbers);
    if (!sl_spend(context, 1 + most / 2)) {
        return;
    }
    candidates->targets = (sl_local_discs){
        .x = numbers,
        .y = numbers + room,
        .radius = numbers + 2 * room,
        .places = (uint32_t *)(numbers + 3 * room),
    };
    for (size_t i = 0; i < rects.count; i++) {
        candidates->kernels->gather_discs(&rects.items[i], &candidates->sector,
                                          &candidates->targets);
    }
    sl_spend(context, candidates->targets.count);
}

void sl_gather_candidates(sl_candidates *candidates, sl_context *context,
                          const sl_observer *observer, const sl_entity_grid *entities)
{
    *candidates = (sl_candidates){
        .context = context,
        .observer = observer,
        .entities = entities,
        .kernels = SL_KERNELS(context, sl_occlusion),
        .sector = sl_observer_sector(observer),
        .bounds = sl_cone_bounds(observer),
    };
    gather_targets(candidates);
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

/* Of the edges from `first` on, keeps those that block the eye. Returns whether any is round. */
static bool keep_blocking(const sl_observer *observer, const sl_wall_group *group,
                          sl_local_edges *edges, size_t first)
{
    if (sl_all_edges_block(observer->scene, group, sl_sight_channel(observer->scene))) {
        return false;
    }
    bool any_is_round = false;
    size_t kept = first;
    for (size_t i = first; i < edges->count; i++) {
        const sl_edge *edge = sl_edge_at(&group->set->grid, edges->places[i]);
        if (sl_edge_blocks(observer->scene, edge, sl_sight_channel(observer->scene)) &&
            (!edge->one_way || sl_side(edge->a, edge->b, observer->position) > 0)) {
            any_is_round |= edge->radius > 0;
            /* From the edge itself, because the index has NaN for a round one. */
            edges->a_x[kept] = (float)(edge->a.x - observer->position.x);
            edges->a_y[kept] = (float)(edge->a.y - observer->position.y);
            edges->b_x[kept] = (float)(edge->b.x - observer->position.x);
            edges->b_y[kept] = (float)(edge->b.y - observer->position.y);
            edges->places[kept++] = edges->places[i];
        }
    }
    edges->count = kept;
    return any_is_round;
}

static bool make_room_for_edges(sl_context *context, size_t blocks, sl_local_edges *edges)
{
    size_t room = blocks * SL_BLOCK_EDGES + SL_KERNEL_PADDING;
    float *numbers = sl_allocate_vectors(context, 5 * room * sizeof *numbers);
    if (!sl_spend(context, blocks / 2)) {
        return false;
    }
    *edges = (sl_local_edges){
        .a_x = numbers,
        .a_y = numbers + room,
        .b_x = numbers + 2 * room,
        .b_y = numbers + 3 * room,
        .places = (uint32_t *)(numbers + 4 * room),
    };
    return true;
}

/* Appends the edges of the runs that block the eye. Returns whether any is round. */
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
    for (uint32_t i = 0; i < scene->group_count; i++) {
        const sl_edge_grid *index = &scene->groups[i].set->grid;
        runs[i] = (sl_edge_runs){.list = {usual_room[i], 0, USUAL_RUNS}};
        if (index->grids &&
            !sl_edge_grid_runs(context, index, &candidates->sector, bounds, most, &runs[i])) {
            return false;
        }
        blocks += runs[i].blocks;
    }
    sl_local_edges edges;
    if (!make_room_for_edges(context, blocks, &edges)) {
        return false;
    }
    uint32_t group_ends[SL_MAX_WALL_GROUPS] = {0};
    bool has_round_edges = false;
    for (uint32_t i = 0; i < scene->group_count; i++) {
        has_round_edges |= add_runs(candidates, &scene->groups[i], &runs[i], &edges);
        group_ends[i] = (uint32_t)edges.count;
    }
    if (edges.error > SL_MAX_OCCLUSION_EXTENT * SL_EDGE_ERROR) {
        return false;
    }
    candidates->edges = edges;
    memcpy(candidates->group_ends, group_ends, sizeof group_ends);
    candidates->has_round_edges = has_round_edges;
    return true;
}
