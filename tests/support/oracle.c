#include "support/oracle.h"

#include <stdlib.h>
#include <string.h>

#include <jansson.h>

#include "support/session.h"
#include "json/syntax.h"

static _Thread_local bool replaces_reader;

static void *allocate(sl_context *context, size_t size)
{
    void *memory = sl_context_allocate(context, size, 1);
    if (!memory) {
        abort();
    }
    return memset(memory, 0, size);
}

static const char *copy_text(sl_context *context, const char *text, size_t length)
{
    return memcpy(allocate(context, length + 1), text, length);
}

static value *copy_tree(sl_context *context, json_t *tree)
{
    value *copy = allocate(context, sizeof *copy);
    if (json_is_string(tree)) {
        copy->kind = VALUE_TEXT;
        copy->count = (uint32_t)json_string_length(tree);
        copy->text = copy_text(context, json_string_value(tree), copy->count);
    } else if (json_is_number(tree)) {
        copy->kind = VALUE_NUMBER;
        copy->number = json_number_value(tree);
    } else if (json_is_boolean(tree)) {
        copy->kind = VALUE_FLAG;
        copy->flag = json_is_true(tree);
    } else if (!json_is_null(tree)) {
        copy->kind = json_is_array(tree) ? VALUE_LIST : VALUE_OBJECT;
        copy->count = (uint32_t)(json_array_size(tree) + json_object_size(tree));
        const value **link = &copy->first;
        void *member = json_object_iter(tree);
        for (size_t i = 0; i < copy->count; i++, member = json_object_iter_next(tree, member)) {
            value *child = copy_tree(context, member ? json_object_iter_value(member)
                                                     : json_array_get(tree, i));
            if (member) {
                const char *key = json_object_iter_key(member);
                child->key = allocate(context, sizeof *child->key);
                child->key->text = copy_text(context, key, strlen(key));
            }
            *link = child;
            link = &child->next;
        }
    }
    return copy;
}

/* The first NUL byte, or the first bracket that is too deep. jansson would overlook either. */
static const char *find_obstacle(source_text source)
{
    size_t depth = 0;
    bool in_string = false;
    bool escaped = false;
    const char *at = source.begin;
    for (; *at; at++) {
        if (in_string) {
            in_string = escaped || *at != '"';
            escaped = !escaped && *at == '\\';
        } else if ((*at == '[' || *at == '{') && ++depth > test_limits.nesting) {
            break;
        } else {
            depth -= (*at == ']' || *at == '}') && depth > 0;
            in_string = *at == '"';
        }
    }
    return at;
}

const value *oracle_read(sl_context *context, source_text source, error_info *failure)
{
    const char *obstacle = find_obstacle(source);
    bool too_deep = *obstacle != '\0';
    json_error_t error;
    json_t *tree = json_loadb(source.begin, (size_t)(obstacle - source.begin) + too_deep,
                              JSON_DECODE_ANY | JSON_DECODE_INT_AS_REAL | JSON_ALLOW_NUL, &error);
    const value *root = NULL;
    if (!tree &&
        (obstacle == source.end || json_error_code(&error) != json_error_premature_end_of_input)) {
        syntax_refuse_with(source, source.begin + error.position, error.text, failure);
    } else if (too_deep) {
        syntax_refuse_nesting(test_limits.nesting, failure);
    } else if (obstacle != source.end) {
        syntax_refuse_with(source, obstacle + 1, "a NUL byte", failure);
    } else {
        root = copy_tree(context, tree);
    }
    json_decref(tree);
    return root;
}

void oracle_replace_reader(bool replaced)
{
    replaces_reader = replaced;
}

/* The linker sends the product's calls here. */
const value *__real_reader_read(reader *self, sl_context *context, source_text source,
                                error_info *failure);
bool __real_reader_read_item(reader *self, sl_context *context, source_text source,
                             list_place *place, const value **item, error_info *failure);

const value *__wrap_reader_read(reader *self, sl_context *context, source_text source,
                                error_info *failure)
{
    return replaces_reader ? oracle_read(context, source, failure)
                           : __real_reader_read(self, context, source, failure);
}

bool __wrap_reader_read_item(reader *self, sl_context *context, source_text source,
                             list_place *place, const value **item, error_info *failure)
{
    if (!replaces_reader) {
        return __real_reader_read_item(self, context, source, place, item, failure);
    }
    const value *list = oracle_read(context, source, failure);
    *item = list ? value_item(list, place->index++) : NULL;
    return list != NULL;
}
