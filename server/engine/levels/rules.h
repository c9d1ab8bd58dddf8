/*
 * The rules that decide what is solid. No editor's format records this, so the user gives rules, or
 * else common conventions apply. A reader passes in the names of each layer, tile or object, and
 * gets back the set of rules that match.
 */
#ifndef ENGINE_LEVELS_RULES_H
#define ENGINE_LEVELS_RULES_H

#include "levels/name_list.h"
#include "levels/reader.h"

enum { MAX_RULES = 64 };

/* A set of rules, with one bit for each. */
typedef uint64_t rule_set;

typedef enum rule_kind {
    RULE_LAYER,
    RULE_PROPERTY,
    RULE_CLASS,
    RULE_VALUE,
    RULE_SHAPES,
    RULE_REFINE,
    RULE_KIND_COUNT,
} rule_kind;

typedef struct rule {
    rule_kind kind;
    const char *name;
    const char *value; /* the value that a property must have, or NULL for any true value */
} rule;

typedef struct solid_rules {
    rule items[MAX_RULES];
    size_t count;
    rule_set of_kind[RULE_KIND_COUNT];
    bool conventional;                             /* the user gave no rules */
    rule_set used;                                 /* the rules that made something solid */
    name_list layers, classes, properties, values; /* the names met, for messages */
} solid_rules;

/* The rules that an item's own names and properties match or contradict. Zero means neither. */
typedef struct verdict {
    rule_set granted, denied;
} verdict;

bool rules_parse(level_reader *reader, const level_options *options, solid_rules *rules);

/* These add to a verdict, overriding what the verdict held. A layer's name is borrowed. */
void rules_judge_layer(solid_rules *rules, const char *name, verdict *judged);
void rules_judge_class(solid_rules *rules, const char *name, verdict *judged);
void rules_judge_property(solid_rules *rules, const char *name, const char *value, verdict *judged);

/* Any text but "", "false", "no" and zero is true, since older files store values as strings. */
bool rules_is_true(const char *value);

/* Combines two verdicts. For each rule, `own` overrides `inherited`. */
verdict verdict_over(verdict own, verdict inherited);

/* Whether a cell could be solid by its layer or its value, given the rules that match the layer. */
bool rules_want_cells(const solid_rules *rules, rule_set layer);

/* Returns the rules that match a cell by its layer or its value. The value's name may be NULL. */
rule_set rules_for_cell(const solid_rules *rules, rule_set layer, uint32_t value, const char *name);

/* Whether any rule inspects individual tiles and objects, and not only their layers. */
bool rules_inspect_items(const solid_rules *rules);

/* Whether a solid tile with collision shapes becomes those shapes in place of its whole cell. */
bool rules_refine(const solid_rules *rules);

/* Warns of the conventions that applied and of unused rules. Fails the read if nothing is solid. */
bool rules_report(level_reader *reader, const solid_rules *rules);

#endif
