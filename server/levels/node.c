#include "levels/node.h"

#include <math.h>

#include "json/token.h"

enum { LONGEST_NUMBER = 400 };

static const json_t *member(node parent, const char *name)
{
    const json_t *value = json_object_get(parent.json, name);
    return json_is_null(value) ? NULL : value;
}

node node_child(node parent, const char *name)
{
    node child = {.json = member(parent, name)};
    if (parent.xml) {
        node_cursor children = node_items(parent, name, name);
        node_next(&children, &child);
    }
    return child;
}

const char *node_text(node parent, const char *name, const char *fallback)
{
    const char *text =
        parent.xml ? xml_attribute(parent.xml, name) : json_string_value(member(parent, name));
    return text ? text : fallback;
}

bool node_text_is(node parent, const char *name, const char *expected)
{
    return strcmp(node_text(parent, name, ""), expected) == 0;
}

const char *node_scalar(const json_t *value, char room[NUMBER_TEXT_SIZE])
{
    if (json_is_number(value)) {
        number_format(json_number_value(value), room);
        return room;
    }
    if (json_is_boolean(value)) {
        return json_is_true(value) ? "true" : "false";
    }
    return json_is_string(value) ? json_string_value(value) : "";
}

/* Moves past a number and the space round it. Gives NaN when there is none. */
static double take_number(const char **at, const char *end)
{
    double value = 0;
    const char *after = number_parse(token_start(*at, end), end, &value);
    *at = after ? token_start(after, end) : end;
    return after ? value : NAN;
}

double node_number(level_reader *reader, node parent, const char *name, double fallback)
{
    const json_t *json = member(parent, name);
    const char *text = node_text(parent, name, NULL);
    if (!json && !text) {
        return fallback;
    }
    double value = json_is_number(json) ? json_number_value(json) : NAN;
    if (text) {
        const char *at = text;
        value = take_number(&at, text + strnlen(text, LONGEST_NUMBER));
        value = *at ? NAN : value;
    }
    if (fabs(value) <= SL_MAX_MAGNITUDE) {
        return value;
    }
    char room[NUMBER_TEXT_SIZE];
    reader_fail(reader, ERROR_INVALID, "%s must be a number of at most %g in size, got \"%s\"",
                name, SL_MAX_MAGNITUDE, excerpt_of(text ? text : node_scalar(json, room)).text);
    return fallback;
}

uint32_t node_whole(level_reader *reader, node parent, const char *name, uint32_t fallback)
{
    double value = node_number(reader, parent, name, fallback);
    if (value >= 0 && value <= UINT32_MAX && value == floor(value)) {
        return (uint32_t)value;
    }
    reader_fail(reader, ERROR_INVALID, "%s must be a whole number from 0 to %u, got %.15g", name,
                UINT32_MAX, value);
    return fallback;
}

sl_vec node_vector(level_reader *reader, node parent, const char *x, const char *y, sl_vec fallback)
{
    fallback.x = node_number(reader, parent, x, fallback.x);
    fallback.y = node_number(reader, parent, y, fallback.y);
    return fallback;
}

static const sl_vec *points_from_text(level_reader *reader, const char *text, size_t *count)
{
    const char *end = text;
    for (*count = 0; *end; end++) {
        *count += *end == ',';
    }
    sl_vec *points = reader_allocate(reader, *count, sizeof *points);
    const char *at = token_start(text, end);
    bool sound = points != NULL;
    for (size_t i = 0; sound && i < *count; i++) {
        points[i].x = take_number(&at, end);
        sound = *at == ',';
        at += sound;
        points[i].y = take_number(&at, end);
        sound = sound && !isnan(points[i].x) && !isnan(points[i].y);
    }
    if (!sound || at != end) {
        reader_fail(reader, ERROR_INVALID, "points must be written \"x,y x,y\", got \"%s\"",
                    excerpt_of(text).text);
        return NULL;
    }
    return points;
}

const sl_vec *node_points(level_reader *reader, node list, size_t *count)
{
    if (list.xml) {
        return points_from_text(reader, node_text(list, "points", ""), count);
    }
    *count = json_array_size(list.json);
    sl_vec *points = reader_allocate(reader, *count, sizeof *points);
    bool sound = points && json_is_array(list.json);
    for (size_t i = 0; sound && i < *count; i++) {
        node point = {.json = json_array_get(list.json, i)};
        points[i] = node_vector(reader, point, "x", "y", (sl_vec){NAN, NAN});
        sound = !isnan(points[i].x) && !isnan(points[i].y);
    }
    if (!sound) {
        reader_fail(reader, ERROR_INVALID, "points must be a list of {\"x\", \"y\"} objects");
        return NULL;
    }
    return points;
}

node_cursor node_items(node parent, const char *name, const char *element_name)
{
    return (node_cursor){.array = member(parent, name),
                         .element = parent.xml ? parent.xml->first_child : NULL,
                         .element_name = element_name};
}

bool node_next(node_cursor *cursor, node *item)
{
    while (cursor->element) {
        const xml_element *element = cursor->element;
        cursor->element = element->next;
        if (!cursor->element_name || strcmp(element->name, cursor->element_name) == 0) {
            *item = (node){.xml = element};
            return true;
        }
    }
    *item = (node){.json = json_array_get(cursor->array, cursor->index++)};
    return item->json != NULL;
}
