#ifndef TESTS_SUPPORT_TOUR_H
#define TESTS_SUPPORT_TOUR_H

#include "support/landscape.h"

/*
 * Asks every kind of query at each of some places that the seed picks, and mixes every bit of the
 * answers into the hash. It resets the context as it goes, and stops at the first failure.
 */
sl_status tour(sl_context *context, const landscape *land, uint64_t seed, size_t visits,
               uint64_t *hash);

#endif
