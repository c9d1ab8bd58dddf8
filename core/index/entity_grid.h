/*
 * The layout of the entity index, which is cheap enough to rebuild every tick. Discs are sorted
 * into rows and columns that follow the crowd (see axis.h). Rows are tall and columns narrow, so a
 * search reads a few long runs. Discs much larger than most go into further tiers, so that they do
 * not widen every search. Any thread may search the index. See entity_search.h.
 */
#ifndef SL_INDEX_ENTITY_GRID_H
#define SL_INDEX_ENTITY_GRID_H

#include "base/list.h"
#include "geometry/tolerance.h"
#include "index/axis.h"
#include "index/float_error.h"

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

/* Pads a radius by the disc's share of the error in a test. Overflow only lets more through. */
static inline float sl_padded_radius(float x, float y, float radius)
{
    return radius + (fabsf(x) + fabsf(y) + radius) * SL_FLOAT_ERROR + SL_FLOAT_TINY_LENGTH;
}

/* One grid, of discs of similar size. */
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
#define SL_REACH_SLACK (1 + SL_ROUNDING)

/* A rectangle of cells. It includes the row `top`, but not the column `right`. */
typedef struct sl_tier_rect {
    const sl_tier *tier;
    uint32_t left, right, bottom, top;
    size_t most; /* the number of discs, plus one for each row; 0 if it is empty */
} sl_tier_rect;

/* The cells of every disc that may meet the bounds. */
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

#endif
