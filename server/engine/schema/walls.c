/* Reads walls and channels. */
#include "schema/walls.h"

#include "schema/given_shape.h"
#include "schema/primitives.h"

bool read_channel(decoder *in, const value *json, void *out)
{
    static const char *const names[] = {"sight", "motion", "shots"};
    static const sl_channel channels[] = {SL_SIGHT, SL_MOTION, SL_SHOTS};
    size_t index = 0;
    if (!read_keyword(in, json, names, COUNT_OF(names), &index)) {
        return false;
    }
    *(sl_channel *)out = channels[index];
    return true;
}

static bool read_channels(decoder *in, const value *json, void *out)
{
    if (json->kind != VALUE_LIST) {
        return refuse_value(in, json, "a list such as [\"sight\", \"motion\", \"shots\"]");
    }
    unsigned *channels = out;
    *channels = 0;
    for (const value *item = json->first; item; item = item->next) {
        sl_channel channel = SL_SIGHT;
        if (!read_channel(in, item, &channel)) {
            return false;
        }
        *channels |= channel;
    }
    return true;
}

static const field wall_fields[] = {
    [WALL_ID] = {"id", read_id, offsetof(wall_parts, wall.id)},
    [WALL_BLOCKS] = {"blocks", read_channels, offsetof(wall_parts, wall.blocks)},
    [WALL_OPEN] = {"open", read_flag, offsetof(wall_parts, wall.open)},
    [WALL_RESTITUTION] = {"restitution", read_non_negative, offsetof(wall_parts, wall.restitution)},
    [WALL_ONE_WAY] = {"one_way", read_flag, offsetof(wall_parts, wall.one_way)},
};
const field_table wall_table = FIELD_TABLE(wall_fields, &shape_table);

bool check_wall(decoder *in, const value *json, const sl_wall *wall)
{
    if (!wall->one_way || wall->shape.kind < SL_CIRCLE) {
        return true;
    }
    const value *one_way = value_member(json, "one_way");
    return refuse(in, one_way ? one_way : json, "only a segment or a polyline can be one_way");
}

bool read_wall(decoder *in, const value *json, void *out)
{
    sl_wall *wall = out;
    *wall = sl_wall_of((sl_shape){0});
    wall_parts parts = {.wall = *wall};
    field_record record;
    if (json->kind != VALUE_OBJECT || is_bare_shape(json)) {
        return read_shape_parts(in, json, &parts.shape, &record) &&
               build_wall_shape(in, &record, &parts.shape, wall);
    }
    if (!read_fields(in, json, &wall_table, &parts, &record)) {
        return false;
    }
    *wall = parts.wall;
    field_record shape = base_record(&record);
    return build_wall_shape(in, &shape, &parts.shape, wall) && check_wall(in, json, wall);
}

bool read_walls(decoder *in, const value *json, void *out)
{
    wall_array *walls = out;
    *walls = (wall_array){read_items(in, json, read_wall, sizeof(sl_wall)), json->count};
    return walls->items != NULL;
}
