/*
 * Splits a JSON file into pieces for jansson. Each parse_ function that returns a pointer gives the
 * end of what it parsed, or NULL on failure.
 */
#include "levels/json_file.h"

#include "base/memory.h"
#include "levels/json_tree.h"
#include "json/syntax.h"
#include "json/token.h"

/* The request's nesting limit does not apply inside unread lists; this one protects the stack. */
enum { MAX_ITEM_NESTING = 1024, FIRST_CAPACITY = 8 };

typedef struct parser {
    sl_context *context;
    source_text source;
    size_t nesting, depth;
    bool defers_lists;
    error_info failure; /* has the code ERROR_NONE until a failure is explained */
} parser;

static bool is_deferred_key(const char *key, size_t length)
{
    static const char *const keys[] = {"data",           "objects",   "intGridCsv",
                                       "autoLayerTiles", "gridTiles", "entityInstances"};
    for (size_t i = 0; i < sizeof keys / sizeof *keys; i++) {
        if (strlen(keys[i]) == length && memcmp(keys[i], key, length) == 0) {
            return true;
        }
    }
    return false;
}

/* Whether a number is whole only after rounding, which jansson's tree would not show. */
static bool is_rounded_number(const char *at, const char *end)
{
    double number = 0;
    if (*at != '-' && (*at < '0' || *at > '9')) {
        return false;
    }
    return !number_parse(at, end, &number) || number_rounds_to_whole(at, end, number);
}

/*
 * Returns the end of the list or object at `at` if jansson can parse it as one piece. Returns NULL
 * if the value is too long or too deep, or holds a list to leave unread or a number whose spelling
 * must be kept.
 */
static const char *find_piece_end(const parser *in, const char *at)
{
    const char *end = in->source.end - at > TREE_SHORT_TEXT ? at + TREE_SHORT_TEXT : in->source.end;
    level_text last_string = {"", 0};
    for (size_t depth = in->depth; at < end;) {
        const char *past = token_end(at, end);
        if (*at == '"' && past - at >= 2) {
            last_string = (level_text){at + 1, (size_t)(past - at) - 2};
        } else if (*at == '[' || *at == '{') {
            /* A key with an escape in it might spell a deferred key. */
            bool is_deferred =
                *at == '[' && (is_deferred_key(last_string.text, last_string.length) ||
                               memchr(last_string.text, '\\', last_string.length));
            if (++depth > in->nesting || (is_deferred && in->defers_lists)) {
                return NULL;
            }
        } else if (*at == ']' || *at == '}') {
            if (--depth == in->depth) {
                return past;
            }
        } else if (is_rounded_number(at, past)) {
            return NULL;
        }
        at = token_start(past, end);
    }
    return NULL;
}

static bool is_explained(const parser *in)
{
    return in->failure.code != ERROR_NONE;
}

static const char *run_out_of_memory(parser *in)
{
    tree_refuse_memory(in->context, &in->failure);
    return NULL;
}

static const char *explain(parser *in, const char *at, syntax_place place)
{
    if (!is_explained(in)) {
        syntax_refuse(in->source, at, place, &in->failure);
    }
    return NULL;
}

/* A syntax error is left for the enclosing list or object to explain. */
static const char *parse_piece(parser *in, const char *at, const char *end, level_value *parsed)
{
    if (memchr(at, '\0', (size_t)(end - at))) {
        return NULL;
    }
    json_error_t error;
    json_t *tree = tree_parse(in->context, at, (size_t)(end - at), &error);
    if (!tree) {
        return tree_is_syntax_error(&error) ? NULL : run_out_of_memory(in);
    }
    bool copied = level_value_copy(in->context, tree, parsed);
    json_decref(tree);
    return copied ? end : run_out_of_memory(in);
}

static const char *parse_scalar(parser *in, const char *at, level_value *parsed)
{
    const char *end = parse_piece(in, at, token_end(at, in->source.end), parsed);
    if (end && parsed->kind == VALUE_NUMBER && number_rounds_to_whole(at, end, parsed->number)) {
        parsed->text = level_value_copy_text(in->context, at, (size_t)(end - at));
        return parsed->text ? end : run_out_of_memory(in);
    }
    return end;
}

static const char *parse_children(parser *in, const char *at, level_value *parent);

static const char *parse_value(parser *in, const char *at, level_value *parsed)
{
    at = token_start(at, in->source.end);
    if (*at != '[' && *at != '{') {
        return parse_scalar(in, at, parsed);
    }
    const char *end = find_piece_end(in, at);
    if (end && parse_piece(in, at, end, parsed)) {
        return end;
    }
    if (is_explained(in)) {
        return NULL;
    }
    if (in->depth == in->nesting) {
        syntax_refuse_nesting(in->nesting, &in->failure);
        return NULL;
    }
    in->depth++;
    end = parse_children(in, at, parsed);
    in->depth--;
    return end;
}

/* No reader needs a picture, so an "image" string that is long or malformed counts as absent. */
static const char *parse_image(parser *in, const char *at, level_value *member)
{
    const char *end = token_end(at, in->source.end);
    if (end - at <= TREE_SHORT_TEXT) {
        parse_piece(in, at, end, member);
    }
    return is_explained(in) ? NULL : end;
}

static const char *parse_member(parser *in, const char *at, level_value *member)
{
    const char *end = in->source.end;
    level_value key = {0};
    const char *quote = token_start(at, end);
    at = *quote == '"' ? parse_scalar(in, quote, &key) : NULL;
    if (!at || key.count != strlen(key.text) || *token_start(at, end) != ':') {
        return NULL;
    }
    member->key = key.text;
    at = token_start(token_start(at, end) + 1, end);
    if (in->defers_lists && *at == '[' && is_deferred_key(key.text, key.count)) {
        member->kind = VALUE_LIST;
        member->text = at;
        member->unread_length = (size_t)(token_value_end(at, end) - at);
        return at + member->unread_length;
    }
    if (in->defers_lists && *at == '"' && strcmp(key.text, "image") == 0) {
        return parse_image(in, at, member);
    }
    return parse_value(in, at, member);
}

static level_value *add_child(parser *in, level_value *parent, size_t *capacity)
{
    if (parent->count == *capacity) {
        *capacity = *capacity ? 2 * *capacity : FIRST_CAPACITY;
        level_value *items = sl_context_allocate(in->context, *capacity, sizeof *items);
        if (!items) {
            run_out_of_memory(in);
            return NULL;
        }
        parent->items =
            parent->count ? memcpy(items, parent->items, parent->count * sizeof *items) : items;
    }
    parent->items[parent->count] = (level_value){0};
    return &parent->items[parent->count++];
}

/* Steps through a list or an object that cannot be parsed as one piece. */
static const char *parse_children(parser *in, const char *at, level_value *parent)
{
    bool is_list = *at == '[';
    syntax_place after_child = is_list ? SYNTAX_AFTER_ITEM : SYNTAX_AFTER_MEMBER;
    parent->kind = is_list ? VALUE_LIST : VALUE_OBJECT;
    for (size_t capacity = 0;;) {
        bool first = parent->count == 0;
        const char *mark = token_start(at + first, in->source.end);
        if (*mark == (is_list ? ']' : '}')) {
            level_value_index(parent);
            return mark + 1;
        }
        level_value *child = first || *mark == ',' ? add_child(in, parent, &capacity) : NULL;
        const char *past =
            child ? (is_list ? parse_value : parse_member)(in, mark + !first, child) : NULL;
        if (!past) {
            return explain(in, at, first ? SYNTAX_AT_START : after_child);
        }
        at = past;
    }
}

static bool parse_root(parser *in, level_value *root)
{
    *root = (level_value){0};
    const char *past = parse_value(in, in->source.begin, root);
    if (!past) {
        explain(in, in->source.begin, SYNTAX_AT_START);
    } else if (token_start(past, in->source.end) != in->source.end) {
        explain(in, past, SYNTAX_AFTER_ROOT);
    }
    return !is_explained(in);
}

const level_value *json_file_parse(level_reader *reader, level_text file)
{
    parser thorough = {.context = reader->context,
                       .source = {.begin = file.text, .end = file.text + file.length},
                       .nesting = reader->limits->nesting};
    parser quick = thorough;
    quick.defers_lists = true;
    level_value *root = reader_allocate(reader, 1, sizeof *root);
    if (!root || parse_root(&quick, root)) {
        return root;
    }
    /* The error that was met may be the result of an earlier one inside a skipped list. */
    bool found_first = quick.failure.code == ERROR_SYNTAX && !parse_root(&thorough, root) &&
                       thorough.failure.code == ERROR_SYNTAX;
    reader_fail_with(reader, found_first ? &thorough.failure : &quick.failure);
    return NULL;
}

/* A comma after the last item is tolerated, as it is after the last cell of a layer. */
static void visit_items(level_reader *reader, parser *in, level_text list, item_visitor *visit,
                        void *state)
{
    const char *end = in->source.end;
    const char *before = list.text;
    for (const char *at = before + 1; reader_spend(reader, 1) && *token_start(at, end) != ']';) {
        sl_context_reset(in->context);
        level_value item = {0};
        const char *past = parse_value(in, at, &item);
        const char *mark = past ? token_start(past, end) : NULL;
        if (!past) {
            explain(in, before, before == list.text ? SYNTAX_AT_START : SYNTAX_AFTER_ITEM);
            return;
        }
        if (*mark != ',' && *mark != ']') {
            explain(in, past, SYNTAX_AFTER_ITEM);
            return;
        }
        visit(state, (node){.json = &item});
        before = past;
        at = mark + (*mark == ',');
    }
}

bool json_file_visit(level_reader *reader, level_text file, level_text list, item_visitor *visit,
                     void *state)
{
    parser in = {.context = memory_context_create(memory_budget_of(reader->context),
                                                  reader->limits->request_bytes),
                 .source = {.begin = file.text, .end = file.text + file.length},
                 .nesting = MAX_ITEM_NESTING};
    if (!in.context) {
        return reader_run_out_of_memory(reader);
    }
    visit_items(reader, &in, list, visit, state);
    sl_context_destroy(in.context);
    return is_explained(&in) ? reader_fail_with(reader, &in.failure) : !reader->failed;
}
