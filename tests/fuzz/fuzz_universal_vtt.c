/* Universal VTT files. */
#include "support/level_check.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const char *const rules[] = {"layer:portals", NULL};
    check_level(data, size, LEVEL_UNIVERSAL_VTT, rules);
    return 0;
}
