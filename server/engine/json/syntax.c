/* Has jansson word a syntax error, then adds the line, the column and advice. */
#include "json/syntax.h"

#include <string.h>

#include "json/token.h"
#include "json/tree.h"

/* Enough for a comma, a key, a colon and a value, and two more to keep jansson from the end. */
enum { TOKENS_SHOWN = 6 };

/* For each place, the shortest text that brings jansson's parser to that place. */
static const char *const lead_ins[] = {
    [SYNTAX_AT_START] = "",
    [SYNTAX_AFTER_ITEM] = "[\"\"",
    [SYNTAX_AFTER_MEMBER] = "{\"\":\"\"",
    [SYNTAX_AFTER_ROOT] = "\"\"",
};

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

bool syntax_refuse_with(source_text source, const char *read_to, const char *complaint,
                        error_info *failure)
{
    size_t line = 1;
    size_t column = 0;
    for (const char *at = source.begin; at < read_to; at++) {
        if (*at == '\n' && at + 1 < read_to) {
            line++;
            column = 0;
        } else if (((unsigned char)*at & 0xC0) != 0x80) {
            column++;
        }
    }
    column = column > 0 ? column : 1;
    error_set(failure, ERROR_SYNTAX, "bad JSON at line %zu, column %zu: %s%s", line, column,
              complaint, advice_for(complaint));
    failure->line = line;
    failure->column = column;
    return false;
}

bool syntax_refuse(sl_context *context, source_text source, const char *at, syntax_place place,
                   error_info *failure)
{
    const char *end = at;
    for (size_t i = 0; i < TOKENS_SHOWN; i++) {
        end = token_end(token_start(end, source.end), source.end);
    }
    const char *nul = memchr(at, '\0', (size_t)(end - at));
    size_t shown = (size_t)((nul ? nul : end) - at);
    size_t lead_in = strlen(lead_ins[place]);
    char *excerpt = sl_context_allocate(context, lead_in + shown + 1, 1);
    if (!excerpt) {
        return error_from_core(failure, context);
    }
    memcpy(mempcpy(excerpt, lead_ins[place], lead_in), at, shown);

    json_error_t error;
    json_t *tree = tree_parse(context, excerpt, lead_in + shown, &error);
    bool parsed = tree != NULL;
    json_decref(tree);
    if (!parsed && !tree_is_syntax_error(&error)) {
        return tree_refuse_memory(context, failure);
    }
    if (nul && (parsed || json_error_code(&error) == json_error_premature_end_of_input)) {
        return syntax_refuse_with(source, nul + 1, "a NUL byte", failure);
    }
    size_t read = (size_t)error.position > lead_in ? (size_t)error.position - lead_in : 0;
    return syntax_refuse_with(source, at + read, error.text, failure);
}

bool syntax_refuse_nesting(size_t limit, error_info *failure)
{
    return error_set(failure, ERROR_TOO_LARGE,
                     "lists and objects are nested deeper than the limit of %zu", limit);
}
