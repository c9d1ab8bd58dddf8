/* Reads texts, numbers, points and children from either JSON or XML. */
#include "levels/node.h"

#include <math.h>

#include "json/token.h"

enum { MAX_NUMBER_LENGTH = 400 };

static const level_value *member(node parent, const char *name)
{
    const level_value *value = level_value_member(parent.json, name);
    return value && value->kind != VALUE_NULL ? value : NULL;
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
    if (parent.xml) {
        const char *text = xml_attribute(parent.xml, name);
        return text ? text : fallback;
    }
    const level_value *json = member(parent, name);
    return json && json->kind == VALUE_TEXT ? json->text : fallback;
}

bool node_text_is(node parent, const char *name, const char *expected)
{
    return strcmp(node_text(parent, name, ""), expected) == 0;
}

const char *node_scalar(const level_value *value, char room[NUMBER_TEXT_SIZE])
{
    switch (value ? value->kind : VALUE_NULL) {
    case VALUE_NUMBER:
        if (value->text) {
            return value->text;
        }
        number_format(value->number, room);
        return room;
    case VALUE_FLAG:
        return value->flag ? "true" : "false";
    case VALUE_TEXT:
        return value->text;
    default:
        return "";
    }
}

/* Reads a number and skips the space around it. Returns NaN if there is no number. */
static double take_number(const char **at, const char *end)
{
    double value = 0;
    const char *after = number_parse(token_start(*at, end), end, &value);
    *at = after ? token_start(after, end) : end;
    return after ? value : NAN;
}

double node_number(level_reader *reader, node parent, const char *name, double fallback)
{
    const level_value *json = member(parent, name);
    const char *text = node_text(parent, name, NULL);
    if (!json && !text) {
        return fallback;
    }
    double value = json && json->kind == VALUE_NUMBER ? json->number : NAN;
    if (text) {
        const char *at = text;
        value = take_number(&at, text + strnlen(text, MAX_NUMBER_LENGTH));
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

/* Fails the read if the field's value is a whole number only because it was rounded. */
static bool check_exact(level_reader *reader, node parent, const char *name, double value)
{
    const level_value *json = member(parent, name);
    const char *text = json ? json->text : node_text(parent, name, NULL);
    if (!text) {
        return true;
    }
    const char *end = text + strlen(text);
    const char *begin = token_start(text, end);
    return !number_rounds_to_whole(begin, token_end(begin, end), value) ||
           reader_fail(reader, ERROR_INVALID, "%s must be a whole number, got %s", name,
                       excerpt_of(begin).text);
}

uint32_t node_whole(level_reader *reader, node parent, const char *name, uint32_t fallback)
{
    double value = node_number(reader, parent, name, fallback);
    if (value >= 0 && value <= UINT32_MAX && value == floor(value)) {
        return check_exact(reader, parent, name, value) ? (uint32_t)value : fallback;
    }
    reader_fail(reader, ERROR_INVALID, "%s must be a whole number from 0 to %u, got %.15g", name,
                UINT32_MAX, value);
    return fallback;
}

int64_t node_integer(level_reader *reader, node parent, const char *name, int64_t fallback)
{
    double value = node_number(reader, parent, name, (double)fallback);
    if (value == floor(value)) {
        return check_exact(reader, parent, name, value) ? (int64_t)value : fallback;
    }
    reader_fail(reader, ERROR_INVALID, "%s must be a whole number, got %.15g", name, value);
    return fallback;
}

sl_vec node_vector(level_reader *reader, node parent, const char *x, const char *y, sl_vec fallback)
{
    fallback.x = node_number(reader, parent, x, fallback.x);
    fallback.y = node_number(reader, parent, y, fallback.y);
    return fallback;
}

bool node_numbers(node parent, const char *name, double *numbers, size_t count)
{
    node_cursor items = node_items(parent, name, NULL);
    for (size_t i = 0; i < count; i++) {
        node item;
        if (!node_next(&items, &item) || !item.json || item.json->kind != VALUE_NUMBER ||
            fabs(item.json->number) > SL_MAX_MAGNITUDE) {
            return false;
        }
        numbers[i] = item.json->number;
    }
    return true;
}

sl_vec node_pair(level_reader *reader, node parent, const char *name)
{
    double numbers[2];
    if (node_numbers(parent, name, numbers, 2)) {
        return (sl_vec){numbers[0], numbers[1]};
    }
    reader_fail(reader, ERROR_INVALID, "%s must be a list of two numbers", name);
    return (sl_vec){0, 0};
}

static const sl_vec *points_from_text(level_reader *reader, const char *text, size_t *count)
{
    const char *end = text;
    for (*count = 0; *end; end++) {
        *count += *end == ',';
    }
    sl_vec *points = reader_allocate(reader, *count, sizeof *points);
    const char *at = token_start(text, end);
    bool valid = points != NULL;
    for (size_t i = 0; valid && i < *count; i++) {
        points[i].x = take_number(&at, end);
        valid = *at == ',';
        at += valid;
        points[i].y = take_number(&at, end);
        valid = valid && !isnan(points[i].x) && !isnan(points[i].y);
    }
    if (!valid || at != end) {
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
    *count = node_is_list(list) ? list.json->count : 0;
    sl_vec *points = reader_allocate(reader, *count, sizeof *points);
    bool valid = points && node_is_list(list);
    for (size_t i = 0; valid && i < *count; i++) {
        node point = {.json = &list.json->items[i]};
        points[i] = node_vector(reader, point, "x", "y", (sl_vec){NAN, NAN});
        valid = !isnan(points[i].x) && !isnan(points[i].y);
    }
    if (!valid) {
        reader_fail(reader, ERROR_INVALID, "points must be a list of {\"x\", \"y\"} objects");
        return NULL;
    }
    return points;
}

static node_cursor children_of(const level_value *json, value_kind kind)
{
    return json && json->kind == kind
               ? (node_cursor){.item = json->items, .items_left = json->count}
               : (node_cursor){0};
}

node_cursor node_items(node parent, const char *name, const char *element_name)
{
    if (parent.xml) {
        return (node_cursor){.element = parent.xml->first_child, .element_name = element_name};
    }
    return children_of(member(parent, name), VALUE_LIST);
}

node_cursor node_elements(node list)
{
    return children_of(list.json, VALUE_LIST);
}

node_cursor node_members(node object)
{
    return children_of(object.json, VALUE_OBJECT);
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
    if (cursor->items_left == 0) {
        *item = (node){0};
        return false;
    }
    cursor->items_left--;
    *item = (node){.json = cursor->item++};
    return true;
}
