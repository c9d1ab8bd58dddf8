/* Builds an atlas stage by stage, in steps small enough to share out among searches. */
#include "navigation/atlas.h"

#include <string.h>

#include "navigation/corner.h"
#include "navigation/fan_cells.h"
#include "navigation/landmarks.h"

/* Smaller cells list fewer nodes in vain, but take longer to prepare. */
#define CELLS_PER_PIECE 1.25

struct sl_waiting_link {
    sl_link link;
    const sl_waiting_link *next;
};

static void free_draft(void *object)
{
    sl_arena_clear(&((sl_atlas *)object)->draft, 0);
}

static void *allocate(sl_context *context, sl_atlas *atlas, size_t count, size_t size)
{
    return sl_allocate_zeroed(context, &atlas->shared.arena, count, size);
}

sl_atlas *sl_atlas_create(sl_context *context, sl_meter meter, const sl_wall_tree *walls)
{
    sl_atlas *atlas = sl_shared_create(context, meter, sizeof *atlas, 0, free_draft);
    if (!atlas) {
        return NULL;
    }
    atlas->walls = walls;
    atlas->draft.meter = meter;
    atlas->piece_arcs = allocate(context, atlas, walls->piece_count, sizeof(sl_span));
    atlas->arcs_of_piece =
        sl_allocate(context, &atlas->draft, walls->piece_count, sizeof(sl_arc *));
    if (sl_failed(context)) {
        sl_shared_release(atlas);
        return NULL;
    }
    return atlas;
}

static void find_arcs(sl_context *context, sl_atlas *atlas, uint32_t piece)
{
    sl_arcs arcs = {0};
    sl_append_piece_arcs(context, atlas->walls, piece, &arcs);
    atlas->piece_arcs[piece] = (sl_span){atlas->arc_count, (uint32_t)arcs.count};
    atlas->arc_count += (uint32_t)arcs.count;
    atlas->arcs_of_piece[piece] =
        sl_duplicate(context, &atlas->draft, arcs.items, arcs.count, sizeof(sl_arc));
}

static void gather_arcs(sl_context *context, sl_atlas *atlas)
{
    size_t count = atlas->arc_count;
    atlas->arcs = allocate(context, atlas, count, sizeof(sl_arc));
    atlas->links = allocate(context, atlas, 2 * count, sizeof(sl_link_slice));
    atlas->components = allocate(context, atlas, count, sizeof(uint32_t));
    atlas->distances = allocate(context, atlas, count, sizeof(sl_landmark_distances));
    for (uint32_t piece = 0; atlas->arcs && piece < atlas->walls->piece_count; piece++) {
        sl_span span = atlas->piece_arcs[piece];
        memcpy(&atlas->arcs[span.first], atlas->arcs_of_piece[piece], span.count * sizeof(sl_arc));
    }
    sl_arena_clear(&atlas->draft, 0);
    atlas->cells_of_node = sl_allocate(context, &atlas->draft, 2 * count, sizeof(sl_indices));
    atlas->waiting_links =
        sl_allocate_zeroed(context, &atlas->draft, 2 * count, sizeof(sl_waiting_link *));
    sl_lay_out_grid(context, &atlas->shared.arena, &atlas->views, atlas->walls->bounds,
                    CELLS_PER_PIECE * atlas->walls->piece_count);
}

/* Leaves the reverse of each link for the later node that it starts from. */
static void leave_reverse_links(sl_context *context, sl_atlas *atlas, uint32_t node, sl_links links)
{
    sl_waiting_link *waiting = sl_allocate(context, &atlas->draft, links.count, sizeof *waiting);
    for (size_t i = 0; waiting && i < links.count; i++) {
        sl_link link = links.items[i];
        const sl_waiting_link **list = &atlas->waiting_links[sl_reverse_node(link.to)];
        waiting[i] = (sl_waiting_link){
            sl_reverse_link(link, node, &atlas->arcs[node / 2], &atlas->arcs[link.to / 2]), *list};
        *list = &waiting[i];
    }
}

static void find_links(sl_context *context, sl_atlas *atlas, uint32_t node)
{
    const sl_arc *arc = &atlas->arcs[node / 2];
    sl_scanner scanner = {context, atlas->walls, .horizon = INFINITY};
    sl_scan_from_arc(&scanner, arc, sl_hand_of(node));
    sl_links links = {0};
    for (size_t i = 0; i < scanner.pieces.count; i++) {
        sl_span span = atlas->piece_arcs[scanner.pieces.items[i]];
        uint32_t later = span.first > node / 2 ? span.first : node / 2 + 1;
        for (uint32_t to = later; to < span.first + span.count; to++) {
            sl_append_links(&scanner, arc, sl_hand_of(node), &atlas->arcs[to], to, &links);
        }
    }
    leave_reverse_links(context, atlas, node, links);
    for (const sl_waiting_link *at = atlas->waiting_links[node]; at; at = at->next) {
        SL_PUSH(context, &links, at->link);
    }
    if (sl_failed(context)) {
        return;
    }
    atlas->links[node] = sl_keep_links(context, &atlas->shared.arena, links);
    atlas->link_count += links.count;
    sl_indices cells = sl_cells_in_fan(context, &atlas->views, &scanner.fan);
    sl_count_in_cells(&atlas->views, cells);
    cells.items = sl_duplicate(context, &atlas->draft, cells.items, cells.count, sizeof(uint32_t));
    atlas->cells_of_node[node] = cells;
}

static uint32_t steps_in_stage(const sl_atlas *atlas)
{
    switch (atlas->stage) {
    case SL_FINDING_ARCS:
        return atlas->walls->piece_count;
    case SL_FINDING_LINKS:
    case SL_FILLING_GRID:
        return 2 * atlas->arc_count;
    case SL_MEASURING_LANDMARKS:
        return atlas->arc_count > 0 ? SL_LANDMARKS + 1 : 0;
    default:
        return 1;
    }
}

static void end_stage(sl_context *context, sl_atlas *atlas)
{
    if (atlas->stage == SL_FINDING_ARCS) {
        gather_arcs(context, atlas);
    } else if (atlas->stage == SL_FINDING_LINKS) {
        sl_make_room_in_grid(context, &atlas->shared.arena, &atlas->views);
    } else if (atlas->stage == SL_FILLING_GRID) {
        sl_arena_clear(&atlas->draft, 0);
    }
    atlas->stage++;
    atlas->steps_done = 0;
}

uint64_t sl_atlas_step_work(const sl_atlas *atlas)
{
    return atlas->stage < SL_LABELLING_COMPONENTS ? 0 : atlas->link_count + atlas->arc_count;
}

void sl_atlas_step(sl_context *context, sl_atlas *atlas)
{
    assert(atlas->stage != SL_ATLAS_FINISHED);
    if (atlas->steps_done == steps_in_stage(atlas)) {
        end_stage(context, atlas);
        return;
    }
    sl_arena_mark mark = sl_arena_save(&context->scratch);
    sl_spend(context, sl_atlas_step_work(atlas));
    uint32_t step = atlas->steps_done++;
    if (atlas->stage == SL_FINDING_ARCS) {
        find_arcs(context, atlas, step);
    } else if (atlas->stage == SL_FINDING_LINKS) {
        find_links(context, atlas, step);
    } else if (atlas->stage == SL_FILLING_GRID) {
        sl_add_to_cells(context, &atlas->views, atlas->cells_of_node[step], step);
    } else if (atlas->stage == SL_LABELLING_COMPONENTS) {
        sl_label_components(context, atlas);
    } else {
        sl_measure_landmark(context, atlas, step);
    }
    sl_arena_rewind(&context->scratch, mark);
}
