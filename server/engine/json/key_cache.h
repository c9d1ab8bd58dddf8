/*
 * The keys that a reader has met. Programs send the same few keys again and again, and each cached
 * key remembers the field that it names, so the decoder seldom searches a table of fields.
 */
#ifndef ENGINE_JSON_KEY_CACHE_H
#define ENGINE_JSON_KEY_CACHE_H

#include <string.h>

#include "json/value.h"

enum {
    KEY_CACHE_BITS = 9,
    KEY_CACHE_SLOTS = 1 << KEY_CACHE_BITS,
    KEY_TAG_BYTES = 16, /* a key is cached only if it fits, with its closing quote */
};

/*
 * What a key is looked up by. A key may name different fields in different objects, so the key of
 * the object that holds it is part of the tag.
 */
typedef struct key_tag {
    uint64_t words[2]; /* the key and its closing quote, padded with zeros */
    uint64_t parent;   /* the first word of the object's key */
} key_tag;

typedef struct cached_key {
    key_tag tag;
    value_key key; /* its text is NULL in a free slot */
    size_t length;
    char text[KEY_TAG_BYTES];
} cached_key;

/* A zeroed cache is empty. */
typedef struct key_cache {
    cached_key slots[KEY_CACHE_SLOTS];
    size_t count;
} key_cache;

/* The top bit of the word's first quote is the lowest bit set; with no quote, the result is 0. */
static inline uint64_t key_find_quote(uint64_t word)
{
    const uint64_t ones = 0x0101010101010101;
    uint64_t difference = word ^ (ones * '"');
    return (difference - ones) & ~difference & (ones << 7);
}

/*
 * The tag of the key whose text starts at `at`, in an object whose own key starts with the
 * word `parent`. The text need not be a valid key, since only valid keys are in the cache to be
 * found.
 */
static inline key_tag key_tag_of(const char *at, const char *end, uint64_t parent)
{
    char padded[KEY_TAG_BYTES];
    if (end - at < KEY_TAG_BYTES) {
        at = memcpy(memset(padded, 0, sizeof padded), at, (size_t)(end - at));
    }
    key_tag tag = {0};
    memcpy(&tag.words[0], at, sizeof *tag.words);
    uint64_t quote = key_find_quote(tag.words[0]);
    if (quote) {
        tag.words[0] &= quote ^ (quote - 1);
    } else {
        memcpy(&tag.words[1], at + sizeof *tag.words, sizeof *tag.words);
        quote = key_find_quote(tag.words[1]);
        tag.words[1] &= quote ^ (quote - 1);
    }
    tag.parent = parent;
    return tag;
}

/* The slot that holds the key, or else the free slot where it would go. */
static inline cached_key *key_cache_slot(key_cache *cache, const key_tag *tag)
{
    /* Fibonacci hashing: the top bits of the product depend on every bit of the input. */
    uint64_t hash = (tag->words[0] + tag->words[1] + 2 * tag->parent) * 0x9E3779B97F4A7C15;
    for (size_t i = (size_t)(hash >> (64 - KEY_CACHE_BITS));; i = (i + 1) % KEY_CACHE_SLOTS) {
        cached_key *slot = &cache->slots[i];
        if ((slot->tag.parent == tag->parent && slot->tag.words[0] == tag->words[0] &&
             slot->tag.words[1] == tag->words[1]) ||
            !slot->key.text) {
            return slot;
        }
    }
}

/* Half of the slots stay free, so that a search soon ends. */
static inline bool key_cache_is_full(const key_cache *cache)
{
    return cache->count == KEY_CACHE_SLOTS / 2;
}

#endif
