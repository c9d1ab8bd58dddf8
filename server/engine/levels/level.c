/* Runs the steps of a read: parse the file, apply the rules, merge the cells and look for gaps. */
#include "levels/level.h"

#include "levels/cells.h"
#include "levels/formats.h"
#include "levels/gaps.h"
#include "levels/objects.h"
#include "levels/walls.h"

static bool check_request(level_reader *reader, const level_file *file,
                          const level_options *options)
{
    level_format format = file->format;
    if (format == LEVEL_NATIVE) {
        return reader_fail(reader, ERROR_INVALID, "this is not a " LEVEL_FORMAT_NAMES " file");
    }
    if (format == LEVEL_COMPANION) {
        return reader_fail(reader, ERROR_INVALID, "this is %s; give the map that uses it",
                           file->kind);
    }
    if (format == LEVEL_UNSUPPORTED) {
        return reader_fail(reader, ERROR_INVALID,
                           "this is %s, which cannot be read; give a " LEVEL_FORMAT_NAMES " file",
                           file->kind);
    }
    if (format != LEVEL_LDTK && options->level.length > 0) {
        return reader_fail(reader, ERROR_INVALID,
                           "only an LDtk project has levels to choose from; leave the level out");
    }
    if (format == LEVEL_MOVING_AI && options->solid_count > 0) {
        return reader_fail(reader, ERROR_INVALID,
                           "in a Moving AI map @, O and T are solid; leave the solid rules out");
    }
    if (format == LEVEL_FOUNDRY && options->solid_count > 0) {
        return reader_fail(
            reader, ERROR_INVALID,
            "a Foundry VTT scene says what each wall blocks; leave the solid rules out");
    }
    return true;
}

static bool read_document(level_reader *reader, const level_file *file, level_text level,
                          solid_rules *rules)
{
    document parsed;
    if (!document_parse(reader, (level_text){file->text, file->length}, file->path, &parsed)) {
        return false;
    }
    if (file->format == LEVEL_UNIVERSAL_VTT) {
        return universal_vtt_read(reader, &parsed, rules);
    }
    if (file->format == LEVEL_LDTK) {
        const char *choice = level.length > 0 ? reader_copy(reader, level.text, level.length) : "";
        return choice && ldtk_read(reader, &parsed, rules, choice);
    }
    if (file->format == LEVEL_FOUNDRY) {
        return foundry_read(reader, &parsed);
    }
    return file->format == LEVEL_TILED_WORLD ? tiled_read_world(reader, &parsed, rules)
                                             : tiled_read(reader, &parsed, rules);
}

static bool read_editor_file(level_reader *reader, const level_file *file,
                             const level_options *options)
{
    solid_rules rules;
    if (!rules_parse(reader, options, &rules) ||
        !read_document(reader, file, options->level, &rules)) {
        return false;
    }
    size_t drawn_count = reader->walls.count;
    /* A tabletop scene needs no rule to say what a wall is, so one with no walls is just empty. */
    bool lists_walls = file->format == LEVEL_UNIVERSAL_VTT || file->format == LEVEL_FOUNDRY;
    bool uses_rules = !lists_walls || !rules.conventional;
    if (!cells_merge(reader) || (uses_rules && !rules_report(reader, &rules)) ||
        !walls_drop_shared_ids(reader)) {
        return false;
    }
    objects_name_walls(reader);
    gaps_report(reader, drawn_count);
    return true;
}

bool level_read(sl_context *context, const level_file *file, const level_options *options,
                const engine_limits *limits, level_result *result, error_info *failure)
{
    level_reader reader = {.context = context,
                           .limits = limits,
                           .failure = failure,
                           .load_file = file->load,
                           .match_files = file->match,
                           .type_files = file->type_files};
    reader.properties.budget = memory_budget_of(context);
    if (check_request(&reader, file, options)) {
        if (file->format == LEVEL_MOVING_AI) {
            moving_ai_read(&reader, file);
        } else {
            read_editor_file(&reader, file, options);
        }
    }
    buffer_free(&reader.properties);
    return reader_finish(&reader, result);
}
