/* Matches the solid rules against the names and properties of a level's items. */
#include "levels/rules.h"

#include <ctype.h>
#include <strings.h>

#include "base/number.h"

rule_set rules_add(solid_rules *rules, rule added)
{
    rules->items[rules->count] = added;
    rules->of_kind[added.kind] |= rule_bit(rules->count);
    return rule_bit(rules->count++);
}

static rule_set rules_named(const solid_rules *rules, rule_kind kind, const char *name)
{
    bool any_case = rules->conventional && kind == RULE_PROPERTY;
    rule_set found = 0;
    for (size_t i = 0; i < rules->count; i++) {
        const rule *item = &rules->items[i];
        if (item->kind == kind && (any_case ? strcasecmp : strcmp)(item->name, name) == 0) {
            found |= rule_bit(i);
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
        /* The layer becomes a rule, to be reported later. Past the limit, the last is reused. */
        matched = rules->count < MAX_RULES
                      ? rules_add(rules, (rule){.kind = RULE_LAYER, .name = name})
                      : rule_bit(MAX_RULES - 1);
    }
    judged->granted |= matched;
    judged->exempt = matched ? 0 : judged->exempt;
}

verdict verdict_over(verdict own, verdict inherited)
{
    return (verdict){
        .granted = own.granted | (inherited.granted & ~own.denied),
        .denied = own.denied | (inherited.denied & ~own.granted),
        .exempt = own.exempt | (inherited.exempt & ~own.not_exempt),
        .not_exempt = own.not_exempt | (inherited.not_exempt & ~own.exempt),
        .options = wall_options_over(own.options, inherited.options),
        .class_name = own.class_name ? own.class_name : inherited.class_name,
        .unused_property = own.unused_property ? own.unused_property : inherited.unused_property,
    };
}

rule_set rules_for_tag(solid_rules *rules, const char *name)
{
    name_list_add(&rules->tags, name);
    return rules_named(rules, RULE_TAG, name);
}

void rules_judge_class(solid_rules *rules, const char *name, verdict *judged)
{
    if (*name) {
        name_list_add(&rules->classes, name);
        rule_set matched = rules_named(rules, RULE_CLASS, name);
        verdict own = {.granted = matched,
                       .denied = rules->of_kind[RULE_CLASS] & ~matched,
                       .class_name = name};
        *judged = verdict_over(own, *judged);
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

static bool looks_like_collision_data(const char *name)
{
    static const char *const words[] = {
        "collid", "collision", "solid",   "block",   "obstacle", "passable", "walkable",
        "oneway", "one_way",   "one-way", "one way", "through",  "thru",     "platform",
        "slope",  "ladder",    "climb",   "sensor",  "trigger",  "bounc",    "restitution"};
    for (size_t i = 0; i < sizeof words / sizeof *words; i++) {
        if (strcasestr(name, words[i])) {
            return true;
        }
    }
    return false;
}

/* Whether a false value would say that the item is no wall, as with "collidable" or "blocked". */
static bool asserts_solidity(const char *name)
{
    return is_like_collision(name) || strcasestr(name, "solid") || strcasestr(name, "block");
}

/* Finds what a property says by its name alone, whatever the rules are. */
static verdict interpret_property(const char *name, const char *value)
{
    verdict said = {0};
    bool is_true = rules_is_true(value);
    wall_option option = wall_option_named(name, strlen(name));
    if (option != OPTION_NONE) {
        said.unused_property = wall_options_set(&said.options, option, value) ? NULL : name;
    } else if (strcasecmp(name, "collides") == 0 || strcasecmp(name, "solid") == 0) {
        *(is_true ? &said.not_exempt : &said.exempt) = EXEMPT_NOT_SOLID;
        said.unused_property = is_true ? NULL : name;
    } else if (strcasecmp(name, "sensor") == 0 || strcasecmp(name, "isSensor") == 0) {
        *(is_true ? &said.exempt : &said.not_exempt) = EXEMPT_SENSOR;
        said.unused_property = is_true ? name : NULL;
    } else if (is_true ? looks_like_collision_data(name) : asserts_solidity(name)) {
        said.unused_property = name;
    }
    return said;
}

void rules_judge_property(solid_rules *rules, const char *name, const char *value, verdict *judged)
{
    name_list_add(&rules->properties, name);
    rule_set named = rules_named(rules, RULE_PROPERTY, name);
    rule_set matched = 0;
    for (size_t i = 0; named && i < rules->count; i++) {
        const char *wanted = rules->items[i].value;
        if ((named & rule_bit(i)) && (wanted ? strcmp(wanted, value) == 0 : rules_is_true(value))) {
            matched |= rule_bit(i);
        }
    }
    /* An empty value is one that was never filled in. */
    verdict own = *value ? interpret_property(name, value) : (verdict){0};
    own.granted = matched;
    own.denied = named & ~matched;
    own.unused_property = matched ? NULL : own.unused_property;
    *judged = verdict_over(own, *judged);
}

bool rules_want_cells(const solid_rules *rules, rule_set layer)
{
    return layer || (rules->of_kind[RULE_VALUE] && !rules->of_kind[RULE_LAYER]);
}

/* The conventions yield to a property that says "not solid". The user's own rules do not. */
static rule_set rules_by_layer(const solid_rules *rules, const verdict *layer, const verdict *item)
{
    if (!rules->conventional) {
        return layer->granted;
    }
    if (item->exempt) {
        return 0;
    }
    return layer->exempt ? layer->granted & ~rules->of_kind[RULE_LAYER] : layer->granted;
}

rule_set rules_for_item(const solid_rules *rules, const verdict *layer, const verdict *item)
{
    return rules_by_layer(rules, layer, item) | item->granted;
}

static rule_set narrow_by_value(const solid_rules *rules, rule_set layer, uint32_t value,
                                const char *name)
{
    rule_set by_name = rules->of_kind[RULE_LAYER];
    if (!rules->of_kind[RULE_VALUE] || (by_name && !(layer & by_name))) {
        return layer;
    }
    rule_set matched = name ? rules_named(rules, RULE_VALUE, name) : 0;
    for (size_t i = 0; i < rules->count; i++) {
        if (rules->items[i].kind == RULE_VALUE && is_number(rules->items[i].name, value)) {
            matched |= rule_bit(i);
        }
    }
    return matched ? layer | matched : layer & ~by_name;
}

rule_set rules_for_cell(const solid_rules *rules, const verdict *layer, const verdict *tile,
                        uint32_t value, const char *name)
{
    return narrow_by_value(rules, rules_by_layer(rules, layer, tile), value, name) | tile->granted;
}

static wall_options apply_rules(const solid_rules *rules, rule_set chosen, wall_options options)
{
    for (size_t i = 0; chosen && i < rules->count; i++) {
        if (chosen & rule_bit(i)) {
            options = wall_options_over(rules->items[i].options, options);
        }
    }
    return options;
}

wall_options rules_options(const solid_rules *rules, const verdict *layer, const verdict *item,
                           rule_set taken)
{
    wall_options options = apply_rules(rules, taken & layer->granted, layer->options);
    return apply_rules(rules, (taken & ~layer->granted) | item->granted,
                       wall_options_over(item->options, options));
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
