/*
 * The rules that decide what is solid. No editor's format records this, so the user gives rules, or
 * else common conventions apply. A reader passes in the names of each layer, tile or object, and
 * gets back the set of rules that match.
 */
#ifndef ENGINE_LEVELS_RULES_H
#define ENGINE_LEVELS_RULES_H

#include "levels/name_list.h"
#include "levels/reader.h"
#include "levels/wall_options.h"

enum { MAX_RULES = 64 };

/* A set of rules, with one bit for each. */
typedef uint64_t rule_set;

typedef enum rule_kind {
    RULE_LAYER,
    RULE_PROPERTY,
    RULE_CLASS,
    RULE_VALUE,
    RULE_TAG,
    RULE_SHAPES,
    RULE_REFINE,
    RULE_KIND_COUNT,
} rule_kind;

typedef struct rule {
    rule_kind kind;
    const char *name;
    const char *value; /* the value that a property must have, or NULL for any true value */
    wall_options options;
} rule;

typedef struct solid_rules {
    rule items[MAX_RULES];
    size_t count;
    rule_set of_kind[RULE_KIND_COUNT];
    bool conventional;                                   /* the user gave no rules */
    rule_set used;                                       /* the rules that made something solid */
    name_list layers, classes, properties, values, tags; /* the names met, for messages */
} solid_rules;

/* The ways in which a property says that something is no wall. */
enum { EXEMPT_NOT_SOLID = 1 << 0, EXEMPT_SENSOR = 1 << 1 };

/* What an item's own names and properties say. Zero says nothing. The texts are borrowed. */
typedef struct verdict {
    rule_set granted, denied; /* the rules that the item matches, and those that it contradicts */
    unsigned exempt, not_exempt;
    wall_options options;
    const char *class_name;
    const char *unused_property; /* looks like collision data, but changes nothing */
} verdict;

static inline rule_set rule_bit(size_t index)
{
    return (rule_set)1 << index;
}

/* There must be room for the rule. Returns the set that holds it alone. */
rule_set rules_add(solid_rules *rules, rule added);

bool rules_parse(level_reader *reader, const level_options *options, solid_rules *rules);

/* These add to a verdict, overriding what the verdict held. Names are borrowed. */
void rules_judge_layer(solid_rules *rules, const char *name, verdict *judged);
void rules_judge_class(solid_rules *rules, const char *name, verdict *judged);
void rules_judge_property(solid_rules *rules, const char *name, const char *value, verdict *judged);

/* Returns the rules that name an LDtk enum tag. */
rule_set rules_for_tag(solid_rules *rules, const char *name);

/* Any text but "", "false", "no" and zero is true, since older files store values as strings. */
bool rules_is_true(const char *value);

/* Combines two verdicts. For each rule, `own` overrides `inherited`. */
verdict verdict_over(verdict own, verdict inherited);

/* Whether a cell could be solid by its layer or its value, given the rules that match the layer. */
bool rules_want_cells(const solid_rules *rules, rule_set layer);

/* Returns the rules that take an object, by its layer or by itself. */
rule_set rules_for_item(const solid_rules *rules, const verdict *layer, const verdict *item);

/* The same for a cell, which also has a value. The value's name may be NULL. */
rule_set rules_for_cell(const solid_rules *rules, const verdict *layer, const verdict *tile,
                        uint32_t value, const char *name);

/*
 * Returns the options of an item that the rules in `taken` have taken. What is said of the item
 * overrides what is said of its layer, and for each of the two, rules override properties.
 */
wall_options rules_options(const solid_rules *rules, const verdict *layer, const verdict *item,
                           rule_set taken);

/* Whether any rule inspects individual tiles and objects, and not only their layers. */
bool rules_inspect_items(const solid_rules *rules);

/* Whether a solid tile with collision shapes becomes those shapes in place of its whole cell. */
bool rules_refine(const solid_rules *rules);

/* Warns of the conventions that applied and of unused rules. Fails the read if nothing is solid. */
bool rules_report(level_reader *reader, const solid_rules *rules);

#endif
