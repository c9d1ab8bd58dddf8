#include "json/reader.h"

#include <stdlib.h>

#include "base/memory.h"
#include "json/joint.h"
#include "json/plain.h"
#include "json/scalar.h"
#include "json/tree.h"

enum { FIRST_BLOCK = 64, LARGEST_BLOCK = 4096 };

/* What jansson must have read to be where the reader is, after a value. */
#define AFTER_ITEM "[\"\""
#define AFTER_MEMBER "{\"\":\"\""
#define AFTER_TEXT "\"\""

struct reader {
    joint_memory joints;
    size_t nesting;
    value first_block[FIRST_BLOCK]; /* so that a small text takes nothing from the context */
};

/* The reading of one text, or of one item of it. */
typedef struct reading {
    joint_memory *joints;
    sl_context *context;
    source_text source;
    size_t nesting, depth;
    value *spare, *spare_end;
    size_t block;
    problem *failure;
    bool explained; /* the problem is set; until then, the list or object around must set it */
} reading;

reader *reader_create(const server_limits *limits)
{
    reader *self = calloc(1, sizeof *self);
    if (!self) {
        return NULL;
    }
    self->nesting = limits->nesting;
    self->joints.patience = SIZE_MAX;
    self->joints.kept = memory_context_create(limits->request_bytes);
    self->joints.scratch = memory_context_create(limits->request_bytes);
    if (!self->joints.kept || !self->joints.scratch) {
        reader_destroy(self);
        return NULL;
    }
    return self;
}

void reader_destroy(reader *self)
{
    if (self) {
        sl_context_destroy(self->joints.kept);
        sl_context_destroy(self->joints.scratch);
        free(self);
    }
}

void reader_hurry(reader *self, bool hurried)
{
    enum { HURRIED_PATIENCE = 2000 };
    self->joints.patience = hurried ? HURRIED_PATIENCE : SIZE_MAX;
}

static const char *skip_space(const char *at)
{
    while ((unsigned char)*at <= ' ' && token_is_space(*at)) {
        at++;
    }
    return at;
}

/* Has jansson word the fault in the few tokens from `at`, as it would in the whole text. */
__attribute__((cold)) static const char *explain(reading *text, const char *before, const char *at)
{
    enum { TOKENS_SHOWN = 6 };
    if (!text->explained) {
        text->explained = true;
        tree_excerpt excerpt = {text->source.begin, at, at, before, ""};
        for (size_t i = 0; i < TOKENS_SHOWN; i++) {
            excerpt.end = token_end(token_start(excerpt.end, text->source.end), text->source.end);
        }
        problem_set(text->failure, ERROR_SYNTAX, "bad JSON");
        joint_ask_jansson(text->joints, &excerpt, text->failure);
    }
    return NULL;
}

/* jansson refused a piece of the text. Any cause but syntax is already well explained. */
static const char *piece_refused(reading *text)
{
    text->explained = text->failure->code != ERROR_SYNTAX;
    return NULL;
}

static const char *out_of_memory(reading *text)
{
    problem_from_core(text->failure, text->context);
    text->explained = true;
    return NULL;
}

static bool take_block(reading *text)
{
    text->spare = sl_context_allocate(text->context, text->block, sizeof(value));
    if (!text->spare) {
        out_of_memory(text);
        return false;
    }
    text->spare_end = text->spare + text->block;
    text->block = text->block < LARGEST_BLOCK ? 2 * text->block : LARGEST_BLOCK;
    return true;
}

static inline value *new_value(reading *text, value_key *key)
{
    if (text->spare == text->spare_end && !take_block(text)) {
        return NULL;
    }
    *text->spare = (value){.key = key};
    return text->spare++;
}

__attribute__((cold)) static const char *read_with_jansson(reading *text, const char *at,
                                                           value *scalar)
{
    tree_excerpt excerpt = {at, at, token_end(at, text->source.end), "", ""};
    const json_t *tree = joint_ask_jansson(text->joints, &excerpt, text->failure);
    if (!tree) {
        return piece_refused(text);
    }
    return plain_copy(text->context, tree, scalar) ? excerpt.end : out_of_memory(text);
}

static const char *read_list(reading *text, const char *at, joint **known, value *list);
static const char *read_object(reading *text, const char *at, joint **known, value *object);

static const char *refuse_nesting(reading *text)
{
    text->explained = true;
    tree_refuse_nesting(text->failure, text->nesting);
    return NULL;
}

/* `known` is how objects in this place have begun. Returns the value's end, or NULL. */
static inline const char *read_value(reading *text, const char *at, joint **known, value *read)
{
    at = skip_space(at);
    if (*at == '[' || *at == '{') {
        if (text->depth == text->nesting) {
            return refuse_nesting(text);
        }
        text->depth++;
        at = *at == '[' ? read_list(text, at, known, read) : read_object(text, at, known, read);
        text->depth--;
        return at;
    }
    read->kind = VALUE_NUMBER;
    const char *past = scalar_read_plain_number(at, &read->number);
    past = past ? past : scalar_read(at, text->source.end, read);
    return past ? past : read_with_jansson(text, at, read);
}

/*
 * One step through a list, from its opening bracket or from the end of an item: reads the next
 * item, or sets `*item` to NULL and passes the closing bracket.
 */
static inline const char *read_item(reading *text, const char *at, bool first, joint **known,
                                    value **item)
{
    const char *mark = skip_space(first ? at + 1 : at);
    const char *past = NULL;
    *item = NULL;
    if (*mark == ']') {
        return mark + 1;
    }
    if (first || *mark == ',') {
        *item = new_value(text, NULL);
        past = *item ? read_value(text, first ? mark : mark + 1, known, *item) : NULL;
    }
    return past ? past : explain(text, first ? "" : AFTER_ITEM, at);
}

static const char *read_list(reading *text, const char *at, joint **known, value *list)
{
    list->kind = VALUE_LIST;
    for (const value **link = &list->first;; list->count++) {
        value *item = NULL;
        at = read_item(text, at, list->count == 0, known, &item);
        *link = item;
        if (!at || !item) {
            return at;
        }
        link = &item->next;
    }
}

static inline joint *read_joint(reading *text, const char *at, bool opens, joint **known)
{
    if (*known && joint_stands_at(*known, at, text->source.end)) {
        return *known;
    }
    joint *found = joint_find(text->joints, known, at, text->source.end, opens, text->failure);
    if (!found) {
        piece_refused(text);
    }
    return found;
}

static const char *read_object(reading *text, const char *at, joint **known, value *object)
{
    object->kind = VALUE_OBJECT;
    object->first = NULL;
    for (const value **link = &object->first;; object->count++) {
        joint *step = read_joint(text, at, object->count == 0, known);
        if (step && step->closes) {
            return at + step->length;
        }
        value *member = step ? new_value(text, &step->key) : NULL;
        const char *past =
            member ? read_value(text, at + step->length, &step->inside, member) : NULL;
        if (!past) {
            return explain(text, object->count == 0 ? "" : AFTER_MEMBER, at);
        }
        *link = member;
        link = &member->next;
        known = &step->after;
        at = past;
    }
}

static reading begin_reading(reader *self, sl_context *context, source_text source,
                             problem *failure)
{
    joint_forget_if_full(&self->joints);
    return (reading){.joints = &self->joints,
                     .context = context,
                     .source = source,
                     .nesting = self->nesting,
                     .spare = self->first_block,
                     .spare_end = self->first_block + FIRST_BLOCK,
                     .block = FIRST_BLOCK,
                     .failure = failure};
}

static bool expect_end(reading *text, const char *at)
{
    return skip_space(at) == text->source.end || explain(text, AFTER_TEXT, at) != NULL;
}

const value *reader_read(reader *self, sl_context *context, source_text source, problem *failure)
{
    reading text = begin_reading(self, context, source, failure);
    value *root = new_value(&text, NULL);
    const char *past = root ? read_value(&text, source.begin, &self->joints.outermost, root) : NULL;
    if (!past) {
        explain(&text, "", source.begin);
    }
    return past && expect_end(&text, past) ? root : NULL;
}

bool reader_read_item(reader *self, sl_context *context, source_text source, list_place *place,
                      const value **item, problem *failure)
{
    reading text = begin_reading(self, context, source, failure);
    text.depth = 1;
    value *read = NULL;
    place->at = read_item(&text, place->at, place->index == 0, &self->joints.outermost, &read);
    place->index += read != NULL;
    *item = read;
    return place->at && (read || expect_end(&text, place->at));
}
