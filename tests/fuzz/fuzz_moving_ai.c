/* Moving AI maps, and with them the merging of cells. */
#include "support/level_check.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const char *const rules[] = {NULL};
    check_level(data, size, LEVEL_MOVING_AI, rules);
    return 0;
}
