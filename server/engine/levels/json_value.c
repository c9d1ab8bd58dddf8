/* Copies jansson's trees into a context, and looks up the members of objects. */
#include "levels/json_value.h"

#include <stdlib.h>
#include <string.h>

/* An object with more members than this is sorted by key, to keep searches short. */
enum { MAX_UNSORTED_MEMBERS = 64 };

const level_value *level_value_member(const level_value *object, const char *key)
{
    if (!object || object->kind != VALUE_OBJECT) {
        return NULL;
    }
    size_t end = object->count;
    size_t begin = 0;
    while (end - begin > MAX_UNSORTED_MEMBERS) {
        size_t middle = begin + (end - begin) / 2;
        if (strcmp(object->items[middle].key, key) <= 0) {
            begin = middle;
        } else {
            end = middle;
        }
    }
    for (; end > begin; end--) {
        const level_value *member = &object->items[end - 1];
        if (member->key[0] == key[0] && strcmp(member->key, key) == 0) {
            return member;
        }
    }
    return NULL;
}

static int compare_members(const void *first, const void *second)
{
    const level_value *a = first;
    const level_value *b = second;
    int order = strcmp(a->key, b->key);
    return order != 0 ? order : (a->position > b->position) - (a->position < b->position);
}

void level_value_index(level_value *object)
{
    if (object->kind == VALUE_OBJECT && object->count > MAX_UNSORTED_MEMBERS) {
        for (uint32_t i = 0; i < object->count; i++) {
            object->items[i].position = i;
        }
        qsort(object->items, object->count, sizeof *object->items, compare_members);
    }
}

const char *level_value_copy_text(sl_context *context, const char *text, size_t length)
{
    char *copy = sl_context_allocate(context, length + 1, 1);
    if (copy) {
        *(char *)mempcpy(copy, text, length) = '\0';
    }
    return copy;
}

static bool copy_children(sl_context *context, json_t *tree, size_t count, level_value *copy)
{
    copy->count = (uint32_t)count;
    copy->items = sl_context_allocate(context, count, sizeof *copy->items);
    if (!copy->items) {
        return false;
    }
    void *member = json_object_iter(tree);
    for (size_t i = 0; i < count; i++, member = json_object_iter_next(tree, member)) {
        level_value *child = &copy->items[i];
        *child = (level_value){0};
        if (member) {
            const char *key = json_object_iter_key(member);
            child->key = level_value_copy_text(context, key, strlen(key));
        }
        json_t *original = member ? json_object_iter_value(member) : json_array_get(tree, i);
        if ((member && !child->key) || !level_value_copy(context, original, child)) {
            return false;
        }
    }
    level_value_index(copy);
    return true;
}

bool level_value_copy(sl_context *context, json_t *tree, level_value *copy)
{
    switch (json_typeof(tree)) {
    case JSON_OBJECT:
        copy->kind = VALUE_OBJECT;
        return copy_children(context, tree, json_object_size(tree), copy);
    case JSON_ARRAY:
        copy->kind = VALUE_LIST;
        return copy_children(context, tree, json_array_size(tree), copy);
    case JSON_STRING:
        copy->kind = VALUE_TEXT;
        copy->count = (uint32_t)json_string_length(tree);
        copy->text =
            level_value_copy_text(context, json_string_value(tree), json_string_length(tree));
        return copy->text != NULL;
    case JSON_INTEGER:
    case JSON_REAL:
        copy->kind = VALUE_NUMBER;
        copy->number = json_number_value(tree);
        return true;
    default:
        copy->kind = json_is_null(tree) ? VALUE_NULL : VALUE_FLAG;
        copy->flag = json_is_true(tree);
        return true;
    }
}
