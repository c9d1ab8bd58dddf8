/* Reads a map in the native format or through a level reader, and builds the stored map. */
#include "routes/map_file.h"

#include <stdio.h>
#include <string.h>

#include "schema/grid.h"
#include "schema/map_objects.h"
#include "schema/primitives.h"
#include "schema/walls.h"
#include "json/token.h"
#include "json/writer.h"

typedef struct native_map {
    wall_array walls;
    const value *grid;
    bool merge;
    map_object_array objects;
} native_map;

enum { WALLS, GRID, MERGE, OBJECTS };

static const field fields[] = {
    [WALLS] = {"walls", read_walls, offsetof(native_map, walls)},
    [GRID] = {"grid", read_later, offsetof(native_map, grid)},
    [MERGE] = {"merge", read_flag, offsetof(native_map, merge)},
    [OBJECTS] = {"objects", read_map_objects, offsetof(native_map, objects)},
};
static const field_table table = FIELD_TABLE(fields, NULL);

#define USAGE "a map is {\"walls\": [...]}, {\"grid\": {...}} or a level file"

static const field_form walls_form = {FIELD(WALLS), FIELD(OBJECTS), USAGE};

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
    *level = (level_result){.walls = map.walls.items, .wall_count = map.walls.count};
    bool read =
        map.grid ? grid_read(in, map.grid, map.merge, level) && put_in_front(in, map.walls, level)
                 : check_form(in, &record, &walls_form);
    level->objects = map.objects.items;
    level->object_count = map.objects.count;
    return read;
}

/* A complaint about JSON would mislead someone whose file was never meant to be JSON. */
static bool refuse_unparsed(const level_file *file, error_info *failure)
{
    char first = *token_start(file->text, file->text + file->length);
    if (failure->code != ERROR_SYNTAX || first == '{' || first == '[') {
        return false;
    }
    if ((first == '/' || first == '#') && memchr(file->text, '{', file->length)) {
        (void)snprintf(failure->message, sizeof failure->message,
                       "bad JSON at line %zu, column %zu: JSON has no comments; remove this one",
                       failure->line, failure->column);
    } else {
        (void)snprintf(failure->message, sizeof failure->message,
                       "this is not a JSON map, nor a " LEVEL_FORMAT_NAMES " level%s",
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

static bool keep_objects(const decoder *in, const level_result *level, stored_map *stored)
{
    buffer text = {.limit = in->limits->request_bytes, .budget = stored->budget};
    put_list(&text, NULL);
    for (size_t i = 0; i < level->object_count && text.state == BUFFER_OK; i++) {
        put_map_object(&text, &level->objects[i], i);
        mark_door(stored->map, &level->objects[i]);
    }
    put_list_end(&text);
    put_finish(&text);
    bool kept = false;
    if (text.state == BUFFER_OK) {
        kept = stored_map_set_objects(stored, text.data, text.length, in->failure);
    } else if (text.state == BUFFER_OVER_LIMIT) {
        error_set(in->failure, ERROR_TOO_LARGE,
                  "the objects need more than the %zu bytes that a request may use", text.limit);
    } else {
        error_out_of_memory(in->failure);
    }
    buffer_free(&text);
    return kept;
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
    if (stored && level->object_count > 0 && !keep_objects(in, level, stored)) {
        entry_release(&stored->entry);
        return NULL;
    }
    return stored;
}
