/* Passes a Tiled item's class and properties to the solid rules, and writes them as JSON. */
#include "levels/tiled/properties.h"

#include <stdio.h>

#include "levels/objects.h"
#include "levels/sort.h"
#include "json/writer.h"

/* A class calls its properties "members", and an XML object type holds them with no wrapper. */
static node_cursor listed_properties(node owner)
{
    node wrapper = node_child(owner, "properties");
    if (owner.xml) {
        return node_items(wrapper.xml ? wrapper : owner, "", "property");
    }
    return node_items(owner, wrapper.json ? "properties" : "members", NULL);
}

/* In XML, a value of several lines is the element's text, and an object type's is "default". */
static const char *text_of(node property, char room[NUMBER_TEXT_SIZE])
{
    if (property.xml) {
        return node_text(property, "value", node_text(property, "default", property.xml->text));
    }
    return node_scalar(node_child(property, "value").json, room);
}

void tiled_judge_members(solid_rules *rules, node properties, verdict *judged)
{
    node_cursor members = node_members(properties);
    for (node member; node_next(&members, &member);) {
        char room[NUMBER_TEXT_SIZE];
        rules_judge_property(rules, member.json->key, node_scalar(member.json, room), judged);
    }
}

void tiled_judge_properties(solid_rules *rules, node owner, verdict *judged)
{
    tiled_judge_members(rules, node_child(owner, "properties"), judged);
    node_cursor items = listed_properties(owner);
    for (node property; node_next(&items, &property);) {
        char room[NUMBER_TEXT_SIZE];
        rules_judge_property(rules, node_text(property, "name", ""), text_of(property, room),
                             judged);
    }
}

void tiled_judge_tile_or_object(solid_rules *rules, node owner, verdict *judged)
{
    /* Tiled 1.9 calls this field "class"; other versions call it "type". */
    rules_judge_class(rules, node_text(owner, "class", node_text(owner, "type", "")), judged);
    tiled_judge_properties(rules, owner, judged);
}

static void gather(tiled_map *map, const char *name, node source, bool is_bare)
{
    if (reader_spend(map->reader, 1)) {
        gathered_property property = {name, source, is_bare, map->gathered.count};
        (void)READER_PUSH(map->reader, &map->gathered, property);
    }
}

void tiled_gather_members(tiled_map *map, node properties)
{
    node_cursor members = node_members(properties);
    for (node member; node_next(&members, &member);) {
        gather(map, member.json->key, member, true);
    }
}

void tiled_gather_properties(tiled_map *map, node owner)
{
    tiled_gather_members(map, node_child(owner, "properties"));
    node_cursor items = listed_properties(owner);
    for (node property; node_next(&items, &property);) {
        gather(map, node_text(property, "name", ""), property, false);
    }
}

sl_id tiled_object_id(const tiled_map *map, uint32_t number, char room[TILED_ID_SIZE])
{
    if (!map->placement.name) {
        return sl_id_number(number);
    }
    int length = snprintf(room, TILED_ID_SIZE, "%zu/%u", map->placement.index, number);
    return sl_id_text(room, (size_t)length);
}

static void put_members(tiled_map *map, size_t first, size_t depth);
static void put_value(tiled_map *map, node property, size_t depth);

static void put_items(tiled_map *map, node property, size_t depth)
{
    put_list(&map->reader->properties, NULL);
    node_cursor items = node_items(property, "value", "item");
    for (node item; node_next(&items, &item) && objects_check_depth(map->reader, depth);) {
        put_value(map, item, depth + 1);
    }
    put_list_end(&map->reader->properties);
}

static void put_class(tiled_map *map, node property, size_t depth)
{
    size_t first = map->gathered.count;
    put_object(&map->reader->properties, NULL);
    if (objects_check_depth(map->reader, depth)) {
        tiled_gather_properties(map, property);
        put_members(map, first, depth + 1);
    }
    put_object_end(&map->reader->properties);
}

/* Tiled writes 0 for a reference to no object. */
static void put_reference(tiled_map *map, uint32_t number)
{
    char room[TILED_ID_SIZE];
    put_id(&map->reader->properties, NULL,
           number ? tiled_object_id(map, number, room) : (sl_id){0});
}

/* A value that does not fit its type stays the text that it is. */
static void put_value(tiled_map *map, node property, size_t depth)
{
    buffer *out = &map->reader->properties;
    const char *type = node_text(property, "type", "");
    char room[NUMBER_TEXT_SIZE];
    const char *text = text_of(property, room);
    const char *end = text + strlen(text);
    uint32_t whole = 0;
    double number = 0;
    if (strcmp(type, "list") == 0) {
        put_items(map, property, depth);
    } else if (strcmp(type, "object") == 0 && document_read_whole(text, end, &whole) == end) {
        put_reference(map, whole);
    } else if (strcmp(type, "bool") == 0) {
        put_flag(out, NULL, rules_is_true(text));
    } else if ((strcmp(type, "int") == 0 || strcmp(type, "float") == 0) &&
               number_parse(text, end, &number) == end) {
        put_number(out, NULL, number);
    } else if (property.json) {
        objects_put_json(map->reader, node_child(property, "value").json, depth);
    } else if (strcmp(type, "class") == 0) {
        put_class(map, property, depth);
    } else {
        put_text(out, NULL, text);
    }
}

static int compare_properties(const void *first, const void *second)
{
    const gathered_property *a = first;
    const gathered_property *b = second;
    int order = strcmp(a->name, b->name);
    return order != 0 ? order : (a->position > b->position) - (a->position < b->position);
}

/* Writes the gathered properties from `first` on, by name, and takes them off the list. */
static void put_members(tiled_map *map, size_t first, size_t depth)
{
    level_reader *reader = map->reader;
    size_t end = map->gathered.count;
    if (end - first > 1) {
        reader_sort(reader, map->gathered.items + first, end - first, sizeof(gathered_property),
                    compare_properties);
    }
    for (size_t i = first; i < end && !reader->failed; i++) {
        gathered_property property = map->gathered.items[i];
        if (i + 1 < end && strcmp(property.name, map->gathered.items[i + 1].name) == 0) {
            continue;
        }
        put_key(&reader->properties, property.name);
        if (property.is_bare) {
            objects_put_json(reader, property.source.json, depth);
        } else {
            put_value(map, property.source, depth);
        }
    }
    map->gathered.count = first;
}

void tiled_put_gathered(tiled_map *map)
{
    objects_start_properties(map->reader);
    put_members(map, 0, 0);
}
