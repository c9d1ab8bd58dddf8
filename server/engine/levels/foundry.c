/* Reads a Foundry VTT scene: thin walls and doors, in the pixels of the padded canvas. */
#include "levels/formats.h"
#include "levels/objects.h"
#include "levels/walls.h"
#include "json/writer.h"

/* Before version 9, the field "sight" was called "sense", and 1 stood for a normal wall. */
enum { RESTRICTS_NOTHING = 0, RESTRICTS_NORMALLY_BEFORE_V9 = 1, RESTRICTS_NORMALLY = 20 };
enum { DIRECTION_BOTH, DIRECTION_LEFT, DIRECTION_RIGHT };
enum { DOOR_NONE, DOOR_PLAIN, DOOR_SECRET };
enum { STATE_CLOSED, STATE_OPEN, STATE_LOCKED };
enum { DEFAULT_GRID_SIZE = 100 };

typedef struct scene_walk {
    level_reader *reader;
    name_list partial_sight; /* the walls that restrict sight in a way that has no equivalent */
    size_t partial_sight_count;
} scene_walk;

static bool read_ends(level_reader *reader, node source, sl_vec ends[2])
{
    double numbers[4];
    if (!node_numbers(source, "c", numbers, 4) || node_child(source, "c").json->count != 4) {
        return reader_fail(reader, ERROR_INVALID, "c must be a list of four numbers");
    }
    ends[0] = (sl_vec){numbers[0], numbers[1]};
    ends[1] = (sl_vec){numbers[2], numbers[3]};
    return true;
}

static uint32_t read_choice(level_reader *reader, node source, const char *name)
{
    uint32_t choice = node_whole(reader, source, name, 0);
    if (choice > 2) {
        reader_fail(reader, ERROR_INVALID, "%s must be 0, 1 or 2, got %u", name, choice);
    }
    return choice;
}

/* Foundry has no setting for missiles, so what stops a token stops a shot. */
static unsigned read_channels(scene_walk *walk, node source)
{
    level_reader *reader = walk->reader;
    uint32_t move = node_whole(reader, source, "move", RESTRICTS_NORMALLY);
    uint32_t sight = node_whole(reader, source, "sight",
                                node_whole(reader, source, "sense", RESTRICTS_NORMALLY));
    unsigned channels = move == RESTRICTS_NOTHING ? 0 : SL_MOTION | SL_SHOTS;
    if (sight == RESTRICTS_NORMALLY || sight == RESTRICTS_NORMALLY_BEFORE_V9) {
        return channels | SL_SIGHT;
    }
    if (sight != RESTRICTS_NOTHING) {
        name_list_add(&walk->partial_sight, reader->place.object);
        walk->partial_sight_count++;
    }
    return channels;
}

/* A wall does not say that it is a door, so each door is an object too. */
static void keep_door(level_reader *reader, object_draft *door, uint32_t kind, uint32_t state)
{
    buffer *properties = objects_start_properties(reader);
    put_flag(properties, "secret", kind == DOOR_SECRET);
    put_flag(properties, "locked", state == STATE_LOCKED);
    door->class_name = "door";
    door->layer = "walls";
    door->placement = transform_shift((sl_vec){0, 0});
    objects_add(reader, door);
}

static void add_wall(scene_walk *walk, node source, const char *id)
{
    level_reader *reader = walk->reader;
    sl_vec ends[2] = {0};
    uint32_t direction = read_choice(reader, source, "dir");
    uint32_t door = read_choice(reader, source, "door");
    uint32_t state = read_choice(reader, source, "ds");
    if (!read_ends(reader, source, ends)) {
        return;
    }
    /*
     * Foundry ignores a "left" wall when the ray starts on the side of (-dy, dx), and a "right"
     * wall when it starts on the other. A one-way wall stops what comes from (-dy, dx).
     */
    bool reversed = direction == DIRECTION_LEFT;
    sl_wall wall = sl_wall_of(sl_segment(ends[reversed], ends[!reversed]));
    wall.blocks = read_channels(walk, source);
    wall.one_way = direction != DIRECTION_BOTH;
    wall.open = door != DOOR_NONE && state == STATE_OPEN;

    size_t first = reader->walls.count;
    if (walls_add(reader, wall) && walls_name(reader, first, id) && door != DOOR_NONE) {
        object_draft draft = {
            .id = *id ? sl_id_text(id, strlen(id)) : (sl_id){0},
            .position = {(ends[0].x + ends[1].x) / 2, (ends[0].y + ends[1].y) / 2},
            .drawn = {.kind = EDITOR_POLYLINE, .points = ends, .point_count = 2},
            .first_wall = first,
        };
        keep_door(reader, &draft, door, state);
    }
}

/* Before version 10, "grid" was the size itself. */
static double read_grid_size(level_reader *reader, node root)
{
    node grid = node_child(root, "grid");
    return grid.json && grid.json->kind == VALUE_NUMBER
               ? grid.json->number
               : node_number(reader, grid, "size", DEFAULT_GRID_SIZE);
}

bool foundry_read(level_reader *reader, const document *file)
{
    double grid_size = read_grid_size(reader, file->root);
    reader->cell_size = grid_size > 0 ? grid_size : DEFAULT_GRID_SIZE;
    scene_walk walk = {.reader = reader};
    node_cursor walls = node_items(file->root, "walls", NULL);
    size_t index = 0;
    for (node wall; reader_spend(reader, 1) && node_next(&walls, &wall); index++) {
        char number[NUMBER_TEXT_SIZE];
        number_format((double)index, number);
        const char *id = node_text(wall, "_id", "");
        reader->place.object = *id ? id : number;
        add_wall(&walk, wall, id);
        reader->place.object = NULL;
    }
    if (walk.partial_sight_count > 0) {
        reader_warn(reader,
                    "limited and proximity sight cannot be expressed, so %zu of the walls block "
                    "no sight: %s",
                    walk.partial_sight_count, walk.partial_sight.text);
    }
    if (reader->walls.count == 0) {
        reader_warn(reader, "this Foundry VTT scene has no walls, so the map is empty");
    }
    return !reader->failed;
}
