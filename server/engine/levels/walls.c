/* Adds walls within the limit on edges, and gives them unique ids. */
#include "levels/walls.h"

#include <stdio.h>
#include <stdlib.h>

#include "levels/sort.h"
#include "levels/top_edges.h"

enum { MAX_ID_LENGTH = 200, MAX_NAMES_REPORTED = 5 };

bool walls_have_room(level_reader *reader, size_t edges)
{
    return edges <= reader->limits->map_edges - reader->edge_count ||
           reader_fail(reader, ERROR_TOO_LARGE,
                       "the walls have at least %zu edges, but the limit for a map is %zu",
                       reader->edge_count + edges, reader->limits->map_edges);
}

bool walls_add(level_reader *reader, sl_wall wall)
{
    if (wall.shape.kind == SL_POINT) {
        return true;
    }
    const sl_outline *outline = wall.shape.outline;
    size_t edges = outline ? outline->point_count - (wall.shape.kind == SL_POLYLINE) : 1;
    if (!walls_have_room(reader, edges)) {
        return false;
    }
    reader->edge_count += edges;
    return READER_PUSH(reader, &reader->walls, wall);
}

bool walls_add_shape(level_reader *reader, const sl_shape *shape, wall_options options)
{
    return options.one_way && shape->kind != SL_POINT
               ? top_edges_add(reader, shape, options)
               : walls_add(reader, wall_options_apply(options, *shape));
}

bool walls_name(level_reader *reader, size_t first, const char *name)
{
    size_t count = reader->walls.count - first;
    if (count == 0 || !*name) {
        return true;
    }
    if (strnlen(name, MAX_ID_LENGTH + 1) > MAX_ID_LENGTH) {
        reader_warn(reader, "a name of more than %d bytes is not kept as an id", MAX_ID_LENGTH);
        return true;
    }
    for (size_t i = 0; i < count; i++) {
        char id[MAX_ID_LENGTH + 32];
        int length = count == 1 ? snprintf(id, sizeof id, "%s", name)
                                : snprintf(id, sizeof id, "%s/%zu", name, i);
        const char *kept = reader_copy(reader, id, (size_t)length);
        if (!kept) {
            return false;
        }
        reader->walls.items[first + i].id = sl_id_text(kept, (size_t)length);
    }
    return true;
}

/* Every id here came from walls_name, so each ends in a NUL. */
static int compare_ids(const void *a, const void *b)
{
    return strcmp((*(sl_id *const *)a)->text, (*(sl_id *const *)b)->text);
}

bool walls_drop_shared_ids(level_reader *reader)
{
    READER_LIST(sl_id *) ids = {0};
    for (size_t i = 0; i < reader->walls.count; i++) {
        sl_id *id = &reader->walls.items[i].id;
        if (id->kind == SL_ID_TEXT && !READER_PUSH(reader, &ids, id)) {
            return false;
        }
    }
    if (ids.count > 1) {
        reader_sort(reader, ids.items, ids.count, sizeof *ids.items, compare_ids);
    }
    size_t reported = 0;
    for (size_t first = 0, end = 0; first < ids.count; first = end) {
        sl_id id = *ids.items[first];
        while (end < ids.count && sl_id_equal(*ids.items[end], id)) {
            end++;
        }
        if (end - first == 1) {
            continue;
        }
        for (size_t i = first; i < end; i++) {
            *ids.items[i] = (sl_id){0};
        }
        if (reported++ < MAX_NAMES_REPORTED) {
            reader_warn(reader, "%zu walls are named \"%s\", so none has that as its id",
                        end - first, excerpt_of(id.text).text);
        }
    }
    return !reader->failed;
}
