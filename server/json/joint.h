/*
 * A joint is the text between two values of an object, such as `, "fov":`, or at either end of it.
 * Programs send the same joints in the same order, request after request. So jansson interprets
 * each one once, and it is then remembered with those that have followed it; from then on, reading
 * an object is comparing bytes. Not for use by two threads at once.
 */
#ifndef SERVER_JSON_JOINT_H
#define SERVER_JSON_JOINT_H

#include <string.h>

#include "json/tree.h"
#include "json/value.h"

typedef struct joint joint;
struct joint {
    const char *bytes;
    size_t length;
    bool closes;        /* it ends the object, and has no key */
    value_key key;      /* of the value that follows */
    joint *inside;      /* first joints of the objects that have stood in that value */
    joint *after;       /* the joints that have followed that value */
    joint *alternative; /* another that has stood in this place, less lately */
};

typedef struct joint_memory {
    sl_context *kept;
    sl_context *scratch;
    size_t bytes;
    joint *outermost;
    size_t patience; /* how many more times jansson may be asked */
} joint_memory;

/* Has jansson parse an excerpt. The tree lasts until the next time. NULL sets the problem. */
const json_t *joint_ask_jansson(joint_memory *memory, const tree_excerpt *excerpt,
                                problem *failure);

static inline bool joint_stands_at(const joint *known, const char *at, const char *end)
{
    /* Most joints are a key of a few letters: two words, one from each end, compare them whole. */
    const size_t word = sizeof(uint64_t);
    if (known->length > (size_t)(end - at)) {
        return false;
    }
    if (known->length >= word && known->length <= 2 * word) {
        size_t tail = known->length - word;
        return memcmp(known->bytes, at, word) == 0 &&
               memcmp(known->bytes + tail, at + tail, word) == 0;
    }
    return known->length == 1 ? *known->bytes == *at : memcmp(known->bytes, at, known->length) == 0;
}

/*
 * The joint at `at`, from among `*known` or newly learned; it becomes the first of `*known`.
 * `opens` says that `at` is an object's opening brace. NULL if no sound joint stands there, which
 * is a syntax problem that says nothing of use, or if memory ran out.
 */
joint *joint_find(joint_memory *memory, joint **known, const char *at, const char *end, bool opens,
                  problem *failure);

/* Forgets all joints if they have grown many. No value read before may be used afterwards. */
void joint_forget_if_full(joint_memory *memory);

#endif
