/* Parses the solid rules, and spells them again to report their use. */
#include <stdio.h>
#include <strings.h>

#include "levels/rules.h"

static const char *const kind_names[RULE_KIND_COUNT] = {
    [RULE_LAYER] = "layer",   [RULE_PROPERTY] = "property", [RULE_CLASS] = "class",
    [RULE_VALUE] = "value",   [RULE_TAG] = "tag",           [RULE_SHAPES] = "shapes",
    [RULE_REFINE] = "refine",
};

/* A misspelled option is taken as part of a name, so messages about it list the options. */
static const char *options_hint(const char *rules)
{
    return strchr(rules, ';') ? " (the options are blocks, one_way, open and restitution)" : "";
}

/*
 * Cuts the options off the end of a rule. A semicolon that no option follows is part of the name,
 * since a layer may have one in its own.
 */
static bool cut_options(level_reader *reader, char *text, wall_options *options)
{
    for (char *semicolon; (semicolon = strrchr(text, ';'));) {
        const char *name = semicolon + 1 + strspn(semicolon + 1, " ");
        size_t length = strcspn(name, " =");
        const char *rest = name + length + strspn(name + length, " ");
        wall_option option = wall_option_named(name, length);
        if (option == OPTION_NONE || (*rest && *rest != '=')) {
            break;
        }
        const char *value = *rest ? rest + 1 + strspn(rest + 1, " ") : "true";
        wall_options earlier = {0};
        if (!wall_options_set(&earlier, option, value)) {
            return reader_fail(reader, ERROR_INVALID, "in the rule \"%s\", %.*s must be %s",
                               excerpt_of(text).text, (int)length, name, wall_option_usage(option));
        }
        *options = wall_options_over(*options, earlier);
        *semicolon = '\0';
    }
    return true;
}

static bool parse_rule(level_reader *reader, level_text text, solid_rules *rules)
{
    char *copy = reader_copy(reader, text.text, text.length);
    wall_options options = {0};
    if (!copy || !cut_options(reader, copy, &options)) {
        return false;
    }
    size_t word_length = strcspn(copy, ":");
    char *name = copy + word_length + (copy[word_length] == ':');
    for (rule_kind kind = 0; kind < RULE_KIND_COUNT; kind++) {
        bool takes_name = kind != RULE_SHAPES && kind != RULE_REFINE;
        if (strlen(kind_names[kind]) == word_length &&
            strncasecmp(copy, kind_names[kind], word_length) == 0 &&
            takes_name == (*name != '\0')) {
            if (kind == RULE_REFINE && options.given) {
                return reader_fail(reader, ERROR_INVALID,
                                   "refine takes nothing by itself, so it has no options");
            }
            char *equals = kind == RULE_PROPERTY ? strchr(name, '=') : NULL;
            if (equals) {
                *equals = '\0';
            }
            rules_add(rules, (rule){kind, name, equals ? equals + 1 : NULL, options});
            return true;
        }
    }
    return reader_fail(reader, ERROR_INVALID,
                       "\"%s\" is not a solid rule; use layer:NAME, property:NAME, "
                       "property:NAME=VALUE, class:NAME, value:N, tag:NAME, shapes or refine%s",
                       excerpt_of(copy).text, options_hint(copy));
}

bool rules_parse(level_reader *reader, const level_options *options, solid_rules *rules)
{
    *rules = (solid_rules){.conventional = options->solid_count == 0};
    if (options->solid_count > MAX_RULES) {
        return reader_fail(reader, ERROR_TOO_LARGE,
                           "there are %zu solid rules, but the limit is %d", options->solid_count,
                           MAX_RULES);
    }
    if (rules->conventional) {
        rules_add(rules, (rule){.kind = RULE_PROPERTY, .name = "collides"});
        rules_add(rules, (rule){.kind = RULE_PROPERTY, .name = "solid"});
        rules_add(rules, (rule){.kind = RULE_SHAPES, .name = ""});
    }
    for (size_t i = 0; i < options->solid_count && !reader->failed; i++) {
        parse_rule(reader, options->solid[i], rules);
    }
    return !reader->failed;
}

static name_list spell(const solid_rules *rules, rule_set chosen)
{
    name_list spelled = {0};
    for (size_t i = 0; i < rules->count; i++) {
        const rule *item = &rules->items[i];
        char text[2 * sizeof(excerpt)];
        if (chosen & rule_bit(i)) {
            (void)snprintf(text, sizeof text, "%s%s%s%s%s", kind_names[item->kind],
                           *item->name ? ":" : "", item->name, item->value ? "=" : "",
                           item->value ? item->value : "");
            name_list_add(&spelled, text);
        }
    }
    return spelled;
}

static bool refuse_empty(level_reader *reader, const solid_rules *rules)
{
    name_list given = spell(rules, ~(rule_set)0);
    reader->nothing_solid = true;
    return reader_fail(
        reader, ERROR_INVALID,
        "nothing is solid by %s%s%s. Give a rule with --solid or ?solid=, such as "
        "layer:NAME, class:NAME, property:NAME or shapes. Layers: %s. Classes: %s. "
        "Properties: %s.%s%s%s%s",
        rules->conventional ? "the usual conventions" : "the rule ",
        rules->conventional ? "" : given.text, options_hint(given.text),
        name_list_text(&rules->layers), name_list_text(&rules->classes),
        name_list_text(&rules->properties),
        rules->values.length > 0 ? " For value:N, the values are " : "", rules->values.text,
        rules->tags.length > 0 ? " For tag:NAME, the tags are " : "", rules->tags.text);
}

bool rules_report(level_reader *reader, const solid_rules *rules)
{
    if (reader->walls.count == 0) {
        return refuse_empty(reader, rules);
    }
    name_list used = spell(rules, rules->used);
    name_list unused = spell(rules, ~(rules->used | rules->of_kind[RULE_REFINE]));
    if (rules->conventional && used.length > 0) {
        reader_warn(reader, "no solid rule was given, so these conventions applied: %s", used.text);
    } else if (!rules->conventional && unused.length > 0) {
        reader_warn(reader,
                    "nothing is solid by the rule %s%s. Layers: %s. Classes: %s. Properties: %s.",
                    unused.text, options_hint(unused.text), name_list_text(&rules->layers),
                    name_list_text(&rules->classes), name_list_text(&rules->properties));
    }
    return !reader->failed;
}
