/* Parses a URL's options, and refuses unknown names and values. */
#include "routes/parameters.h"

#include "base/spelling.h"

enum { PLANE, UNKNOWN, SOLID, LEVEL, PARAMETER_COUNT };

static const char *const names[PARAMETER_COUNT] = {
    [PLANE] = "plane", [UNKNOWN] = "unknown", [SOLID] = "solid", [LEVEL] = "level"};

/* Returns PARAMETER_COUNT for an unknown name. */
static size_t identify(const url_parameter *parameter)
{
    size_t index = 0;
    while (index < PARAMETER_COUNT &&
           !spelling_matches(parameter->name, parameter->name_length, names[index])) {
        index++;
    }
    return index;
}

/* Checks that the value is `first` or `second`, and says whether it is `second`. */
static bool read_choice(route_call *call, const url_parameter *parameter, const char *first,
                        const char *second, bool *is_second)
{
    *is_second = spelling_matches(parameter->value, parameter->value_length, second);
    return *is_second || spelling_matches(parameter->value, parameter->value_length, first) ||
           error_set(call->in.failure, ERROR_INVALID,
                     "%s in the URL must be %s or %s, got \"%.*s\"", names[identify(parameter)],
                     first, second, spelling_quoted(parameter->value_length), parameter->value);
}

static bool read_plane(route_call *call, const url_parameter *parameter)
{
    bool xz = false;
    if (!read_choice(call, parameter, "xy", "xz", &xz)) {
        return false;
    }
    plane chosen = xz ? PLANE_XZ : PLANE_XY;
    if (call->in.plane != PLANE_NONE && call->in.plane != chosen) {
        return error_set(call->in.failure, ERROR_INVALID, "the URL names two planes; give one");
    }
    call->in.plane = chosen;
    return true;
}

static bool refuse_unknown(route_call *call, const url_parameter *parameter)
{
    char advice[SPELLING_ADVICE_SIZE];
    return error_set(
        call->in.failure, ERROR_INVALID, "unknown parameter \"%.*s\" in the URL; %s",
        spelling_quoted(parameter->name_length), parameter->name,
        spelling_advise(parameter->name, parameter->name_length, names, PARAMETER_COUNT, advice));
}

bool parameters_read(route_call *call)
{
    const url_parameter *unknown = NULL;
    for (size_t i = 0; i < call->request->parameter_count; i++) {
        const url_parameter *parameter = &call->request->parameters[i];
        size_t which = identify(parameter);
        if ((which == PLANE && !read_plane(call, parameter)) ||
            (which == UNKNOWN &&
             !read_choice(call, parameter, "error", "ignore", &call->in.ignore_unknown))) {
            return false;
        }
        if (which == PARAMETER_COUNT && parameter->name_length > 0 && !unknown) {
            unknown = parameter;
        }
    }
    return !unknown || call->in.ignore_unknown || refuse_unknown(call, unknown);
}

bool parameters_read_level(route_call *call, level_options *options)
{
    const engine_request *request = call->request;
    level_text *rules =
        sl_context_allocate(call->in.context, request->parameter_count, sizeof *rules);
    if (!rules) {
        return error_from_core(call->in.failure, call->in.context);
    }
    *options = (level_options){.solid = rules};
    for (size_t i = 0; i < request->parameter_count; i++) {
        const url_parameter *parameter = &request->parameters[i];
        level_text text = {parameter->value, parameter->value_length};
        size_t which = identify(parameter);
        if (which == SOLID) {
            rules[options->solid_count++] = text;
        } else if (which == LEVEL) {
            options->level = text;
        }
    }
    return true;
}
