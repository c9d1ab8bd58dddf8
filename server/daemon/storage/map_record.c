/* Writes a map's objects and walls as the contents of its file, and reads them back. */
#include "storage/map_record.h"

#include "schema/map_objects.h"
#include "schema/scene_writer.h"
#include "schema/walls.h"
#include "json/reader.h"

bool map_record_write_walls(buffer *out, const sl_map *map, error_info *failure)
{
    size_t count = 0;
    const sl_wall *walls = sl_map_walls(map, &count);
    put_list(out, NULL);
    for (size_t i = 0; i < count; i++) {
        put_wall(out, &walls[i]);
    }
    put_list_end(out);
    put_finish(out);
    return out->state == BUFFER_OK || error_out_of_memory(failure);
}

bool map_record_write(buffer *out, const stored_map *stored, error_info *failure)
{
    if (stored->objects) {
        buffer_append(out, stored->objects, stored->objects_length);
        buffer_append_text(out, "\n");
    }
    return map_record_write_walls(out, stored->map, failure);
}

/* A small upload can make a long list, so it is read a wall at a time to be sure that it fits. */
typedef struct record_reader {
    reader *json;
    sl_context *one_wall; /* holds the JSON of the wall being read */
    decoder in;           /* its context holds the shapes of all */
    buffer walls;
} record_reader;

static bool keep_wall(record_reader *self, const value *item)
{
    sl_wall wall;
    self->in.root = item;
    if (!read_wall(&self->in, item, &wall)) {
        return false;
    }
    if (wall.id.length > 0) {
        char *text = sl_context_allocate(self->in.context, wall.id.length, 1);
        if (!text) {
            return error_from_core(self->in.failure, self->in.context);
        }
        wall.id.text = memcpy(text, wall.id.text, wall.id.length);
    }
    buffer_append(&self->walls, &wall, sizeof wall);
    return self->walls.state == BUFFER_OK || error_out_of_memory(self->in.failure);
}

static bool read_all_walls(record_reader *self, source_text contents)
{
    list_place place;
    if (!source_list_start(contents, &place)) {
        return error_set(self->in.failure, ERROR_INVALID, "it holds no list of walls");
    }
    const value *item = NULL;
    do {
        sl_context_reset(self->one_wall);
        if (!reader_read_item(self->json, self->one_wall, contents, &place, &item,
                              self->in.failure)) {
            return false;
        }
    } while (item && keep_wall(self, item));
    return !item;
}

static stored_map *read_walls_line(engine_instance *engine, source_text contents, const char *name,
                                   error_info *failure)
{
    record_reader self = {
        .json = reader_create(&engine->limits),
        .walls.budget = &engine->budget,
        .one_wall = memory_context_create(&engine->budget, SIZE_MAX),
        .in = {.context = memory_context_create(&engine->budget, SIZE_MAX),
               .limits = &engine->limits,
               .failure = failure},
    };
    stored_map *stored = NULL;
    if (!self.json || !self.one_wall || !self.in.context) {
        error_out_of_memory(failure);
    } else if (read_all_walls(&self, contents)) {
        stored = stored_map_create(self.in.context, name, (const sl_wall *)self.walls.data,
                                   self.walls.length / sizeof(sl_wall), failure);
    }
    reader_destroy(self.json);
    sl_context_destroy(self.one_wall);
    sl_context_destroy(self.in.context);
    buffer_free(&self.walls);
    return stored;
}

/* Marks only save time, so an object that cannot be read is passed over. */
static void mark_doors(engine_instance *engine, source_text contents, sl_map *map)
{
    error_info ignored = {0};
    reader *json = reader_create(&engine->limits);
    sl_context *context = memory_context_create(&engine->budget, SIZE_MAX);
    list_place place;
    const value *item = NULL;
    bool is_list = json && context && source_list_start(contents, &place);
    while (is_list && reader_read_item(json, context, contents, &place, &item, &ignored) && item) {
        decoder in = {
            .context = context, .limits = &engine->limits, .failure = &ignored, .root = item};
        map_object object;
        if (read_map_object(&in, item, &object)) {
            mark_door(map, &object);
        }
        sl_context_reset(context);
    }
    reader_destroy(json);
    sl_context_destroy(context);
}

/* The checksum vouches for the objects, which are only ever given back as they are. */
stored_map *map_record_read(engine_instance *engine, source_text contents, const char *name,
                            error_info *failure)
{
    const char *line_end = memchr(contents.begin, '\n', (size_t)(contents.end - contents.begin));
    if (!line_end || contents.begin[0] != '[' || line_end[1] != '[') {
        return read_walls_line(engine, contents, name, failure);
    }
    stored_map *stored = read_walls_line(
        engine, (source_text){.begin = line_end + 1, .end = contents.end}, name, failure);
    size_t objects_length = (size_t)(line_end - contents.begin);
    if (stored && !stored_map_set_objects(stored, contents.begin, objects_length, failure)) {
        entry_release(&stored->entry);
        return NULL;
    }
    if (stored) {
        /* The reader needs a text that ends in a NUL. It stops at the end of the first list. */
        mark_doors(engine, contents, stored->map);
    }
    return stored;
}
