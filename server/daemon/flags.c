/* Recognises "--NAME", "--NAME VALUE" and "--NAME=VALUE". */
#include "flags.h"

#include <string.h>

static bool is_flag(const char *argument)
{
    return strncmp(argument, "--", 2) == 0;
}

const char *flags_next(command_line *line)
{
    if (line->count == 0) {
        return NULL;
    }
    line->count--;
    return *line->arguments++;
}

bool flag_is(const char *argument, const char *name)
{
    size_t length = strlen(name);
    return is_flag(argument) && strcspn(argument + 2, "=") == length &&
           strncmp(argument + 2, name, length) == 0;
}

const char *flag_attached_value(const char *flag)
{
    const char *equals = strchr(flag, '=');
    return equals ? equals + 1 : NULL;
}

const char *flags_take_value(command_line *line, const char *flag)
{
    const char *attached = flag_attached_value(flag);
    return attached || line->count == 0 || is_flag(*line->arguments) ? attached : flags_next(line);
}
