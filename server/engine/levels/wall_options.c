/* Parses and combines the options of walls. */
#include "levels/wall_options.h"

#include <string.h>
#include <strings.h>

#include "base/number.h"

typedef struct keyword {
    const char *name;
    unsigned value;
} keyword;

/* The list ends with an entry that has no name, which is returned if nothing matches. */
static const keyword *find_keyword(const keyword *list, const char *text, size_t length)
{
    while (list->name &&
           (strlen(list->name) != length || strncasecmp(list->name, text, length) != 0)) {
        list++;
    }
    return list;
}

wall_option wall_option_named(const char *name, size_t length)
{
    static const keyword names[] = {{"blocks", OPTION_BLOCKS},
                                    {"one_way", OPTION_ONE_WAY},
                                    {"open", OPTION_OPEN},
                                    {"restitution", OPTION_RESTITUTION},
                                    {NULL, OPTION_NONE}};
    return (wall_option)find_keyword(names, name, length)->value;
}

const char *wall_option_usage(wall_option option)
{
    if (option == OPTION_BLOCKS) {
        return "a list of sight, motion and shots, or none";
    }
    return option == OPTION_RESTITUTION ? "a number that is at least 0" : "true or false";
}

static bool parse_channels(const char *text, unsigned *channels)
{
    static const keyword names[] = {{"sight", SL_SIGHT},      {"motion", SL_MOTION},
                                    {"shots", SL_SHOTS},      {"none", 0},
                                    {"all", SL_ALL_CHANNELS}, {NULL, 0}};
    static const char separators[] = ",|+ \t\r\n";
    bool has_word = false;
    for (text += strspn(text, separators); *text; text += strspn(text, separators)) {
        size_t length = strcspn(text, separators);
        const keyword *found = find_keyword(names, text, length);
        if (!found->name) {
            return false;
        }
        *channels |= found->value;
        has_word = true;
        text += length;
    }
    return has_word;
}

/* Other words are refused, since a game may have its own use for a property such as "open". */
static bool parse_flag(const char *text, bool *flag)
{
    static const keyword words[] = {{"true", true}, {"yes", true}, {"1", true},  {"false", false},
                                    {"no", false},  {"0", false},  {NULL, false}};
    const keyword *found = find_keyword(words, text, strlen(text));
    *flag = found->value;
    return found->name != NULL;
}

static bool parse_restitution(const char *text, double *number)
{
    const char *end = text + strlen(text);
    return number_parse(text, end, number) == end && *number >= 0 && *number <= SL_MAX_MAGNITUDE;
}

bool wall_options_set(wall_options *options, wall_option option, const char *text)
{
    wall_options own = {.given = option};
    bool valid = false;
    if (option == OPTION_BLOCKS) {
        valid = parse_channels(text, &own.blocks);
    } else if (option == OPTION_RESTITUTION) {
        valid = parse_restitution(text, &own.restitution);
    } else {
        valid = parse_flag(text, option == OPTION_OPEN ? &own.open : &own.one_way);
    }
    if (valid) {
        *options = wall_options_over(own, *options);
    }
    return valid;
}

wall_options wall_options_over(wall_options own, wall_options inherited)
{
    return (wall_options){
        .given = own.given | inherited.given,
        .blocks = own.given & OPTION_BLOCKS ? own.blocks : inherited.blocks,
        .one_way = own.given & OPTION_ONE_WAY ? own.one_way : inherited.one_way,
        .open = own.given & OPTION_OPEN ? own.open : inherited.open,
        .restitution = own.given & OPTION_RESTITUTION ? own.restitution : inherited.restitution,
    };
}

static unsigned blocks_of(wall_options options)
{
    return options.given & OPTION_BLOCKS ? options.blocks : SL_ALL_CHANNELS;
}

static double restitution_of(wall_options options)
{
    return options.given & OPTION_RESTITUTION ? options.restitution : 1;
}

bool wall_options_equal(wall_options a, wall_options b)
{
    return blocks_of(a) == blocks_of(b) && a.one_way == b.one_way && a.open == b.open &&
           restitution_of(a) == restitution_of(b);
}

sl_wall wall_options_apply(wall_options options, sl_shape shape)
{
    sl_wall wall = sl_wall_of(shape);
    wall.blocks = blocks_of(options);
    wall.one_way = options.one_way;
    wall.open = options.open;
    wall.restitution = restitution_of(options);
    return wall;
}
