/* LDtk projects and levels. */
#include "support/level_check.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const char *const rules[] = {"layer:Collisions",   "layer:Crates",          "value:rock",
                                        "class:Door;one_way", "tag:Moss;blocks=sight", NULL};
    check_level(data, size, LEVEL_LDTK, rules);
    return 0;
}
