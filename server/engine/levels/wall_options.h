/* What a rule's options or an item's properties say about the walls that the item becomes. */
#ifndef ENGINE_LEVELS_WALL_OPTIONS_H
#define ENGINE_LEVELS_WALL_OPTIONS_H

#include <sightline/scene.h>

typedef enum wall_option {
    OPTION_NONE = 0,
    OPTION_BLOCKS = 1 << 0,
    OPTION_ONE_WAY = 1 << 1,
    OPTION_OPEN = 1 << 2,
    OPTION_RESTITUTION = 1 << 3,
} wall_option;

/* A zeroed struct gives no option. An option that is not given is zero. */
typedef struct wall_options {
    unsigned given; /* a wall_option for each */
    unsigned blocks;
    bool one_way, open;
    double restitution;
} wall_options;

/* Returns the option whose name is the first `length` bytes, in any case, or OPTION_NONE. */
wall_option wall_option_named(const char *name, size_t length);

/* Describes the values that an option takes, for messages. */
const char *wall_option_usage(wall_option option);

/* Sets an option from its text. Returns false, and changes nothing, if the text is not valid. */
bool wall_options_set(wall_options *options, wall_option option, const char *text);

/* Each option that `own` gives overrides that of `inherited`. */
wall_options wall_options_over(wall_options own, wall_options inherited);

/* Whether both give the same walls. */
bool wall_options_equal(wall_options a, wall_options b);

sl_wall wall_options_apply(wall_options options, sl_shape shape);

#endif
