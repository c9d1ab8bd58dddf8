/*
 * Parses a request's JSON into values. Each read_ function returns the end of what it has read, or
 * NULL if it has failed.
 */
#include "json/reader.h"

#include <stdlib.h>

#include "json/binary_number.h"
#include "json/key_cache.h"
#include "json/scalar.h"
#include "json/syntax.h"

enum { FIRST_BLOCK = 64, LARGEST_BLOCK = 4096, HURRIED_CACHE_MISSES = 2000 };

struct reader {
    size_t nesting;
    size_t cache_misses_left;
    key_cache keys;
    value first_block[FIRST_BLOCK]; /* so that a small text takes nothing from the context */
};

/* The state kept while reading one text, or one item of it. */
typedef struct reading {
    reader *owner;
    sl_context *context;
    source_text source;
    size_t depth_left;
    value *spare, *spare_end;
    size_t block;
    error_info *failure;
    bool explained; /* the error is set; until then, the enclosing list or object must set it */
} reading;

reader *reader_create(const engine_limits *limits)
{
    reader *self = calloc(1, sizeof *self);
    if (self) {
        self->nesting = limits->nesting;
        reader_hurry(self, false);
    }
    return self;
}

void reader_destroy(reader *self)
{
    free(self);
}

void reader_hurry(reader *self, bool hurried)
{
    self->cache_misses_left = hurried ? HURRIED_CACHE_MISSES : SIZE_MAX;
}

static inline const char *skip_space(const char *at)
{
    while ((unsigned char)*at <= ' ' && token_is_space(*at)) {
        at++;
    }
    return at;
}

/* Sets the error, unless that has been done, for a failure in what comes next from `at`. */
__attribute__((cold)) static const char *explain(reading *text, const char *at, syntax_place place)
{
    if (text->explained) {
        return NULL;
    }
    text->explained = true;
    if (sl_context_error(text->context)->status != SL_OK) {
        error_from_core(text->failure, text->context);
    } else {
        syntax_refuse(text->source, at, place, text->failure);
    }
    return NULL;
}

static bool take_block(reading *text)
{
    value *block = sl_context_allocate(text->context, text->block, sizeof *block);
    if (!block) {
        return false;
    }
    text->spare = block;
    text->spare_end = block + text->block;
    text->block = text->block < LARGEST_BLOCK ? 2 * text->block : LARGEST_BLOCK;
    return true;
}

static inline value *new_value(reading *text)
{
    if (text->spare == text->spare_end && !take_block(text)) {
        return NULL;
    }
    *text->spare = (value){0};
    return text->spare++;
}

static inline const char *read_scalar(reading *text, const char *at, value *scalar)
{
    if (*at == BINARY_NUMBER_MARK && text->source.has_binary_numbers) {
        scalar->kind = VALUE_NUMBER;
        return binary_number_read(at, text->source.end, &scalar->number);
    }
    return scalar_read(text->context, at, text->source.end, scalar);
}

/* `parent` tells the key cache which key the value is under. */
static const char *read_list(reading *text, const char *at, uint64_t parent, value *list);
static const char *read_object(reading *text, const char *at, uint64_t parent, value *object);

static inline const char *read_value(reading *text, const char *at, uint64_t parent, value *read)
{
    at = skip_space(at);
    if (*at != '[' && *at != '{') {
        const char *past = scalar_read_short_number(at, read);
        return past ? past : read_scalar(text, at, read);
    }
    if (text->depth_left == 0) {
        text->explained = true;
        syntax_refuse_nesting(text->owner->nesting, text->failure);
        return NULL;
    }
    text->depth_left--;
    at = *at == '[' ? read_list(text, at, parent, read) : read_object(text, at, parent, read);
    text->depth_left++;
    return at;
}

/*
 * One step through a list, from its opening bracket or from the end of an item: reads the next
 * item, or sets `*item` to NULL and passes the closing bracket.
 */
static inline const char *read_item(reading *text, const char *at, bool first, uint64_t parent,
                                    value **item)
{
    const char *mark = skip_space(first ? at + 1 : at);
    const char *past = NULL;
    *item = NULL;
    if (*mark == ']') {
        return mark + 1;
    }
    if (first || *mark == ',') {
        *item = new_value(text);
        past = *item ? read_value(text, first ? mark : mark + 1, parent, *item) : NULL;
    }
    return past ? past : explain(text, at, first ? SYNTAX_AT_START : SYNTAX_AFTER_ITEM);
}

static const char *read_list(reading *text, const char *at, uint64_t parent, value *list)
{
    list->kind = VALUE_LIST;
    for (const value **link = &list->first;; list->count++) {
        value *item = NULL;
        at = read_item(text, at, list->count == 0, parent, &item);
        *link = item;
        if (!at || !item) {
            return at;
        }
        link = &item->next;
    }
}

/* Reads a key that is not cached. It goes in the free slot if it can, or else in the context. */
static const char *read_new_key(reading *text, const char *at, key_tag tag, cached_key *slot,
                                value *member)
{
    reader *owner = text->owner;
    if (owner->cache_misses_left == 0) {
        text->explained = true;
        error_set(text->failure, ERROR_TOO_EXPENSIVE, "this text has too many different keys");
        return NULL;
    }
    owner->cache_misses_left--;

    value name = {0};
    const char *past = scalar_read(text->context, at, text->source.end, &name);
    if (!past || memchr(name.text, '\0', name.count)) {
        return NULL;
    }
    bool has_escape = name.text != at + 1;
    char *copy = slot->text;
    if (name.count < KEY_TAG_BYTES && !has_escape && !key_cache_is_full(&owner->keys)) {
        owner->keys.count++;
        slot->tag = tag;
        slot->length = name.count;
        member->key = &slot->key;
    } else {
        member->key = sl_context_allocate(text->context, 1, sizeof(value_key) + name.count + 1);
        if (!member->key) {
            return NULL;
        }
        copy = (char *)(member->key + 1);
    }
    *(char *)mempcpy(copy, name.text, name.count) = '\0';
    *member->key = (value_key){.text = copy};
    return past;
}

static inline const char *read_member(reading *text, const char *at, uint64_t parent, value *member)
{
    at = skip_space(at);
    if (*at != '"') {
        return NULL;
    }
    key_tag tag = key_tag_of(at + 1, text->source.end, parent);
    cached_key *slot = key_cache_slot(&text->owner->keys, &tag);
    if (slot->key.text) {
        member->key = &slot->key;
        at += slot->length + strlen("\"\"");
    } else {
        at = read_new_key(text, at, tag, slot, member);
        if (!at) {
            return NULL;
        }
    }
    at = skip_space(at);
    return *at == ':' ? read_value(text, at + 1, tag.words[0], member) : NULL;
}

static const char *read_object(reading *text, const char *at, uint64_t parent, value *object)
{
    object->kind = VALUE_OBJECT;
    for (const value **link = &object->first;; object->count++) {
        bool first = object->count == 0;
        const char *mark = skip_space(first ? at + 1 : at);
        if (*mark == '}') {
            return mark + 1;
        }
        value *member = first || *mark == ',' ? new_value(text) : NULL;
        const char *past =
            member ? read_member(text, first ? mark : mark + 1, parent, member) : NULL;
        if (!past) {
            return explain(text, at, first ? SYNTAX_AT_START : SYNTAX_AFTER_MEMBER);
        }
        *link = member;
        link = &member->next;
        at = past;
    }
}

/* Values point into the key cache, so a full cache is emptied only between readings. */
static reading begin_reading(reader *self, sl_context *context, source_text source,
                             error_info *failure)
{
    if (key_cache_is_full(&self->keys)) {
        memset(&self->keys, 0, sizeof self->keys);
    }
    return (reading){.owner = self,
                     .context = context,
                     .source = source,
                     .depth_left = self->nesting,
                     .spare = self->first_block,
                     .spare_end = self->first_block + FIRST_BLOCK,
                     .block = FIRST_BLOCK,
                     .failure = failure};
}

static bool expect_end(reading *text, const char *at)
{
    return skip_space(at) == text->source.end || explain(text, at, SYNTAX_AFTER_ROOT) != NULL;
}

const value *reader_read(reader *self, sl_context *context, source_text source, error_info *failure)
{
    reading text = begin_reading(self, context, source, failure);
    value *root = new_value(&text);
    const char *past = root ? read_value(&text, source.begin, 0, root) : NULL;
    if (!past) {
        explain(&text, source.begin, SYNTAX_AT_START);
    }
    return past && expect_end(&text, past) ? root : NULL;
}

bool reader_read_item(reader *self, sl_context *context, source_text source, list_place *place,
                      const value **item, error_info *failure)
{
    reading text = begin_reading(self, context, source, failure);
    text.depth_left--;
    value *read = NULL;
    place->at = read_item(&text, place->at, place->index == 0, 0, &read);
    place->index += read != NULL;
    *item = read;
    return place->at && (read || expect_end(&text, place->at));
}
