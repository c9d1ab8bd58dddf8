/* Collects the classes, values and unused properties of a layer, and words the warnings. */
#include "levels/survey.h"

void survey_properties(layer_survey *survey, const verdict *judged)
{
    if (judged->unused_property) {
        name_list_add(&survey->unused_properties, judged->unused_property);
    }
}

bool survey_item(layer_survey *survey, const verdict *layer, const verdict *item, rule_set taken)
{
    survey_properties(survey, layer);
    survey_properties(survey, item);
    if ((taken & ~layer->granted) || item->granted || item->options.given) {
        return false;
    }
    if (item->class_name) {
        name_list_add(&survey->classes, item->class_name);
    } else {
        survey->has_classless = true;
    }
    return true;
}

void survey_value(layer_survey *survey, uint32_t value, const char *name)
{
    size_t place = 0;
    while (place < survey->value_count && survey->values[place] < value) {
        place++;
    }
    if (place < survey->value_count && survey->values[place] == value) {
        return;
    }
    if (survey->value_count == SURVEY_MAX_VALUES) {
        survey->has_more_values = true;
        return;
    }
    for (size_t i = survey->value_count++; i > place; i--) {
        survey->values[i] = survey->values[i - 1];
        survey->value_names[i] = survey->value_names[i - 1];
    }
    survey->values[place] = value;
    survey->value_names[place] = name;
}

static void report_values(level_reader *reader, const layer_survey *survey)
{
    name_list values = {0};
    for (size_t i = 0; i < survey->value_count; i++) {
        name_list_add_value(&values, survey->values[i], survey->value_names[i]);
    }
    reader_warn(reader,
                "all of the values %s%s are taken as solid; choose with value:N, or give one its "
                "own options, as in value:N;one_way",
                values.text, survey->has_more_values && !values.full ? ", ..." : "");
}

void survey_report(level_reader *reader, const layer_survey *survey)
{
    /* An LDtk layer is in every level, and one warning will do for all. */
    reader_place place = reader->place;
    reader->place = (reader_place){.layer = place.layer};
    if (survey->classes.count + survey->has_classless > 1) {
        reader_warn(reader,
                    "this layer mixes the classes %s%s, and all are taken as solid; choose with "
                    "class:NAME, or give one its own options, as in class:NAME;blocks=motion",
                    survey->classes.text, survey->has_classless ? " and items with no class" : "");
    }
    if (survey->value_count > 1) {
        report_values(reader, survey);
    }
    if (survey->unused_properties.count > 0) {
        reader_warn(reader,
                    "these properties look like collision data, but were not used: %s; choose "
                    "with property:NAME or property:NAME=VALUE, or give options, as in "
                    "property:NAME;one_way",
                    survey->unused_properties.text);
    }
    reader->place = place;
}
