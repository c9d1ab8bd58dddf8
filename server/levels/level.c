#include "levels/level.h"

#include "levels/cells.h"
#include "levels/formats.h"

static bool finish(const level_reader *reader, level_result *result)
{
    *result = (level_result){.walls = reader->walls.items,
                             .wall_count = reader->walls.count,
                             .warnings = reader->warnings.items,
                             .warning_count = reader->warnings.count};
    return !reader->failed;
}

bool level_from_grid(sl_context *context, const level_grid *grid, const server_limits *limits,
                     level_result *result, problem *failure)
{
    level_reader reader = {.context = context, .limits = limits, .failure = failure};
    return cells_read_grid(&reader, grid) && finish(&reader, result);
}

bool level_read(sl_context *context, const level_file *file, const level_options *options,
                const server_limits *limits, level_result *result, problem *failure)
{
    level_reader reader = {.context = context, .limits = limits, .failure = failure};
    if (file->format != LEVEL_MOVING_AI) {
        return reader_fail(&reader, ERROR_INVALID, "this level format is not supported");
    }
    if (options->solid_count > 0 || options->level.length > 0) {
        return reader_fail(&reader, ERROR_INVALID, "a Moving AI map takes no solid rule or level");
    }
    return moving_ai_read(&reader, file) && finish(&reader, result);
}
