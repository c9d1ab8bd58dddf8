#include "support/level_check.h"

#include <jansson.h>
#include <stdlib.h>

#include "base/memory.h"
#include "schema/map_objects.h"
#include "support/session.h"
#include "json/writer.h"

enum { MAX_RULES = 8 };

/* Merged cells skip sl_polygon, so it must find nothing to change in them. */
static void check_polygon(sl_context *context, const sl_outline *outline)
{
    sl_ring *rings = sl_context_allocate(context, outline->ring_count, sizeof *rings);
    if (!rings) {
        return;
    }
    for (uint32_t r = 0, first = 0; r < outline->ring_count; first = outline->ring_ends[r++]) {
        rings[r] = (sl_ring){outline->points + first, outline->ring_ends[r] - first};
    }
    sl_shape again;
    sl_status status = sl_polygon(context, rings, outline->ring_count, &again);
    expect(status != SL_INVALID, "a level's polygon is valid");
    if (status == SL_OK) {
        expect(again.outline->point_count == outline->point_count &&
                   again.outline->convex == outline->convex,
               "a level's polygon is already tidy");
    }
}

static void check_walls(sl_context *context, const level_result *level)
{
    expect(level->wall_count > 0 || level->warning_count > 0, "an empty map is never silent");
    for (size_t i = 0; i < level->wall_count; i++) {
        if (level->walls[i].shape.kind == SL_POLYGON) {
            check_polygon(context, level->walls[i].shape.outline);
        }
    }
    sl_map *map = NULL;
    sl_status status = sl_map_create(context, level->walls, level->wall_count, &map);
    expect(status != SL_INVALID, "a level's walls make a map");
    if (status == SL_OK) {
        sl_map_release(map);
    }
}

/* A map keeps this text as it is, so nothing later would notice if it were not JSON. */
static void check_objects(const level_result *level)
{
    for (size_t i = 0; i < level->object_count; i++) {
        buffer text = {0};
        put_map_object(&text, &level->objects[i], i);
        put_finish(&text);
        json_t *parsed =
            json_loadb(text.data, text.length, JSON_ALLOW_NUL | JSON_DECODE_INT_AS_REAL, NULL);
        expect(parsed != NULL, "an object is written as valid JSON");
        json_decref(parsed);
        buffer_free(&text);
    }
}

void check_level_file(level_file source, const level_options *options)
{
    memory_budget budget;
    memory_init(&budget, test_limits.memory_bytes);
    sl_context *context = memory_context_create(&budget, test_limits.request_bytes);
    sl_context_set_work(context, test_limits.work);
    error_info failure = {0};
    level_file decoded = {0};
    level_result level;
    bool read = level_recognise(context, source.text, source.length, &decoded, &failure);
    source.text = decoded.text;
    source.length = decoded.length;
    if (read && level_read(context, &source, options, &test_limits, &level, &failure)) {
        check_walls(context, &level);
        check_objects(&level);
    } else {
        expect(failure.code != ERROR_NONE && failure.message[0], "a refusal gives its cause");
    }
    sl_context_destroy(context);
    expect(budget.in_use == 0, "a read gives all its memory back");
}

void check_level(const uint8_t *data, size_t size, level_format format, const char *const *rules)
{
    char *text = calloc(size + 1, 1);
    if (!text) {
        abort();
    }
    memcpy(text, data, size);
    level_file upload = {.format = format, .text = text, .length = size};
    check_level_file(upload, &(level_options){0});

    level_text solid[MAX_RULES];
    size_t count = 0;
    for (; count < MAX_RULES && rules[count]; count++) {
        solid[count] = (level_text){rules[count], strlen(rules[count])};
    }
    if (count > 0) {
        check_level_file(upload, &(level_options){.solid = solid, .solid_count = count});
    }
    free(text);
}
