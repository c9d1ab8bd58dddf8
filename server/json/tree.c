#include "json/tree.h"

#include <limits.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "json/token.h"

/* The most that jansson allocates for each token, with every table that it outgrows on the way. */
enum {
    BYTES_PER_OBJECT = 240,
    BYTES_PER_ARRAY = 144,
    BYTES_PER_MEMBER = 112,
    BYTES_PER_STRING = 80,
    BYTES_PER_WORD = 56,
    BYTES_PER_PARSE = 256,
    ALIGNMENT = 8,
    DEEPEST_NESTING = 2000, /* jansson gives up at 2,048 */
};

/* While this thread parses: the memory set aside for it. */
static _Thread_local struct room {
    char *next, *end;
} room;

static void *allocate(size_t size)
{
    size_t rounded = (size + ALIGNMENT - 1) & ~(size_t)(ALIGNMENT - 1);
    if (!room.next || rounded > (size_t)(room.end - room.next)) {
        return malloc(size);
    }
    room.next += rounded;
    return room.next - rounded;
}

static void deallocate(void *memory)
{
    if (!room.next) {
        free(memory);
    }
}

static void set_up_jansson(void)
{
    json_set_alloc_funcs(allocate, deallocate);
    json_object_seed(0);
}

void tree_prepare(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, set_up_jansson);
}

typedef enum obstacle { NO_OBSTACLE, NUL_BYTE, TOO_DEEP } obstacle;

/* What can be told of a text before it is parsed. */
typedef struct survey {
    size_t length; /* up to the obstacle */
    obstacle obstacle;
    size_t bytes; /* the most that parsing can allocate */
} survey;

static size_t bytes_for_token(char first, size_t length)
{
    switch (first) {
    case '{':
        return BYTES_PER_OBJECT;
    case '[':
        return BYTES_PER_ARRAY;
    case ':':
        return BYTES_PER_MEMBER;
    case '"':
        return BYTES_PER_STRING + 2 * length; /* a key is copied twice */
    case ',':
    case ']':
    case '}':
        return 0;
    default:
        return BYTES_PER_WORD;
    }
}

/* jansson drops a NUL that follows a number, so it is never shown one. */
static survey survey_text(const char *text, size_t length, size_t nesting)
{
    const char *nul = memchr(text, '\0', length);
    const char *end = nul ? nul : text + length;
    survey found = {.obstacle = nul ? NUL_BYTE : NO_OBSTACLE, .bytes = BYTES_PER_PARSE};
    size_t depth = 0;
    size_t longest = 0;
    for (const char *at = token_start(text, end); at < end;) {
        size_t token_length = (size_t)(token_end(at, end) - at);
        found.bytes += bytes_for_token(*at, token_length);
        longest = token_length > longest ? token_length : longest;
        if ((*at == '[' || *at == '{') && ++depth > nesting) {
            found.obstacle = TOO_DEEP;
            end = at + 1;
        } else if ((*at == ']' || *at == '}') && depth > 0) {
            depth--;
        }
        at = token_start(at + token_length, end);
    }
    found.bytes += 4 * longest; /* the lexer's buffer doubles until the token fits */
    found.length = (size_t)(end - text);
    return found;
}

static const char *advice_for(const char *complaint)
{
    if (strstr(complaint, "near 'NaN'") || strstr(complaint, "near 'Infinity'")) {
        return "; JSON has no NaN or Infinity, so send null or leave the field out";
    }
    if (strstr(complaint, "near '''")) {
        return "; JSON's strings take double quotes";
    }
    if (strstr(complaint, "near '/'")) {
        return "; JSON has no comments";
    }
    if (strstr(complaint, "unable to decode byte") || strstr(complaint, "NUL byte")) {
        return "; send JSON as UTF-8, not UTF-16, a code page or compressed";
    }
    return "";
}

/* Blames the character before `read_to`. */
static void refuse_syntax(problem *failure, const char *text, const char *read_to,
                          const char *complaint)
{
    size_t line = 1;
    size_t column = 0;
    for (const char *at = text; at < read_to; at++) {
        if (*at == '\n' && at + 1 < read_to) {
            line++;
            column = 0;
        } else if (((unsigned char)*at & 0xC0) != 0x80) {
            column++;
        }
    }
    column = column > 0 ? column : 1;
    problem_set(failure, ERROR_SYNTAX, "bad JSON at line %zu, column %zu: %s%s", line, column,
                complaint, advice_for(complaint));
    failure->line = line;
    failure->column = column;
}

bool tree_refuse_nesting(problem *failure, size_t nesting)
{
    return problem_set(failure, ERROR_TOO_LARGE,
                       "lists and objects are nested deeper than the limit of %zu", nesting);
}

/* Where the byte at `offset` of the joined excerpt stands in its text. */
static const char *place_in_text(const tree_excerpt *excerpt, size_t offset)
{
    size_t before = strlen(excerpt->before);
    size_t inside = offset > before ? offset - before : 0;
    return inside < (size_t)(excerpt->end - excerpt->begin) ? excerpt->begin + inside
                                                            : excerpt->end;
}

static const json_t *parse(sl_context *context, const char *joined, size_t length, size_t nesting,
                           const tree_excerpt *excerpt, problem *failure)
{
    if (length > INT_MAX) {
        problem_set(failure, ERROR_TOO_LARGE, "a JSON text must be shorter than 2 GiB");
        return NULL;
    }
    survey found = survey_text(joined, length, nesting);
    char *memory = sl_context_allocate(context, found.bytes, 1);
    if (!memory) {
        problem_from_core(failure, context);
        return NULL;
    }

    tree_prepare();
    json_error_t error;
    room = (struct room){memory, memory + found.bytes};
    const json_t *tree = json_loadb(
        joined, found.length, JSON_DECODE_ANY | JSON_DECODE_INT_AS_REAL | JSON_ALLOW_NUL, &error);
    room = (struct room){0};

    bool sound_so_far = tree || json_error_code(&error) == json_error_premature_end_of_input;
    if (found.obstacle == TOO_DEEP && sound_so_far) {
        tree_refuse_nesting(failure, nesting);
    } else if (found.obstacle == NUL_BYTE && sound_so_far) {
        refuse_syntax(failure, excerpt->text, place_in_text(excerpt, found.length + 1),
                      "a NUL byte");
    } else if (!tree) {
        refuse_syntax(failure, excerpt->text, place_in_text(excerpt, (size_t)error.position),
                      error.text);
    } else {
        return tree;
    }
    return NULL;
}

const json_t *tree_parse(sl_context *context, const char *text, size_t length, size_t nesting,
                         problem *failure)
{
    const char *end = text + length;
    const char *begin = token_skip_byte_order_mark(text, end);
    tree_excerpt whole = {begin, begin, end, "", ""};
    return parse(context, begin, (size_t)(end - begin),
                 nesting < DEEPEST_NESTING ? nesting : DEEPEST_NESTING, &whole, failure);
}

const json_t *tree_parse_excerpt(sl_context *context, const tree_excerpt *excerpt, problem *failure)
{
    size_t inside = (size_t)(excerpt->end - excerpt->begin);
    size_t length = strlen(excerpt->before) + inside + strlen(excerpt->after);
    char *joined = sl_context_allocate(context, length + 1, 1);
    if (!joined) {
        problem_from_core(failure, context);
        return NULL;
    }
    stpcpy(mempcpy(stpcpy(joined, excerpt->before), excerpt->begin, inside), excerpt->after);
    return parse(context, joined, length, DEEPEST_NESTING, excerpt, failure);
}
