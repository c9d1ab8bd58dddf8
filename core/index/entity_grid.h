/*
 * The entity index, cheap enough to rebuild every tick: discs sorted into rows and columns that
 * follow the crowd (see axis.h). Rows are tall and columns narrow, so a search reads a few long
 * runs. Discs much larger than most go into further tiers, lest they widen every search. Any thread
 * may search it.
 */
#ifndef SL_INDEX_ENTITY_GRID_H
#define SL_INDEX_ENTITY_GRID_H

#include "base/list.h"
#include "geometry/swept_box.h"
#include "index/axis.h"

typedef struct sl_disc {
    sl_vec center;
    double radius;
    uint32_t number; /* the caller's */
    uint32_t flags;  /* the caller's */
} sl_disc;

/* The kernels test this many discs at once. */
enum { SL_DISC_LANES = 8 };

/* The discs again in floats, measured from `origin`, with SL_DISC_LANES of padding at the end. */
typedef struct sl_float_discs {
    const float *x, *y, *radius;
    sl_vec origin;
} sl_float_discs;

/* Grows a radius by the disc's share of the rounding in a test, which takes fewer than 16 roundings
 * of a float. The last term keeps squares from underflowing; overflow only lets more through. */
static inline float sl_padded_radius(float x, float y, float radius)
{
    return radius + (fabsf(x) + fabsf(y) + radius) * 0x1p-20F + 0x1p-60F;
}

typedef struct sl_tier {
    const sl_disc *discs; /* row by row, then column by column, then in the order given */
    sl_float_discs approximate;
    const uint32_t *cell_starts;
    uint32_t first_place; /* of its discs among the whole index's */
    uint32_t count;
    sl_axis x, y;  /* both even, or both fitted */
    double radius; /* the largest */
    const struct sl_tier *next;
} sl_tier;

/* The bounds of the centres. */
static inline sl_bounds sl_tier_bounds(const sl_tier *tier)
{
    return (sl_bounds){{tier->x.extent.low, tier->y.extent.low},
                       {tier->x.extent.high, tier->y.extent.high}};
}

/* Where each cell of the row starts among the discs, and the last ends. */
static inline const uint32_t *sl_tier_row(const sl_tier *tier, uint32_t row)
{
    return &tier->cell_starts[(size_t)row * tier->x.bins];
}

/* Widens a reach to cover the rounding in a distance that a caller works out. */
#define SL_REACH_SLACK (1 + 0x1p-46)

/* A block of cells. Its right-hand column is the first that it lacks. */
typedef struct sl_tier_rect {
    const sl_tier *tier;
    uint32_t left, right, bottom, top;
    size_t most; /* its discs, and one more for each row; 0 for no cells */
} sl_tier_rect;

/* Holds every disc that may meet the bounds. */
static inline sl_tier_rect sl_tier_rect_over(const sl_tier *tier, sl_bounds bounds)
{
    sl_bounds wide = sl_bounds_grow(bounds, tier->radius * SL_REACH_SLACK);
    if (!sl_bounds_intersect(wide, sl_tier_bounds(tier))) {
        return (sl_tier_rect){0};
    }
    sl_tier_rect rect = {
        .tier = tier,
        .left = sl_axis_bin(&tier->x, wide.min.x),
        .right = sl_axis_bin(&tier->x, sl_max(wide.min.x, wide.max.x)) + 1,
        .bottom = sl_axis_bin(&tier->y, wide.min.y),
        .top = sl_axis_bin(&tier->y, wide.max.y),
    };
    for (uint32_t row = rect.bottom; row <= rect.top; row++) {
        rect.most += sl_tier_row(tier, row)[rect.right] - sl_tier_row(tier, row)[rect.left] + 1;
    }
    return rect;
}

typedef struct sl_entity_grid {
    const sl_disc *discs; /* tier by tier */
    const sl_tier *tiers;
    sl_bounds bounds; /* of the centres */
} sl_entity_grid;

/* About what an index takes of its arena for each disc. */
enum { SL_GRID_BYTES_PER_DISC = sizeof(sl_disc) + 3 * sizeof(float) + sizeof(uint32_t) };

/* Reorders the discs given, and keeps a copy. */
bool sl_entity_grid_build(sl_context *context, sl_arena *arena, sl_entity_grid *index,
                          sl_disc *discs, size_t count);

typedef SL_LIST(const sl_disc *) sl_discs;

/* Appends, in no promised order, the discs that may meet the swept box. */
void sl_entity_grid_gather(sl_context *context, const sl_entity_grid *index,
                           const sl_swept_box *swept, sl_discs *found);

/* The same for the discs that may come within `reach` of a point. */
void sl_entity_grid_around(sl_context *context, const sl_entity_grid *index, sl_vec center,
                           double reach, sl_discs *found);

/* A disc, and a bit for each of the others from `window` on that may meet it. */
typedef struct sl_pair_mask {
    uint32_t disc, window, lanes;
} sl_pair_mask;

typedef struct sl_pair_batch {
    const sl_disc *discs, *others; /* what its matches index */
    const sl_pair_mask *items;
    size_t count;
} sl_pair_batch;

/* Kept packed, because in a dense crowd fresh memory costs more than the tests do. */
typedef struct sl_disc_pairs {
    SL_LIST(sl_pair_batch) batches;
    size_t count; /* of pairs */
} sl_disc_pairs;

/* Appends each pair of discs that may meet, once. */
void sl_entity_grid_pairs(sl_context *context, const sl_entity_grid *index, sl_disc_pairs *pairs);

/* About how far from a point to look for the centres of `count` discs. It may be INFINITY. */
double sl_entity_grid_radius_for(const sl_entity_grid *index, sl_vec point, double count);

#endif
