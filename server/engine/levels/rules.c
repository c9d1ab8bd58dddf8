/* Parses the solid rules, matches them against names and properties, and reports their use. */
#include "levels/rules.h"

#include <ctype.h>
#include <stdio.h>
#include <strings.h>

#include "base/number.h"

static const char *const kind_names[RULE_KIND_COUNT] = {
    [RULE_LAYER] = "layer", [RULE_PROPERTY] = "property", [RULE_CLASS] = "class",
    [RULE_VALUE] = "value", [RULE_SHAPES] = "shapes",     [RULE_REFINE] = "refine",
};

static rule_set bit(size_t index)
{
    return (rule_set)1 << index;
}

static rule_set add_rule(solid_rules *rules, rule added)
{
    rules->items[rules->count] = added;
    rules->of_kind[added.kind] |= bit(rules->count);
    return bit(rules->count++);
}

static bool parse_rule(level_reader *reader, level_text text, solid_rules *rules)
{
    char *copy = reader_copy(reader, text.text, text.length);
    if (!copy) {
        return false;
    }
    size_t word_length = strcspn(copy, ":");
    char *name = copy + word_length + (copy[word_length] == ':');
    for (rule_kind kind = 0; kind < RULE_KIND_COUNT; kind++) {
        bool takes_name = kind != RULE_SHAPES && kind != RULE_REFINE;
        if (strlen(kind_names[kind]) == word_length &&
            strncasecmp(copy, kind_names[kind], word_length) == 0 &&
            takes_name == (*name != '\0')) {
            char *equals = kind == RULE_PROPERTY ? strchr(name, '=') : NULL;
            if (equals) {
                *equals = '\0';
            }
            add_rule(rules, (rule){kind, name, equals ? equals + 1 : NULL});
            return true;
        }
    }
    return reader_fail(reader, ERROR_INVALID,
                       "\"%s\" is not a solid rule; use layer:NAME, property:NAME, "
                       "property:NAME=VALUE, class:NAME, value:N, shapes or refine",
                       excerpt_of(copy).text);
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
        add_rule(rules, (rule){.kind = RULE_PROPERTY, .name = "collides"});
        add_rule(rules, (rule){.kind = RULE_PROPERTY, .name = "solid"});
        add_rule(rules, (rule){.kind = RULE_SHAPES, .name = ""});
    }
    for (size_t i = 0; i < options->solid_count && !reader->failed; i++) {
        parse_rule(reader, options->solid[i], rules);
    }
    return !reader->failed;
}

static rule_set rules_named(const solid_rules *rules, rule_kind kind, const char *name)
{
    bool any_case = rules->conventional && kind == RULE_PROPERTY;
    rule_set found = 0;
    for (size_t i = 0; i < rules->count; i++) {
        const rule *item = &rules->items[i];
        if (item->kind == kind && (any_case ? strcasecmp : strcmp)(item->name, name) == 0) {
            found |= bit(i);
        }
    }
    return found;
}

/* Whether the word at `word` comes after "no" or "non", as in "Trees (no collision)". */
static bool is_negated(const char *name, const char *word)
{
    const char *end = word;
    while (end > name && !isalpha((unsigned char)end[-1])) {
        end--;
    }
    const char *start = end;
    while (start > name && isalpha((unsigned char)start[-1])) {
        if (isupper((unsigned char)*--start) && start > name && islower((unsigned char)start[-1])) {
            break;
        }
    }
    size_t length = (size_t)(end - start);
    return (length == 2 || length == 3) && strncasecmp(start, "non", length) == 0;
}

static bool is_like_collision(const char *name)
{
    const char *word = strcasestr(name, "collision");
    word = word ? word : strcasestr(name, "collid");
    return word && !is_negated(name, word);
}

void rules_judge_layer(solid_rules *rules, const char *name, verdict *judged)
{
    name_list_add(&rules->layers, name);
    rule_set matched = rules_named(rules, RULE_LAYER, name);
    if (!matched && rules->conventional && is_like_collision(name)) {
        /*
         * The layer becomes a rule, to be reported later. Past the limit, the last rule is reused.
         */
        matched = rules->count < MAX_RULES ? add_rule(rules, (rule){RULE_LAYER, name, NULL})
                                           : bit(MAX_RULES - 1);
    }
    judged->granted |= matched;
}

verdict verdict_over(verdict own, verdict inherited)
{
    return (verdict){own.granted | (inherited.granted & ~own.denied),
                     own.denied | (inherited.denied & ~own.granted)};
}

void rules_judge_class(solid_rules *rules, const char *name, verdict *judged)
{
    if (*name) {
        name_list_add(&rules->classes, name);
        rule_set matched = rules_named(rules, RULE_CLASS, name);
        *judged = verdict_over((verdict){matched, rules->of_kind[RULE_CLASS] & ~matched}, *judged);
    }
}

static bool is_number(const char *text, double expected)
{
    const char *end = text + strlen(text);
    double value = 0;
    return number_parse(text, end, &value) == end && value == expected &&
           !number_rounds_to_whole(text, end, value);
}

bool rules_is_true(const char *value)
{
    return *value && strcasecmp(value, "false") != 0 && strcasecmp(value, "no") != 0 &&
           !is_number(value, 0);
}

void rules_judge_property(solid_rules *rules, const char *name, const char *value, verdict *judged)
{
    name_list_add(&rules->properties, name);
    rule_set named = rules_named(rules, RULE_PROPERTY, name);
    rule_set matched = 0;
    for (size_t i = 0; named && i < rules->count; i++) {
        const char *wanted = rules->items[i].value;
        if ((named & bit(i)) && (wanted ? strcmp(wanted, value) == 0 : rules_is_true(value))) {
            matched |= bit(i);
        }
    }
    *judged = verdict_over((verdict){matched, named & ~matched}, *judged);
}

bool rules_want_cells(const solid_rules *rules, rule_set layer)
{
    return layer || (rules->of_kind[RULE_VALUE] && !rules->of_kind[RULE_LAYER]);
}

rule_set rules_for_cell(const solid_rules *rules, rule_set layer, uint32_t value, const char *name)
{
    rule_set by_name = rules->of_kind[RULE_LAYER];
    if (!rules->of_kind[RULE_VALUE] || (by_name && !(layer & by_name))) {
        return layer;
    }
    rule_set matched = name ? rules_named(rules, RULE_VALUE, name) : 0;
    for (size_t i = 0; i < rules->count; i++) {
        if (rules->items[i].kind == RULE_VALUE && is_number(rules->items[i].name, value)) {
            matched |= bit(i);
        }
    }
    return matched ? layer | matched : layer & ~by_name;
}

bool rules_inspect_items(const solid_rules *rules)
{
    return rules->of_kind[RULE_PROPERTY] || rules->of_kind[RULE_CLASS] ||
           rules->of_kind[RULE_SHAPES];
}

bool rules_refine(const solid_rules *rules)
{
    return rules->of_kind[RULE_SHAPES] || rules->of_kind[RULE_REFINE];
}

static name_list spell(const solid_rules *rules, rule_set chosen)
{
    name_list spelled = {0};
    for (size_t i = 0; i < rules->count; i++) {
        const rule *item = &rules->items[i];
        char text[2 * sizeof(excerpt)];
        if (chosen & bit(i)) {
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
    return reader_fail(reader, ERROR_INVALID,
                       "nothing is solid by %s%s. Give a rule with --solid or ?solid=, such as "
                       "layer:NAME, class:NAME, property:NAME or shapes. Layers: %s. Classes: %s. "
                       "Properties: %s.%s%s",
                       rules->conventional ? "the usual conventions" : "the rule ",
                       rules->conventional ? "" : given.text, name_list_text(&rules->layers),
                       name_list_text(&rules->classes), name_list_text(&rules->properties),
                       rules->values.length > 0 ? " For value:N, the values are " : "",
                       rules->values.text);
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
                    "nothing is solid by the rule %s. Layers: %s. Classes: %s. Properties: %s.",
                    unused.text, name_list_text(&rules->layers), name_list_text(&rules->classes),
                    name_list_text(&rules->properties));
    }
    return !reader->failed;
}
