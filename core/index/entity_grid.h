/*
 * The entity index, cheap enough to rebuild every tick: discs sorted into rows and columns that
 * are cut where the crowd is, so clusters and strays cost nothing extra. Discs much larger than
 * most go into further tiers, lest they widen every search. Any thread may search it.
 */
#ifndef SL_INDEX_ENTITY_GRID_H
#define SL_INDEX_ENTITY_GRID_H

#include "base/list.h"
#include "geometry/swath.h"

typedef struct sl_disc {
    sl_vec center;
    double radius;
    uint32_t number; /* the caller's */
    uint32_t flags;  /* the caller's */
} sl_disc;

/* Slot i holds the values from cuts[i] up to cuts[i + 1]; the outermost cuts are infinite. */
typedef struct sl_axis {
    const double *cuts;
    uint32_t slots;
} sl_axis;

typedef struct sl_tier {
    const sl_disc *discs; /* row by row, then column by column, then in the order given */
    const uint32_t *cell_starts;
    sl_axis x, y;
    double radius; /* the largest */
    const struct sl_tier *next;
} sl_tier;

typedef struct sl_entity_grid {
    const sl_tier *tiers;
    sl_bounds bounds; /* of the centres */
} sl_entity_grid;

/* Reorders the discs given, and keeps a copy. */
bool sl_entity_grid_build(sl_context *context, sl_arena *arena, sl_entity_grid *index,
                          sl_disc *discs, size_t count);

typedef SL_LIST(const sl_disc *) sl_discs;

/* Appends, in no promised order, the discs that may meet the swath. */
void sl_entity_grid_gather(sl_context *context, const sl_entity_grid *index, const sl_swath *swath,
                           sl_discs *found);

/* The same for the discs that may come within `reach` of a point. */
void sl_entity_grid_around(sl_context *context, const sl_entity_grid *index, sl_vec center,
                           double reach, sl_discs *found);

/* The same, but free to leave out those that do not also meet `bounds`, such as a cone's. */
void sl_entity_grid_around_within(sl_context *context, const sl_entity_grid *index, sl_vec center,
                                  double reach, sl_bounds bounds, sl_discs *found);

typedef struct sl_disc_pair {
    const sl_disc *first, *second;
} sl_disc_pair;

typedef SL_LIST(sl_disc_pair) sl_disc_pairs;

/* Appends each pair of discs that may meet, once. */
void sl_entity_grid_pairs(sl_context *context, const sl_entity_grid *index, sl_disc_pairs *pairs);

/* About how far apart the discs near a point are: a fair first radius for a search. */
double sl_entity_grid_spacing(const sl_entity_grid *index, sl_vec point);

/* A binary search without branches, which here would be unpredictable. */
static inline uint32_t sl_axis_slot(const sl_axis *axis, double value)
{
    uint32_t slot = 0;
    for (uint32_t left = axis->slots; left > 1;) {
        uint32_t half = left / 2;
        slot += axis->cuts[slot + half] <= value ? half : 0;
        left -= half;
    }
    return slot;
}

enum { SL_DISCS_PER_CELL = 4 };

#endif
