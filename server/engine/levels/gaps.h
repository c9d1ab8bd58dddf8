/* Finds hairline gaps, where walls look joined in the editor but let sight and shots through. */
#ifndef ENGINE_LEVELS_GAPS_H
#define ENGINE_LEVELS_GAPS_H

#include "levels/reader.h"

/* Warns where an end or corner of one of the first `count` walls just misses any wall. */
void gaps_report(level_reader *reader, size_t count);

#endif
