#include "geometry/check.h"
#include "world/entity_edits.h"
#include "world/history.h"
#include "world/set_diff.h"
#include "world/wall_edits.h"

static bool set_clock(const sl_draft *draft)
{
    const sl_tick *tick = draft->tick;
    const sl_world *before = draft->before;
    sl_world *world = draft->world;
    world->tick = before->tick + 1;
    world->time = tick->has_time ? tick->time : before->time;
    world->has_ticked = true;
    if (!tick->has_time && (before->history.seconds > 0 || world->roster->has_linger)) {
        sl_fail(draft->context, SL_INVALID,
                "time is missing: a world with history or a linger needs it in every tick");
    } else if (world->time < before->time) {
        sl_fail(draft->context, SL_INVALID,
                "time must never decrease, but went from %.15g to %.15g; to start the clock again, "
                "make the world anew",
                before->time, world->time);
    } else if (sl_check_number(draft->context, "time", world->time)) {
        return true;
    }
    return sl_blame(draft->context, "time", 0);
}

static bool apply_writes(sl_draft *draft, sl_tick_report *report)
{
    if (!sl_draft_members(draft) || !set_clock(draft)) {
        return false;
    }
    draft->world->overlay =
        sl_overlay_after_tick(draft->context, draft->before->overlay, draft->tick);
    if (!draft->world->overlay || !sl_draft_place(draft)) {
        return false;
    }
    report->slid = sl_draft_slide(draft);
    return report->slid && sl_world_index(draft->context, draft->world);
}

static bool update_sets(const sl_draft *draft, sl_tick_report *report)
{
    for (sl_sense_kind kind = 0; kind < SL_SENSE_KINDS; kind++) {
        const sl_set *passers = NULL;
        if (!sl_draft_sense(draft, kind, &passers) ||
            !sl_list_changes(draft, kind, passers, &report->changes[kind])) {
            return false;
        }
    }
    return true;
}

sl_status sl_world_tick(sl_context *context, const sl_world *world, const sl_tick *tick,
                        sl_world **next, sl_tick_report *report)
{
    sl_arena_mark mark = sl_begin(context);
    sl_draft draft = {.context = context, .tick = tick, .before = world};
    *report = (sl_tick_report){.reset = !world->has_ticked};
    if (!apply_writes(&draft, report) || !update_sets(&draft, report) ||
        !sl_history_continue(&draft) || sl_failed(context)) {
        sl_block_release(draft.world);
        draft.world = NULL;
    }
    *next = draft.world;
    return sl_end(context, mark);
}
