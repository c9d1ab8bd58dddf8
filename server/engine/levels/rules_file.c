/* Parses a ".rules" file, which holds the options for the level of the same name. */
#include "levels/encoding.h"
#include "levels/level.h"
#include "levels/lines.h"

static level_text without_quotes(level_text text)
{
    bool quoted = text.length >= 2 && (text.text[0] == '"' || text.text[0] == '\'') &&
                  text.text[text.length - 1] == text.text[0];
    return quoted ? (level_text){text.text + 1, text.length - 2} : text;
}

/* Reads lines such as "solid = layer:Walls". The import command's flags are accepted too. */
static bool parse_options(level_reader *reader, level_text text, level_options *options)
{
    READER_LIST(level_text) rules = {0};
    line_reader lines = {.at = text.text, .end = text.text + text.length};
    for (level_text line; !reader->failed && lines_next(&lines, &line);) {
        if (lines_take_word(&line, "solid") || lines_take_word(&line, "--solid")) {
            (void)READER_PUSH(reader, &rules, without_quotes(line));
        } else if (lines_take_word(&line, "level") || lines_take_word(&line, "--level")) {
            options->level = without_quotes(line);
        } else if (line.text[0] != '#') {
            reader_fail(reader, ERROR_INVALID,
                        "line %zu must be \"solid = RULE\", \"level = NAME\" or a # comment",
                        lines.number);
        }
    }
    options->solid = rules.items;
    options->solid_count = rules.count;
    return !reader->failed;
}

bool level_parse_rules_file(sl_context *context, const char *path, loaded_file rules,
                            level_options *options, error_info *failure)
{
    level_reader reader = {.context = context, .failure = failure, .place.file = path};
    *options = (level_options){0};
    if (rules.out_of_memory) {
        return reader_check(&reader, sl_context_error(context)->status);
    }
    if (rules.fault) {
        return reader_fail(&reader, ERROR_INVALID, "%s", rules.fault);
    }
    return encoding_to_utf8(&reader, &rules.bytes) && parse_options(&reader, rules.bytes, options);
}
