/* Tiled maps. One reader takes TMX and JSON, so the format named here covers both. */
#include "support/level_check.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const char *const rules[] = {"layer:Ground",
                                        "value:1",
                                        "class:Door",
                                        "property:collides=true",
                                        "refine",
                                        "layer:Collision;one_way",
                                        NULL};
    check_level(data, size, LEVEL_TILED_XML, rules);
    return 0;
}
