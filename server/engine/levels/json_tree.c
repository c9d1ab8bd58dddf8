/* Calls jansson's parser, after charging the context for a long text. */
#include "levels/json_tree.h"

/* A parser copies a long token as it reads. The context is charged for this many copies. */
enum { TOKEN_COPIES = 4 };

json_t *tree_parse(sl_context *context, const char *text, size_t length, json_error_t *error)
{
    error->text[0] = '\0';
    if (length > TREE_SHORT_TEXT && !sl_context_allocate(context, length, TOKEN_COPIES)) {
        return NULL;
    }
    return json_loadb(text, length, JSON_DECODE_ANY | JSON_DECODE_INT_AS_REAL | JSON_ALLOW_NUL,
                      error);
}

bool tree_is_syntax_error(const json_error_t *error)
{
    return error->text[0] != '\0' && json_error_code(error) != json_error_out_of_memory;
}

bool tree_refuse_memory(const sl_context *context, error_info *failure)
{
    return sl_context_error(context)->status == SL_OK ? error_out_of_memory(failure)
                                                      : error_from_core(failure, context);
}
