#include "json/joint.h"

#include "json/token.h"

enum {
    MOST_ALTERNATIVES = 32,
    BYTES_REMEMBERED = 256 * 1024,
    MOST_TOKENS = 3, /* a brace or a comma, a key and a colon */
};

/* Unlinks and returns the joint that stands at `at`, dropping any too far down to be worth trying.
 */
static joint *take_match(joint **known, const char *at, const char *end)
{
    joint **link = known;
    for (size_t tried = 0; *link && tried < MOST_ALTERNATIVES; tried++) {
        joint *candidate = *link;
        if (joint_stands_at(candidate, at, end)) {
            *link = candidate->alternative;
            return candidate;
        }
        link = &candidate->alternative;
    }
    *link = NULL;
    return NULL;
}

/* Just past the colon or the closing brace; NULL if there is neither. */
static const char *joint_end(const char *at, const char *end)
{
    for (size_t i = 0; i < MOST_TOKENS; i++) {
        at = token_start(at, end);
        if (at < end && (*at == ':' || *at == '}')) {
            return at + 1;
        }
        at = token_end(at, end);
    }
    return NULL;
}

const json_t *joint_ask_jansson(joint_memory *memory, const tree_excerpt *excerpt, problem *failure)
{
    if (memory->patience == 0) {
        problem_set(failure, ERROR_TOO_EXPENSIVE, "this text is too irregular to read quickly");
        return NULL;
    }
    memory->patience--;
    sl_context_reset(memory->scratch);
    return tree_parse_excerpt(memory->scratch, excerpt, failure);
}

/* The key whose value is true, or "" if there is none. */
static const char *marked_key(const json_t *object)
{
    const char *key = NULL;
    json_t *member = NULL;
    json_object_foreach((json_t *)object, key, member)
    {
        if (json_is_true(member)) {
            return key;
        }
    }
    return "";
}

static joint *learn(joint_memory *memory, const char *at, const char *end, bool opens,
                    problem *failure)
{
    end = joint_end(at, end);
    if (!end) {
        problem_set(failure, ERROR_SYNTAX, "not a joint");
        return NULL;
    }
    bool closes = end[-1] == '}';
    tree_excerpt excerpt = {at, at, end, opens ? "" : "{\"\":\"\"", closes ? "" : "true}"};
    const json_t *object = joint_ask_jansson(memory, &excerpt, failure);
    if (!object) {
        return NULL;
    }

    const char *key = marked_key(object);
    size_t length = (size_t)(end - at);
    size_t size = sizeof(joint) + length + strlen(key) + 1;
    joint *learned = sl_context_allocate(memory->kept, size, 1);
    if (!learned) {
        problem_from_core(failure, memory->kept);
        return NULL;
    }
    memory->bytes += size;
    char *bytes = (char *)(learned + 1);
    stpcpy(mempcpy(bytes, at, length), key);
    *learned =
        (joint){.bytes = bytes, .length = length, .closes = closes, .key.text = bytes + length};
    return learned;
}

joint *joint_find(joint_memory *memory, joint **known, const char *at, const char *end, bool opens,
                  problem *failure)
{
    joint *found = take_match(known, at, end);
    if (!found) {
        found = learn(memory, at, end, opens, failure);
    }
    if (found) {
        found->alternative = *known;
        *known = found;
    }
    return found;
}

void joint_forget_if_full(joint_memory *memory)
{
    if (memory->bytes > BYTES_REMEMBERED) {
        sl_context_reset(memory->kept);
        memory->bytes = 0;
        memory->outermost = NULL;
    }
}
