/* sl_world_tick: the stages of a tick, in order. */
#include "geometry/check.h"
#include "world/deferred_index.h"
#include "world/entity_edits.h"
#include "world/history.h"
#include "world/projectile/projectiles.h"
#include "world/separate.h"
#include "world/set_diff.h"
#include "world/slide.h"
#include "world/trajectory.h"
#include "world/wall_edits.h"

static bool set_clock(const sl_update *update)
{
    const sl_tick *tick = update->tick;
    const sl_world *before = update->before;
    sl_world *world = update->world;
    world->tick = before->tick + 1;
    world->time = tick->has_time ? tick->time : before->time;
    world->has_ticked = true;
    if (!tick->has_time && (before->history.seconds > 0 || world->table->totals.lingering > 0)) {
        sl_fail(update->context, SL_INVALID,
                "time is missing: a world with history or a linger needs it in every tick");
    } else if (!tick->has_time && world->table->totals.projectiles > 0) {
        sl_fail(update->context, SL_INVALID,
                "time is missing: a world with projectiles needs it in every tick, to fly them");
    } else if (world->time < before->time) {
        sl_fail(update->context, SL_INVALID,
                "time must never decrease, but went from %.15g to %.15g; to start the clock again, "
                "make the world anew",
                before->time, world->time);
    } else if (sl_check_number(update->context, "time", world->time)) {
        return true;
    }
    return sl_blame(update->context, "time", 0);
}

static bool apply_writes(sl_update *update)
{
    if (!sl_apply_entity_edits(update) || !set_clock(update)) {
        return false;
    }
    update->world->storage->is_index_deferred = sl_may_defer_index(update);
    update->world->overlay =
        sl_overlay_after_tick(update->context, update->before->overlay, update->tick);
    return update->world->overlay && sl_apply_placement(update);
}

static bool move_entities(sl_update *update, sl_tick_report *report)
{
    return sl_begin_trajectories(update) && sl_apply_slides(update, report) &&
           sl_separate(update, &report->separated) && sl_end_trajectories(update) &&
           sl_fly_projectiles(update, report);
}

static bool update_sets(const sl_update *update, sl_tick_report *report)
{
    for (sl_sense_kind kind = 0; kind < SL_SENSE_KINDS; kind++) {
        const sl_set *crossings = NULL;
        if (!sl_update_sets(update, kind, &crossings) ||
            !sl_diff_sets(update, kind, crossings, &report->changes[kind])) {
            return false;
        }
    }
    return true;
}

static bool locate(const sl_update *update, sl_entity_list *located)
{
    sl_context *context = update->context;
    if (!update->tick->locate) {
        return true;
    }
    const sl_entity_set set = sl_unindexed_entities(update->world);
    sl_indices ended = update->world->storage->ended;
    sl_selector selector = sl_select(context, &set, update->tick->locate);
    const sl_entity **items = SL_RESULT(context, const sl_entity *, set.count);
    *located = (sl_entity_list){items, 0};
    for (uint32_t i = 0, gone = 0; i < set.count && sl_spend(context, 1); i++) {
        bool has_ended = gone < ended.count && ended.items[gone] == i;
        gone += has_ended;
        items[located->count] = &set.entities[i];
        located->count += !has_ended && sl_selects_index(context, &selector, i);
    }
    return !sl_failed(context);
}

sl_status sl_world_tick(sl_context *context, const sl_world *world, const sl_tick *tick,
                        sl_world **next, sl_tick_report *report)
{
    sl_arena_mark mark = sl_begin(context);
    sl_update update = {.context = context, .tick = tick, .before = world};
    *report = (sl_tick_report){.reset = !world->has_ticked};
    if (!apply_writes(&update) || !move_entities(&update, report) ||
        !sl_world_index(context, update.world) || !update_sets(&update, report) ||
        !locate(&update, &report->located) || !sl_history_continue(&update) || sl_failed(context)) {
        sl_shared_release(update.world);
        update.world = NULL;
    }
    *next = update.world;
    return sl_end(context, mark);
}
