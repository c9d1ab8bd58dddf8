/* Reads a Tiled world, which lists maps and the place of each on screen. */
#include "levels/formats.h"
#include "levels/tiled/map.h"

typedef struct tiled_world {
    level_reader *reader;
    solid_rules *rules;
    const document *file;
    size_t map_count;
    tiled_grid first_grid;
    double first_origin;
} tiled_world;

/* Isometric maps come in a plane that depends on the shape of their cells. */
static bool share_coordinates(const tiled_grid *a, const tiled_grid *b)
{
    if (a->orientation != TILED_ISOMETRIC && b->orientation != TILED_ISOMETRIC) {
        return true;
    }
    return a->orientation == b->orientation && a->tile.x * b->tile.y == a->tile.y * b->tile.x;
}

/* A world places the box round a map, and an isometric map's origin is part way along its top. */
static double origin_in_box(level_reader *reader, node root, const tiled_grid *grid)
{
    return grid->orientation == TILED_ISOMETRIC
               ? node_whole(reader, root, "height", 0) * grid->tile.x / 2
               : 0;
}

static bool add_map(tiled_world *world, const char *name, sl_vec position)
{
    level_reader *reader = world->reader;
    const reference *file = reference_open(reader, world->file, "map", name);
    if (!file || file->fault) {
        return file && reference_refuse(reader, file);
    }
    reader->place = (reader_place){.level = file->name};
    tiled_grid grid;
    if (!tiled_read_grid(reader, file->file.root, &grid)) {
        return false;
    }
    double origin = origin_in_box(reader, file->file.root, &grid);
    if (world->map_count == 0) {
        world->first_grid = grid;
        world->first_origin = origin;
    } else if (!share_coordinates(&grid, &world->first_grid)) {
        return reader_fail(reader, ERROR_INVALID,
                           "an isometric map can be joined only to isometric maps whose cells "
                           "have the same shape; import the maps one at a time");
    }
    position.x += origin - world->first_origin;
    tiled_placement placement = {file->name, world->map_count++, position};
    tiled_read_placed(reader, &file->file, world->rules, placement);
    reader->place = (reader_place){0};
    return !reader->failed;
}

static void add_listed_maps(tiled_world *world)
{
    level_reader *reader = world->reader;
    node_cursor maps = node_items(world->file->root, "maps", NULL);
    for (node map; reader_spend(reader, 1) && node_next(&maps, &map);) {
        const char *name = node_text(map, "fileName", "");
        sl_vec position = node_vector(reader, map, "x", "y", (sl_vec){0, 0});
        if (*name) {
            add_map(world, name, position);
        } else {
            reader_fail(reader, ERROR_INVALID, "map %zu of this Tiled world has no fileName",
                        world->map_count);
        }
    }
}

typedef struct pattern_walk {
    tiled_world *world;
    sl_vec multiplier, offset;
} pattern_walk;

static void add_matched_map(void *state, const char *name, sl_vec numbers)
{
    const pattern_walk *walk = state;
    sl_vec position = {numbers.x * walk->multiplier.x + walk->offset.x,
                       numbers.y * walk->multiplier.y + walk->offset.y};
    if (editor_check_reach(walk->world->reader, position) && !walk->world->reader->failed) {
        add_map(walk->world, name, position);
    }
}

/* A pattern places each file that it matches by the two numbers in the file's name. */
static void add_pattern(tiled_world *world, node pattern)
{
    level_reader *reader = world->reader;
    const char *expression = node_text(pattern, "regexp", "");
    pattern_walk walk = {
        .world = world,
        .multiplier = node_vector(reader, pattern, "multiplierX", "multiplierY", (sl_vec){1, 1}),
        .offset = node_vector(reader, pattern, "offsetX", "offsetY", (sl_vec){0, 0}),
    };
    size_t count_before = world->map_count;
    const char *fault = reader->match_files ? reader->match_files(world->file->path, expression,
                                                                  add_matched_map, &walk)
                                            : "its maps are not part of the upload; " UPLOAD_ADVICE;
    if (fault) {
        reader_fail(reader, ERROR_INVALID, "the world's pattern \"%s\" cannot be used: %s",
                    excerpt_of(expression).text, fault);
    } else if (world->map_count == count_before) {
        reader_warn(reader, "no file matches the pattern \"%s\"", excerpt_of(expression).text);
    }
}

bool tiled_read_world(level_reader *reader, const document *file, solid_rules *rules)
{
    tiled_world world = {.reader = reader, .rules = rules, .file = file};
    add_listed_maps(&world);
    node_cursor patterns = node_items(file->root, "patterns", NULL);
    for (node pattern; reader_spend(reader, 1) && node_next(&patterns, &pattern);) {
        add_pattern(&world, pattern);
    }
    return world.map_count > 0
               ? !reader->failed
               : reader_fail(reader, ERROR_INVALID,
                             "this Tiled world lists no maps, and no file matches a pattern");
}
