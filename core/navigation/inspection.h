/* The tests that a search puts off until it takes an arrival from its queue. */
#ifndef SL_NAVIGATION_INSPECTION_H
#define SL_NAVIGATION_INSPECTION_H

#include "navigation/search.h"

/*
 * Tests what was put off when the arrival was queued, since most are never taken out again. One
 * that loses a tie is tested too, since a loose corner on its leg could make it win.
 */
bool sl_passes_inspection(sl_search *search, sl_arrival *arrival);

#endif
