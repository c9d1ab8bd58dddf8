/* Foundry VTT scenes. */
#include "support/level_check.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const char *const rules[] = {NULL};
    check_level(data, size, LEVEL_FOUNDRY, rules);
    return 0;
}
