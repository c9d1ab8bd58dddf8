#include "scene/outlook.h"

#include "index/simd.h"

enum {
    BLOCKS_WORTH_A_TARGET = 16, /* with more, it is quicker to look at each target on its own */
    SPARE_BLOCKS = 64,
    USUAL_RUNS = 18,
};

void *sl_allocate_vectors(sl_context *context, size_t bytes)
{
    enum { VECTOR = SL_SHADE_LANES * sizeof(float) };
    char *memory = sl_allocate(context, &context->scratch, bytes / VECTOR + 1, VECTOR);
    return memory ? memory + (VECTOR - (uintptr_t)memory % VECTOR) : NULL;
}

static void gather_targets(sl_outlook *outlook)
{
    sl_context *context = outlook->context;
    sl_patch first_patch;
    SL_LIST(sl_patch) patches = {&first_patch, 0, 1};
    size_t most = 0;
    for (const sl_tier *tier = outlook->entities->tiers; tier; tier = tier->next) {
        sl_patch patch = sl_tier_patch(tier, outlook->bounds);
        if (patch.most > 0) {
            SL_PUSH(context, &patches, patch);
            most += patch.most;
        }
    }
    size_t room = sl_shade_blocks(most) * SL_SHADE_LANES + SL_SHADE_SPARE;
    float *numbers = sl_allocate_vectors(context, 4 * room * sizeof *numbers);
    if (!sl_spend(context, 1 + most / 2)) {
        return;
    }
    outlook->targets = (sl_near_discs){
        .x = numbers,
        .y = numbers + room,
        .radius = numbers + 2 * room,
        .places = (uint32_t *)(numbers + 3 * room),
    };
    for (size_t i = 0; i < patches.count; i++) {
        outlook->kernels->gather_discs(&patches.items[i], &outlook->sector, &outlook->targets);
    }
    sl_spend(context, outlook->targets.count);
}

void sl_open_outlook(sl_outlook *outlook, sl_context *context, const sl_eye *eye,
                     const sl_entity_grid *entities)
{
    *outlook = (sl_outlook){
        .context = context,
        .eye = eye,
        .entities = entities,
        .kernels = SL_KERNEL(context, &sl_shade),
        .sector = sl_eye_sector(eye),
        .bounds = sl_cone_bounds(eye),
    };
    gather_targets(outlook);
}

void sl_keep_selected(sl_outlook *outlook, const sl_selector *selector)
{
    sl_near_discs *targets = &outlook->targets;
    size_t kept = 0;
    for (size_t i = 0; i < targets->count; i++) {
        if (sl_selects(outlook->context, selector, sl_outlook_target(outlook, i))) {
            sl_move_target(targets, i, kept++);
        }
    }
    targets->count = kept;
}

/* Of the edges from `first` on, keeps those that block the eye. Returns whether any is round. */
static bool keep_blocking(const sl_eye *eye, const sl_edge_grid *index, sl_near_edges *edges,
                          size_t first)
{
    if (sl_all_edges_block(eye->scene, index, SL_SIGHT)) {
        return false;
    }
    bool any_is_round = false;
    size_t kept = first;
    for (size_t i = first; i < edges->count; i++) {
        const sl_edge *edge = sl_edge_at(index, edges->places[i]);
        if (sl_edge_blocks(eye->scene, edge, SL_SIGHT) &&
            (!edge->one_way || sl_side(edge->a, edge->b, eye->position) > 0)) {
            any_is_round |= edge->radius > 0;
            /* From the edge itself, because the index has NaN for a round one. */
            edges->a_x[kept] = (float)(edge->a.x - eye->position.x);
            edges->a_y[kept] = (float)(edge->a.y - eye->position.y);
            edges->b_x[kept] = (float)(edge->b.x - eye->position.x);
            edges->b_y[kept] = (float)(edge->b.y - eye->position.y);
            edges->places[kept++] = edges->places[i];
        }
    }
    edges->count = kept;
    return any_is_round;
}

static bool make_room_for_edges(sl_context *context, size_t blocks, sl_near_edges *edges)
{
    size_t room = blocks * SL_LANES + SL_SHADE_SPARE;
    float *numbers = sl_allocate_vectors(context, 5 * room * sizeof *numbers);
    if (!sl_spend(context, blocks / 2)) {
        return false;
    }
    *edges = (sl_near_edges){
        .a_x = numbers,
        .a_y = numbers + room,
        .b_x = numbers + 2 * room,
        .b_y = numbers + 3 * room,
        .places = (uint32_t *)(numbers + 4 * room),
    };
    return true;
}

/* Appends the edges of the runs that block the eye. Returns whether any is round. */
static bool add_runs(const sl_outlook *outlook, const sl_edge_grid *index, const sl_edge_runs *runs,
                     sl_near_edges *edges)
{
    if (runs->blocks == 0) {
        return false;
    }
    size_t first = edges->count;
    outlook->kernels->gather_edges(index, runs, &outlook->sector, edges);
    return keep_blocking(outlook->eye, index, edges, first);
}

bool sl_gather_walls(sl_outlook *outlook, sl_bounds bounds)
{
    sl_context *context = outlook->context;
    const sl_edge_grid *map = &outlook->eye->scene->map->grid;
    const sl_edge_grid *added = &outlook->eye->scene->added->grid;
    size_t most = BLOCKS_WORTH_A_TARGET * outlook->targets.count + SPARE_BLOCKS;
    sl_edge_run usual_room[USUAL_RUNS];
    sl_edge_runs map_runs = {.list = {usual_room, 0, USUAL_RUNS}};
    sl_edge_runs added_runs = {0};
    sl_near_edges edges;
    if ((map->grids &&
         !sl_edge_grid_runs(context, map, &outlook->sector, bounds, most, &map_runs)) ||
        (added->grids &&
         !sl_edge_grid_runs(context, added, &outlook->sector, bounds, most, &added_runs)) ||
        !make_room_for_edges(context, map_runs.blocks + added_runs.blocks, &edges)) {
        return false;
    }
    bool has_round_edges = add_runs(outlook, map, &map_runs, &edges);
    size_t map_edge_count = edges.count;
    has_round_edges |= add_runs(outlook, added, &added_runs, &edges);
    if (edges.error > SL_LARGEST_SHADED * SL_EDGE_ERROR) {
        return false;
    }
    outlook->edges = edges;
    outlook->map_edge_count = map_edge_count;
    outlook->has_round_edges = has_round_edges;
    return true;
}
