#include "world/history.h"

#include "geometry/check.h"

/* Each world holds a reference to each frame, so this bounds what history adds to a tick. */
enum { MOST_FRAMES = 16384 };

typedef struct pose {
    sl_vec position, velocity;
    double angle;
    bool has_jumped;
} pose;

struct sl_frame {
    sl_block block;
    double time;
    const sl_overlay *overlay;
    const sl_roster *roster;
    pose *poses;
    size_t bytes; /* with those of the parts that were new in its tick */
};

static void release_parts(void *block)
{
    const sl_frame *frame = block;
    sl_block_release(frame->overlay);
    sl_block_release(frame->roster);
}

void sl_history_release(sl_history *history)
{
    for (size_t i = 0; i < history->count; i++) {
        sl_block_release(history->frames[i]);
    }
}

static void append(sl_history *history, const sl_frame *frame)
{
    history->frames[history->count++] = sl_block_retain(frame);
    history->bytes += frame->bytes;
}

static sl_frame *create_frame(sl_context *context, const sl_world *world, const uint8_t *arrivals)
{
    uint32_t count = world->roster->count;
    sl_frame *frame = sl_block_create(context, sl_meter_of(world), sizeof *frame,
                                      sl_room_for(count, sizeof(pose)), release_parts);
    pose *poses = frame ? sl_allocate(context, &frame->block.arena, count, sizeof *poses) : NULL;
    if (!poses) {
        sl_block_release(frame);
        return NULL;
    }
    for (uint32_t i = 0; i < count; i++) {
        const sl_entity *entity = &world->entities[i];
        poses[i] = (pose){entity->position, entity->velocity, entity->angle,
                          arrivals && arrivals[i] != SL_MOVED};
    }
    frame->time = world->time;
    frame->overlay = sl_block_retain(world->overlay);
    frame->roster = sl_block_retain(world->roster);
    frame->poses = poses;
    frame->bytes = sl_block_bytes(frame);
    return frame;
}

/* Gives the world the frames of `past` that still matter, and then its own. */
static bool record(sl_context *context, sl_world *world, const sl_history *past,
                   const sl_frame *present)
{
    sl_history *history = &world->history;
    size_t first = 0;
    size_t end = past->count;
    size_t bytes = past->bytes + present->bytes;
    /* Of the frames with one time, the first ends the step before and the last starts the next. */
    if (end >= 2 && past->frames[end - 2]->time == present->time) {
        bytes -= past->frames[--end]->bytes;
    }
    for (; first < end; first++) {
        double next_time = first + 1 < end ? past->frames[first + 1]->time : present->time;
        if (next_time > present->time - history->seconds && bytes <= history->most_bytes &&
            end - first < MOST_FRAMES) {
            break;
        }
        bytes -= past->frames[first]->bytes;
    }
    history->frames = (const sl_frame **)sl_allocate(context, &world->block.arena, end - first + 1,
                                                     sizeof(sl_frame *));
    if (!history->frames || !sl_spend(context, 2 * (end - first) + world->roster->count)) {
        return false;
    }
    for (size_t i = first; i < end; i++) {
        append(history, past->frames[i]);
    }
    append(history, present);
    return true;
}

bool sl_history_begin(sl_context *context, sl_world *world, const sl_world_setup *setup)
{
    world->history.seconds = setup->history;
    world->history.most_bytes = setup->history_bytes > 0 ? setup->history_bytes : SIZE_MAX;
    if (setup->history == 0) {
        return true;
    }
    sl_frame *frame = create_frame(context, world, NULL);
    bool recorded = frame && record(context, world, &(sl_history){0}, frame);
    sl_block_release(frame);
    return recorded;
}

bool sl_history_continue(const sl_draft *draft)
{
    const sl_world *before = draft->before;
    sl_world *world = draft->world;
    world->history.seconds = before->history.seconds;
    world->history.most_bytes = before->history.most_bytes;
    if (world->history.seconds == 0) {
        return true;
    }
    sl_frame *frame = create_frame(draft->context, world, draft->arrivals);
    if (!frame) {
        return false;
    }
    frame->bytes += draft->new_trait_bytes +
                    (world->roster != before->roster ? sl_block_bytes(world->roster) : 0) +
                    (world->overlay != before->overlay ? sl_block_bytes(world->overlay) : 0);
    bool recorded = record(draft->context, world, &before->history, frame);
    sl_block_release(frame);
    return recorded;
}

/* The last frame at or before the time, which is before the present's. */
static size_t frame_at(const sl_history *history, double time)
{
    size_t low = 0;
    for (size_t high = history->count - 1; high - low > 1;) {
        size_t middle = low + (high - low) / 2;
        if (history->frames[middle]->time <= time) {
            low = middle;
        } else {
            high = middle;
        }
    }
    return low;
}

static void advance(sl_entity *entity, const pose *to, double share)
{
    entity->position = sl_lerp(entity->position, to->position, share);
    entity->velocity = sl_lerp(entity->velocity, to->velocity, share);
    if (to->angle != entity->angle) {
        entity->angle += remainder(to->angle - entity->angle, 360) * share;
    }
}

/* The members of the earlier frame, part of the way to where the later one has them. */
static void interpolate(const sl_frame *earlier, const sl_frame *later, double time,
                        sl_entity *entities)
{
    double share = (time - earlier->time) / (later->time - earlier->time);
    const sl_entry *later_entries = later->roster->entries;
    uint32_t match = 0;
    for (uint32_t i = 0; i < earlier->roster->count; i++) {
        const sl_entry *entry = &earlier->roster->entries[i];
        entities[i] = entry->traits->member.entity;
        entities[i].position = earlier->poses[i].position;
        entities[i].velocity = earlier->poses[i].velocity;
        entities[i].angle = earlier->poses[i].angle;
        /* Those that stay keep their order, and newcomers follow them. */
        if (match < later->roster->count && later_entries[match].serial == entry->serial) {
            if (!later->poses[match].has_jumped) {
                advance(&entities[i], &later->poses[match], share);
            }
            match++;
        }
    }
}

static const sl_scene *scene_at(sl_context *context, const sl_history *history, double time)
{
    const sl_frame **frames = &history->frames[frame_at(history, time)];
    const sl_roster *roster = frames[0]->roster;
    sl_scene *scene = SL_RESULT(context, sl_scene, 1);
    sl_entity_set *set = SL_RESULT(context, sl_entity_set, 1);
    sl_entity *entities = SL_RESULT(context, sl_entity, roster->count);
    if (!scene || !set || !entities || !sl_spend(context, 16 + 8 * (size_t)roster->count)) {
        return NULL;
    }
    interpolate(frames[0], frames[1], time, entities);
    *set = (sl_entity_set){.ids = roster->ids};
    *scene = frames[0]->overlay->scene;
    scene->entities = set;
    return sl_entity_set_index(context, &context->results, set, entities, roster->count) ? scene
                                                                                         : NULL;
}

sl_status sl_world_rewind(sl_context *context, const sl_world *world, double *time,
                          const sl_scene **scene)
{
    sl_arena_mark mark = sl_begin(context);
    const sl_history *history = &world->history;
    if (sl_check_number(context, "at", *time)) {
        double oldest = history->count > 0 ? history->frames[0]->time : world->time;
        *time = sl_clamp(*time, sl_max(oldest, world->time - history->seconds), world->time);
        *scene = *time == world->time ? &world->scene : scene_at(context, history, *time);
    }
    return sl_end(context, mark);
}
