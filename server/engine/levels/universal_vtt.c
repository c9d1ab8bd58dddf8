/*
 * Reads Universal VTT files, as Dungeondraft exports them: thin walls and portals, in grid units.
 */
#include <stdio.h>

#include "levels/editor_shape.h"
#include "levels/formats.h"
#include "levels/walls.h"

/* The file's three lists count as layers. All are solid unless the user names some. */
static node_cursor open_list(level_reader *reader, node root, const char *name, solid_rules *rules)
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
    return rules->conventional || judged.granted ? node_items(root, name, NULL) : (node_cursor){0};
}

/* A closed line may be a room or a pillar, so closed lines are never filled. */
static bool add_line(level_reader *reader, node points)
{
    editor_shape line = {.kind = EDITOR_POLYLINE};
    line.points = node_points(reader, points, &line.point_count);
    return line.points && editor_shape_add(reader, &line, transform_shift((sl_vec){0, 0}));
}

static void add_lines(level_reader *reader, node_cursor lines)
{
    for (node line; !reader->failed && node_next(&lines, &line);) {
        add_line(reader, line);
    }
}

static void add_doors(level_reader *reader, node_cursor portals)
{
    name_list open_doors = {0};
    size_t index = 0;
    for (node portal; !reader->failed && node_next(&portals, &portal); index++) {
        char id[32];
        (void)snprintf(id, sizeof id, "door-%zu", index);
        reader->place.object = id;
        size_t wall = reader->walls.count;
        char room[NUMBER_TEXT_SIZE];
        const char *closed = node_scalar(node_child(portal, "closed").json, room);
        if (add_line(reader, node_child(portal, "bounds")) && walls_name(reader, wall, id) &&
            wall < reader->walls.count && *closed && !rules_is_true(closed)) {
            reader->walls.items[wall].open = true;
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
        reader_fail(reader, ERROR_INVALID,
                    "this Universal VTT file has no walls in line_of_sight, objects_line_of_sight "
                    "or portals; draw them in the editor and export again");
    }
    return !reader->failed;
}
