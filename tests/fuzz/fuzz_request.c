/*
 * Whole requests, JSON and packed, to every route: the reader against the oracle, on one
 * thread and on several. An input is requests as session_send takes them, between "\n---\n".
 */
#include <stdint.h>
#include <string.h>

#include "support/triplets.h"

static const char separator[] = "\n---\n";

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const char *end = (const char *)data + size;
    triplets three = triplets_open();
    for (const char *at = (const char *)data; at < end;) {
        const char *next = memmem(at, (size_t)(end - at), separator, strlen(separator));
        triplets_send(&three, at, (size_t)((next ? next : end) - at));
        at = next ? next + strlen(separator) : end;
    }
    triplets_close(&three);
    return 0;
}
