/* Applies a tick's slides in order. Each meets the entities where the earlier ones left them. */
#include "world/slide.h"

#include "world/push.h"

static const uint32_t *find_movers(const sl_update *update)
{
    const sl_tick *tick = update->tick;
    uint32_t *movers = SL_SCRATCH(update->context, uint32_t, tick->slide_count);
    for (size_t i = 0; movers && i < tick->slide_count; i++) {
        movers[i] = sl_require_entity(update, tick->slide[i].id, "slide", i);
        if (movers[i] == SL_NOWHERE) {
            return NULL;
        }
    }
    return movers;
}

static bool has_pushes(const sl_tick *tick)
{
    bool found = false;
    for (size_t i = 0; !found && i < tick->slide_count; i++) {
        found = tick->slide[i].push != NULL;
    }
    return found;
}

static bool slide_one(sl_slide_index *index, size_t number, sl_movement *movement)
{
    sl_context *context = index->update->context;
    const sl_slide *slide = &index->update->tick->slide[number];
    if (slide->filter.has_layers && !sl_slide_index_refresh(index, number)) {
        return false;
    }
    uint32_t mover = index->movers[number];
    const sl_move_query query = sl_query_for_slide(context, &index->set.entities[mover], slide);
    if (sl_failed(context) ||
        !sl_nested(context, sl_move(context, &index->scene, &query, movement))) {
        return false;
    }
    sl_slide_index_move(index, mover, movement);
    return true;
}

bool sl_apply_slides(const sl_update *update, sl_tick_report *report)
{
    sl_context *context = update->context;
    const sl_tick *tick = update->tick;
    sl_movement *movements = SL_RESULT(context, sl_movement, tick->slide_count);
    const uint32_t *movers = find_movers(update);
    sl_pushing *pushing = NULL;
    sl_displacements *pushed = NULL;
    if (movers && has_pushes(tick)) {
        pushing = sl_begin_pushing(update, movers);
        pushed = sl_allocate_zeroed(context, &context->results, tick->slide_count, sizeof *pushed);
    }
    if (sl_failed(context)) {
        return false;
    }
    sl_slide_index index;
    sl_slide_index_begin(&index, update, movers);
    for (size_t i = 0; i < tick->slide_count; i++) {
        bool has_slid = pushed && tick->slide[i].push
                            ? sl_slide_and_push(pushing, &index, i, &movements[i], &pushed[i])
                            : slide_one(&index, i, &movements[i]);
        if (!has_slid) {
            return sl_blame(context, "slide", i);
        }
    }
    report->slid = movements;
    report->pushed = pushed;
    return true;
}
