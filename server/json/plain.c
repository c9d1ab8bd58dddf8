#include "json/plain.h"

#include <string.h>

#include "json/tree.h"

static const char *copy_text(sl_context *context, const char *text, size_t length)
{
    char *copy = sl_context_allocate(context, length + 1, 1);
    return copy ? memcpy(copy, text, length + 1) : NULL;
}

static value_key *copy_key(sl_context *context, const char *text)
{
    value_key *key = sl_context_allocate(context, 1, sizeof *key);
    if (key) {
        *key = (value_key){.text = copy_text(context, text, strlen(text))};
    }
    return key && key->text ? key : NULL;
}

static bool copy_children(sl_context *context, json_t *tree, size_t count, value *copy)
{
    value *children = sl_context_allocate(context, count, sizeof *children);
    if (!children) {
        return false;
    }
    copy->count = (uint32_t)count;
    copy->first = count > 0 ? children : NULL;
    void *member = json_object_iter(tree);
    for (size_t i = 0; i < count; i++, member = json_object_iter_next(tree, member)) {
        children[i].next = i + 1 < count ? &children[i + 1] : NULL;
        children[i].key = member ? copy_key(context, json_object_iter_key(member)) : NULL;
        const json_t *child = member ? json_object_iter_value(member) : json_array_get(tree, i);
        if ((member && !children[i].key) || !plain_copy(context, child, &children[i])) {
            return false;
        }
    }
    return true;
}

bool plain_copy(sl_context *context, const json_t *tree, value *copy)
{
    switch (json_typeof(tree)) {
    case JSON_OBJECT:
        copy->kind = VALUE_OBJECT;
        return copy_children(context, (json_t *)tree, json_object_size(tree), copy);
    case JSON_ARRAY:
        copy->kind = VALUE_LIST;
        return copy_children(context, (json_t *)tree, json_array_size(tree), copy);
    case JSON_STRING:
        copy->kind = VALUE_TEXT;
        copy->count = (uint32_t)json_string_length(tree);
        copy->text = copy_text(context, json_string_value(tree), copy->count);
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

const value *plain_read(sl_context *context, const char *text, size_t length, size_t nesting,
                        problem *failure)
{
    const json_t *tree = tree_parse(context, text, length, nesting, failure);
    if (!tree) {
        return NULL;
    }
    value *root = sl_context_allocate(context, 1, sizeof *root);
    if (root) {
        *root = (value){0};
    }
    if (!root || !plain_copy(context, tree, root)) {
        problem_from_core(failure, context);
        return NULL;
    }
    return root;
}
