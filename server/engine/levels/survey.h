/*
 * Notes what a layer's solid items are, to warn when unlike things have all become the same kind of
 * wall: a ladder among rocks, or a trigger among fences.
 */
#ifndef ENGINE_LEVELS_SURVEY_H
#define ENGINE_LEVELS_SURVEY_H

#include "levels/rules.h"

enum { SURVEY_MAX_VALUES = 12 };

/* A zeroed survey is empty. */
typedef struct layer_survey {
    name_list classes, unused_properties;
    bool has_classless;
    uint32_t values[SURVEY_MAX_VALUES];
    const char *value_names[SURVEY_MAX_VALUES];
    size_t value_count;
    bool has_more_values;
} layer_survey;

/* Notes a property that was not used, of something that became a wall. */
void survey_properties(layer_survey *survey, const verdict *judged);

/*
 * Notes a solid item, which the rules in `taken` have taken. Returns whether the item is solid only
 * because its layer is, with nothing that sets it apart.
 */
bool survey_item(layer_survey *survey, const verdict *layer, const verdict *item, rule_set taken);

/* Notes the value of a cell that nothing sets apart. The name is borrowed, and may be NULL. */
void survey_value(layer_survey *survey, uint32_t value, const char *name);

void survey_report(level_reader *reader, const layer_survey *survey);

#endif
