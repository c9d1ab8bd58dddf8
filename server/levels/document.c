#include "levels/document.h"

#include "base/buffer.h"
#include "base/memory.h"
#include "levels/members.h"
#include "json/token.h"
#include "json/tree.h"

static bool is_bulk(level_text key, char first)
{
    static const char *const lists[] = {"data",           "objects",   "intGridCsv",
                                        "autoLayerTiles", "gridTiles", "entityInstances"};
    for (size_t i = 0; first == '[' && i < sizeof lists / sizeof *lists; i++) {
        if (members_key_is(key, lists[i])) {
            return true;
        }
    }
    return first == '"' && members_key_is(key, "image");
}

/* Copies the text, with each bulky value replaced by the offset at which it stands. */
static void leave_out_bulk(level_text text, buffer *slim)
{
    const char *end = text.text + text.length;
    const char *copied = text.text;
    const char *at = text.text;
    for (level_text key; members_next_key(&at, end, &key);) {
        if (is_bulk(key, *at)) {
            buffer_append(slim, copied, (size_t)(at - copied));
            buffer_printf(slim, "%td ", at - text.text);
            copied = at = members_value_end(at, end);
        }
    }
    buffer_append(slim, copied, (size_t)(end - copied));
}

static const json_t *parse_json(level_reader *reader, level_text text)
{
    size_t nesting = reader->limits->nesting;
    buffer slim = {0};
    leave_out_bulk(text, &slim);
    problem cause;
    problem_out_of_memory(&cause);
    const json_t *tree = slim.state == BUFFER_OK
                             ? tree_parse(reader->context, slim.data, slim.length, nesting, &cause)
                             : NULL;
    buffer_free(&slim);
    if (tree) {
        return tree;
    }
    /* Only the file's own text gives the true line and column. */
    problem exact;
    if (cause.code == ERROR_SYNTAX &&
        !tree_parse(reader->context, text.text, text.length, nesting, &exact) &&
        exact.code == ERROR_SYNTAX) {
        cause = exact;
    }
    reader_fail_with(reader, &cause);
    return NULL;
}

bool document_parse(level_reader *reader, level_text text, const char *path, document *parsed)
{
    *parsed = (document){.text = text, .path = path};
    char first = *token_start(text.text, text.text + text.length);
    if (first == '<') {
        parsed->root.xml = xml_parse(reader, text);
    } else if (first == '{') {
        parsed->root.json = parse_json(reader, text);
    } else {
        reader_fail(reader, ERROR_SYNTAX, "this is neither XML nor a JSON object");
    }
    return !reader->failed;
}

level_text document_bulk(level_reader *reader, const document *source, node parent,
                         const char *name)
{
    double offset = json_number_value(node_child(parent, name).json);
    if (offset < 1 || offset >= (double)source->text.length ||
        source->text.text[(size_t)offset] != '[') {
        return (level_text){"", 0};
    }
    const char *list = source->text.text + (size_t)offset;
    const char *end = members_value_end(list, source->text.text + source->text.length);
    reader_spend(reader, (uint64_t)(end - list) / 2);
    return (level_text){list, (size_t)(end - list)};
}

/* Each item is parsed as a list of its own with the mark after it, so jansson judges every byte. */
static void visit_json(level_reader *reader, sl_context *scratch, tree_excerpt list,
                       item_visitor *visit, void *state)
{
    for (const char *at = list.begin + 1; at < list.end && reader_spend(reader, 1);) {
        at = token_start(at, list.end);
        const char *mark = *at == ']' ? at : token_start(members_value_end(at, list.end), list.end);
        tree_excerpt piece = {list.text, at, token_end(mark, list.end), "[",
                              *mark == ',' ? "0]" : ""};
        problem cause;
        sl_context_reset(scratch);
        const json_t *items = tree_parse_excerpt(scratch, &piece, &cause);
        if (!items) {
            reader_fail_with(reader, &cause);
        } else if (json_array_size(items) > 0) {
            visit(state, (node){.json = json_array_get(items, 0)});
        }
        at = piece.end;
    }
}

bool document_visit(level_reader *reader, const document *source, node parent, const char *name,
                    const char *element_name, item_visitor *visit, void *state)
{
    level_text list = document_bulk(reader, source, parent, name);
    if (list.length == 0) {
        node_cursor children = node_items(parent, name, element_name);
        for (node child; reader_spend(reader, 1) && node_next(&children, &child);) {
            visit(state, child);
        }
        return !reader->failed;
    }
    sl_context *scratch = memory_context_create(reader->limits->request_bytes);
    if (!scratch) {
        return reader_run_out_of_memory(reader);
    }
    tree_excerpt whole = {
        .text = source->text.text, .begin = list.text, .end = list.text + list.length};
    visit_json(reader, scratch, whole, visit, state);
    sl_context_destroy(scratch);
    return !reader->failed;
}

/* Returns where the number ends, or NULL. Plain digits are the rule, and take the short way. */
static const char *read_whole(const char *at, const char *end, uint32_t *number)
{
    const char *after = at;
    uint64_t digits = 0;
    for (; after < end && *after >= '0' && *after <= '9' && digits <= UINT32_MAX; after++) {
        digits = 10 * digits + (uint64_t)(*after - '0');
    }
    double value = (double)digits;
    if (after < end && (*after == '.' || *after == 'e' || *after == 'E')) {
        after = number_parse(at, end, &value);
    }
    if (!after || after == at || value > UINT32_MAX || (double)(uint32_t)value != value) {
        return NULL;
    }
    *number = (uint32_t)value;
    return after;
}

bool document_read_numbers(level_reader *reader, level_text text, uint32_t *numbers, size_t count)
{
    bool bracketed = text.length >= 2 && text.text[0] == '[' && text.text[text.length - 1] == ']';
    const char *end = text.text + text.length - bracketed;
    const char *at = token_start(text.text + bracketed, end);
    size_t found = 0;
    for (; at < end; found++) {
        uint32_t surplus = 0;
        at = read_whole(at, end, found < count ? &numbers[found] : &surplus);
        at = at ? token_start(at, end) : NULL;
        if (!at || (at < end && *at != ',')) {
            return reader_fail(reader, ERROR_INVALID,
                               "cell %zu must be a whole number from 0 to %u, then a comma", found,
                               UINT32_MAX);
        }
        at = token_start(at + (at < end), end);
    }
    return document_check_count(reader, found, count);
}

bool document_check_count(level_reader *reader, size_t found, size_t expected)
{
    return found == expected ||
           reader_fail(reader, ERROR_INVALID,
                       "there are %zu cells, but the width and height make %zu", found, expected);
}
