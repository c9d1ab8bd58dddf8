/*
 * What is solid. No editor's format says, so the user gives rules, or common conventions stand in.
 * A reader shows the rules each name that it meets, and learns which of them take the thing.
 */
#ifndef SERVER_LEVELS_RULES_H
#define SERVER_LEVELS_RULES_H

#include "levels/name_list.h"
#include "levels/reader.h"

enum { MOST_RULES = 64 };

/* A bit for each rule. */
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
    const char *value; /* that a property must have, or NULL for any true one */
} rule;

typedef struct solid_rules {
    rule items[MOST_RULES];
    size_t count;
    rule_set of_kind[RULE_KIND_COUNT];
    bool conventional;                             /* the user gave none */
    rule_set used;                                 /* readers add the rules that took something */
    catalogue layers, classes, properties, values; /* what the file has, in case none did */
} solid_rules;

/* What a thing's own names and properties say. A zeroed verdict says nothing. */
typedef struct verdict {
    rule_set granted, denied;
} verdict;

bool rules_parse(level_reader *reader, const level_options *options, solid_rules *rules);

/* Each adds to the verdict, overruling what it held. A layer's name is borrowed. */
void rules_judge_layer(solid_rules *rules, const char *name, verdict *judged);
void rules_judge_class(solid_rules *rules, const char *name, verdict *judged);
void rules_judge_property(solid_rules *rules, const char *name, const char *value, verdict *judged);

/* Anything but "", "false", "no" and zero is true: older files keep every value as a string. */
bool rules_is_true(const char *value);

/* `own`, and where that says nothing, `inherited`. */
verdict verdict_over(verdict own, verdict inherited);

/* Whether any cell on a layer with these rules could be taken for its layer or its value. */
bool rules_want_cells(const solid_rules *rules, rule_set layer);

/* The rules that take a cell for its layer and its value, which may have a name. */
rule_set rules_for_cell(const solid_rules *rules, rule_set layer, uint32_t value, const char *name);

/* Whether a rule looks at things themselves, and not only at their layers. */
bool rules_want_things(const solid_rules *rules);

/* Whether a solid tile that has shapes of its own is those shapes, and not its whole cell. */
bool rules_refine(const solid_rules *rules);

/* Warns of the conventions that applied, or of rules that took nothing. Fails if all took nothing.
 */
bool rules_report(level_reader *reader, const solid_rules *rules);

#endif
