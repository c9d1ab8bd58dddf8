#include "world/entity_config.h"

#include "geometry/check.h"
#include "scene/entity_set.h"

static bool check_sense(sl_context *context, const sl_sense *sense)
{
    return !sense || (sl_check_limit(context, "range", sense->range) &&
                      sl_check_amount(context, "margin", sense->margin) &&
                      sl_check_amount(context, "linger", sense->linger));
}

static size_t room_for_id(sl_id id)
{
    return id.kind == SL_ID_TEXT ? sl_room_for(id.length, 1) : 0;
}

static size_t room_for_ids(sl_id_list ids)
{
    size_t room = sl_room_for(ids.count, sizeof(sl_id));
    for (size_t i = 0; i < ids.count; i++) {
        room += room_for_id(ids.items[i]);
    }
    return room;
}

static size_t room_for_member(const sl_member *member)
{
    const sl_entity *entity = &member->entity;
    size_t room =
        room_for_id(entity->id) + room_for_id(entity->team) + room_for_ids(entity->layers);
    const sl_outline *outline = entity->shape.outline;
    if (outline) {
        room += sl_room_for(1, sizeof *outline) +
                sl_room_for(outline->point_count, sizeof(sl_vec)) +
                sl_room_for(outline->ring_count, sizeof(uint32_t));
    }
    for (size_t kind = 0; kind < SL_SENSE_KINDS; kind++) {
        const sl_sense *sense = member->senses[kind];
        if (sense) {
            room += sl_room_for(1, sizeof *sense) + room_for_ids(sense->filter.layers) +
                    room_for_ids(sense->filter.exclude) + room_for_ids(sense->filter.exclude_teams);
        }
    }
    return room;
}

static bool keep_ids(sl_context *context, sl_arena *arena, sl_id_list *ids)
{
    sl_id *items = sl_duplicate(context, arena, ids->items, ids->count, sizeof *items);
    ids->items = items;
    bool kept = items != NULL;
    for (size_t i = 0; kept && i < ids->count; i++) {
        kept = sl_id_keep(context, arena, &items[i]);
    }
    return kept;
}

static bool keep_sense(sl_context *context, sl_arena *arena, sl_id owner, const sl_sense **sense)
{
    if (!*sense) {
        return true;
    }
    sl_sense *copy = sl_duplicate(context, arena, *sense, 1, sizeof *copy);
    if (!copy) {
        return false;
    }
    *sense = copy;
    copy->filter.subject = owner;
    return keep_ids(context, arena, &copy->filter.layers) &&
           keep_ids(context, arena, &copy->filter.exclude) &&
           keep_ids(context, arena, &copy->filter.exclude_teams);
}

static bool keep_member(sl_context *context, sl_arena *arena, sl_member *member)
{
    sl_entity *entity = &member->entity;
    entity->sensor = member->senses[SL_SENSOR] != NULL;
    bool kept =
        sl_id_keep(context, arena, &entity->id) && sl_id_keep(context, arena, &entity->team) &&
        keep_ids(context, arena, &entity->layers) && sl_shape_keep(context, arena, &entity->shape);
    for (size_t kind = 0; kept && kind < SL_SENSE_KINDS; kind++) {
        kept = check_sense(context, member->senses[kind]) &&
               keep_sense(context, arena, entity->id, &member->senses[kind]);
    }
    return kept;
}

const sl_entity_config *sl_entity_config_create(sl_context *context, sl_meter meter,
                                                const sl_member *member)
{
    size_t room = room_for_member(member);
    if (!sl_check_entity(context, &member->entity) || !sl_spend(context, 32 + room / 16)) {
        return NULL;
    }
    sl_entity_config *config = sl_shared_create(context, meter, sizeof *config, room, NULL);
    if (!config) {
        return NULL;
    }
    config->member = *member;
    if (!keep_member(context, &config->shared.arena, &config->member)) {
        sl_shared_release(config);
        return NULL;
    }
    return config;
}
