#include "routes/map_file.h"

#include <stdio.h>
#include <string.h>

#include "schema/grid.h"
#include "schema/primitives.h"
#include "schema/walls.h"
#include "json/token.h"

typedef struct native_map {
    wall_array walls;
    const value *grid;
    bool merge;
} native_map;

enum { WALLS, GRID, MERGE };

static const field fields[] = {
    [WALLS] = {"walls", read_walls, offsetof(native_map, walls)},
    [GRID] = {"grid", read_later, offsetof(native_map, grid)},
    [MERGE] = {"merge", read_flag, offsetof(native_map, merge)},
};
static const field_table table = FIELD_TABLE(fields, NULL);

#define USAGE "a map is {\"walls\": [...]}, {\"grid\": {...}} or a level file"

static const field_form walls_form = {FIELD(WALLS), 0, USAGE};

/* The listed walls go first, so that an id left out is still the index in the list. */
static bool put_in_front(decoder *in, wall_array listed, level_result *level)
{
    if (listed.count == 0) {
        return true;
    }
    sl_wall *walls =
        sl_context_allocate(in->context, listed.count + level->wall_count, sizeof *walls);
    if (!walls) {
        return refuse_from_core(in, in->root);
    }
    memcpy(walls, listed.items, listed.count * sizeof *walls);
    for (size_t i = 0; i < level->wall_count; i++) {
        walls[listed.count + i] = level->walls[i];
    }
    level->walls = walls;
    level->wall_count += listed.count;
    return true;
}

static bool read_native(decoder *in, level_result *level)
{
    if (in->root->kind != VALUE_OBJECT) {
        return refuse(in, in->root, USAGE ", not %s", value_kind_name(in->root));
    }
    native_map map = {.merge = true};
    field_record record;
    if (!read_fields(in, in->root, &table, &map, &record)) {
        return false;
    }
    if (map.grid) {
        return grid_read(in, map.grid, map.merge, level) && put_in_front(in, map.walls, level);
    }
    *level = (level_result){.walls = map.walls.items, .wall_count = map.walls.count};
    return check_form(in, &record, &walls_form);
}

/* A complaint about JSON would mislead someone whose file was never meant to be JSON. */
static bool refuse_unparsed(const level_file *file, error_info *failure)
{
    char first = *token_start(file->text, file->text + file->length);
    if (failure->code == ERROR_SYNTAX && first != '{' && first != '[') {
        (void)snprintf(failure->message, sizeof failure->message,
                       "this is not a JSON map, nor a Tiled, LDtk, Universal VTT or Moving AI "
                       "level%s",
                       file->path ? "" : "; with curl, send a file as --data-binary @FILE");
    }
    return false;
}

bool map_file_read(reader *json_reader, decoder *in, const level_file *file,
                   const level_options *options, level_result *level)
{
    in->root = NULL;
    if (file->format != LEVEL_NATIVE) {
        return level_read(in->context, file, options, in->limits, level, in->failure);
    }
    in->root =
        reader_read(json_reader, in->context, source_of(file->text, file->length), in->failure);
    if (!in->root) {
        return refuse_unparsed(file, in->failure);
    }
    if (!read_native(in, level)) {
        return false;
    }
    return (options->solid_count == 0 && options->level.length == 0) ||
           error_set(in->failure, ERROR_INVALID,
                     "solid and level rules are for level files; a grid has \"solid\" inside it");
}

stored_map *map_file_build(decoder *in, const char *name, const level_result *level)
{
    stored_map *stored =
        stored_map_create(in->context, name, level->walls, level->wall_count, in->failure);
    if (!stored && in->failure->code == ERROR_INVALID) {
        if (in->root) {
            refuse_from_core(in, in->root);
        } else {
            in->failure->path[0] = '\0';
        }
    }
    return stored;
}
