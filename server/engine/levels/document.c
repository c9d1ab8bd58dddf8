/* Chooses the parser for a file, and reads the lists that the JSON parser left unread. */
#include "levels/document.h"

#include "levels/json_file.h"
#include "json/token.h"

bool document_parse(level_reader *reader, level_text text, const char *path, document *parsed)
{
    *parsed = (document){.text = text, .path = path};
    char first = *token_start(text.text, text.text + text.length);
    if (first == '<') {
        parsed->root.xml = xml_parse(reader, text);
    } else if (first == '{' || first == '[') {
        parsed->root.json = json_file_parse(reader, text);
    } else {
        reader_fail(reader, ERROR_SYNTAX, "this is neither XML nor JSON");
    }
    return !reader->failed;
}

level_text document_unread_list(level_reader *reader, node parent, const char *name)
{
    node list = node_child(parent, name);
    if (!node_is_list(list) || !list.json->text) {
        return (level_text){"", 0};
    }
    reader_spend(reader, list.json->unread_length / 2);
    return (level_text){list.json->text, list.json->unread_length};
}

bool document_visit(level_reader *reader, const document *source, node parent, const char *name,
                    const char *element_name, item_visitor *visit, void *state)
{
    level_text list = document_unread_list(reader, parent, name);
    if (list.length > 0) {
        return json_file_visit(reader, source->text, list, visit, state);
    }
    /* Some JSON writers spell an empty list as {}. */
    const level_value *other = parent.json ? node_child(parent, name).json : NULL;
    if (other && other->kind != VALUE_LIST && !(other->kind == VALUE_OBJECT && other->count == 0)) {
        return reader_fail(reader, ERROR_INVALID, "%s must be a list", name);
    }
    node_cursor children = node_items(parent, name, element_name);
    for (node child; reader_spend(reader, 1) && node_next(&children, &child);) {
        visit(state, child);
    }
    return !reader->failed;
}

/* Nearly every number is digits alone, which need no floating-point parser. */
const char *document_read_whole(const char *at, const char *end, uint32_t *number)
{
    const char *after = at;
    uint64_t digits = 0;
    for (; after < end && *after >= '0' && *after <= '9' && digits <= UINT32_MAX; after++) {
        digits = 10 * digits + (uint64_t)(*after - '0');
    }
    double value = (double)digits;
    if (after < end && (*after == '.' || *after == 'e' || *after == 'E')) {
        after = number_parse(at, end, &value);
        after = after && !number_rounds_to_whole(at, after, value) ? after : NULL;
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
        at = document_read_whole(at, end, found < count ? &numbers[found] : &surplus);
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
