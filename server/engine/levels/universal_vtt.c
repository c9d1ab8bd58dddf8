/*
 * Reads Universal VTT files, as Dungeondraft exports them: thin walls and portals, in grid units.
 */
#include <stdio.h>

#include "levels/editor_shape.h"
#include "levels/formats.h"
#include "levels/walls.h"

typedef struct solid_list {
    node_cursor items;
    wall_options options;
} solid_list;

/* The file's three lists count as layers. All are solid unless the user names some. */
static solid_list open_list(level_reader *reader, node root, const char *name, solid_rules *rules)
{
    reader->place = (reader_place){.layer = name};
    node list = node_child(root, name);
    if (node_exists(list) && !node_is_list(list)) {
        reader_fail(reader, ERROR_INVALID, "this must be a list");
    }
    verdict judged = {0};
    if (node_is_list(list) && list.json->count > 0) {
        rules_judge_layer(rules, name, &judged);
    }
    rules->used |= judged.granted;
    if (!rules->conventional && !judged.granted) {
        return (solid_list){0};
    }
    return (solid_list){node_items(root, name, NULL),
                        rules_options(rules, &judged, &(verdict){0}, judged.granted)};
}

/* A closed line may be a room or a pillar, so closed lines are never filled. */
static bool add_line(level_reader *reader, node points, wall_options options)
{
    editor_shape line = {.kind = EDITOR_POLYLINE};
    line.points = node_points(reader, points, &line.point_count);
    return line.points && editor_shape_add(reader, &line, transform_shift((sl_vec){0, 0}), options);
}

static void add_lines(level_reader *reader, solid_list lines)
{
    for (node line; !reader->failed && node_next(&lines.items, &line);) {
        add_line(reader, line, lines.options);
    }
}

static void add_doors(level_reader *reader, solid_list portals)
{
    name_list open_doors = {0};
    size_t index = 0;
    for (node portal; !reader->failed && node_next(&portals.items, &portal); index++) {
        char id[32];
        (void)snprintf(id, sizeof id, "door-%zu", index);
        reader->place.object = id;
        size_t wall = reader->walls.count;
        char room[NUMBER_TEXT_SIZE];
        const char *closed = node_scalar(node_child(portal, "closed").json, room);
        wall_options saved = {.given = OPTION_OPEN, .open = *closed && !rules_is_true(closed)};
        wall_options options = wall_options_over(portals.options, saved);
        if (add_line(reader, node_child(portal, "bounds"), options) &&
            walls_name(reader, wall, id) && wall < reader->walls.count && options.open) {
            name_list_add(&open_doors, id);
        }
        reader->place = (reader_place){0};
    }
    if (open_doors.length > 0) {
        reader_warn(reader,
                    "these portals are open, so they block nothing: %s. If one is a window, close "
                    "it and set its \"blocks\" to [\"motion\", \"shots\"]",
                    open_doors.text);
    }
}

bool universal_vtt_read(level_reader *reader, const document *file, solid_rules *rules)
{
    reader->cell_size = 1;
    add_lines(reader, open_list(reader, file->root, "line_of_sight", rules));
    add_lines(reader, open_list(reader, file->root, "objects_line_of_sight", rules));
    add_doors(reader, open_list(reader, file->root, "portals", rules));
    reader->place = (reader_place){0};
    if (rules->conventional && reader->walls.count == 0) {
        reader_warn(reader,
                    "this Universal VTT file has no walls in line_of_sight, objects_line_of_sight "
                    "or portals, so the map is empty");
    }
    return !reader->failed;
}
