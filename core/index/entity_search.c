/* Searches of one entity index, tier by tier, and an estimate of its density around a point. */
#include "index/entity_search.h"

#include "base/simd_dispatch.h"

static void gather_tier(sl_context *context, const sl_tier *tier, const sl_swept_box *swept,
                        sl_discs *found)
{
    sl_swept_box wide = sl_swept_box_grow(*swept, tier->radius * SL_REACH_SLACK);
    sl_bounds bounds = sl_swept_box_bounds(&wide);
    if (!sl_bounds_intersect(bounds, sl_tier_bounds(tier))) {
        return;
    }
    uint32_t last_row = sl_axis_bin(&tier->y, bounds.max.y);
    for (uint32_t row = sl_axis_bin(&tier->y, bounds.min.y); row <= last_row; row++) {
        sl_range y = sl_axis_span(&tier->y, row, row);
        sl_range x = sl_swept_box_across(&wide, y.low, y.high);
        uint32_t first = sl_tier_row(tier, row)[sl_axis_bin(&tier->x, x.low)];
        uint32_t end = sl_tier_row(tier, row)[sl_axis_bin(&tier->x, x.high) + 1];
        if (!sl_spend(context, 1 + end - first) || !SL_RESERVE(context, found, end - first)) {
            return;
        }
        for (const sl_disc *disc = &tier->discs[first]; disc < &tier->discs[end]; disc++) {
            found->items[found->count] = disc;
            found->count +=
                sl_swept_box_may_intersect(swept, disc->center, disc->center, disc->radius);
        }
    }
}

void sl_entity_grid_gather(sl_context *context, const sl_entity_grid *index,
                           const sl_swept_box *swept, sl_discs *found)
{
    for (const sl_tier *tier = index->tiers; tier; tier = tier->next) {
        gather_tier(context, tier, swept, found);
    }
}

void sl_entity_grid_around(sl_context *context, const sl_entity_grid *index, sl_vec center,
                           double reach, sl_discs *found)
{
    for (const sl_tier *tier = index->tiers; tier; tier = tier->next) {
        SL_KERNELS(context, sl_disc_kernels)->around(context, tier, center, reach, found);
    }
}

static void pair_across(sl_context *context, const sl_tier *small, const sl_tier *large,
                        sl_disc_pairs *pairs)
{
    sl_discs near = {0};
    for (size_t i = 0; i < large->count && sl_spend(context, 1); i++) {
        const sl_disc *disc = &large->discs[i];
        near.count = 0;
        SL_KERNELS(context, sl_disc_kernels)
            ->around(context, small, disc->center, disc->radius, &near);
        sl_pair_mask *masks = near.count > 0 ? SL_SCRATCH(context, sl_pair_mask, near.count) : NULL;
        if (!masks) {
            continue;
        }
        for (size_t j = 0; j < near.count; j++) {
            masks[j] = (sl_pair_mask){0, (uint32_t)(near.items[j] - small->discs), 1};
        }
        SL_PUSH(context, &pairs->batches, (sl_pair_batch){disc, small->discs, masks, near.count});
        pairs->count += near.count;
    }
}

void sl_entity_grid_pairs(sl_context *context, const sl_entity_grid *index, sl_disc_pairs *pairs)
{
    for (const sl_tier *tier = index->tiers; tier; tier = tier->next) {
        SL_KERNELS(context, sl_disc_kernels)->pairs(context, tier, pairs);
        for (const sl_tier *larger = tier->next; larger; larger = larger->next) {
            pair_across(context, tier, larger, pairs);
        }
    }
}

/* The size of a rectangle of cells, and how many discs it holds. */
typedef struct density {
    sl_vec size;
    double count;
} density;

/* Some neighbouring bins of a fitted axis. */
typedef struct bin_range {
    uint32_t first, end;
    double length;
} bin_range;

/* A bin that spans a gap makes the crowd beside it seem thin, and a search that starts too wide
 * costs far more than one that starts too narrow. So the denser end bounds the length. */
static bin_range bins_around(const sl_axis *axis, double value, uint32_t each_way)
{
    enum { MAX_UNEVEN = 3 };
    uint32_t bin = sl_axis_bin(axis, value);
    uint32_t first = bin > each_way ? bin - each_way : 0;
    uint32_t end = bin + each_way < axis->bins ? bin + each_way + 1 : axis->bins;
    const double *cuts = axis->cuts;
    double length = cuts[end] - cuts[first];
    if (end - first > each_way) {
        double denser =
            sl_min(cuts[first + each_way] - cuts[first], cuts[end] - cuts[end - each_way]);
        length = sl_min(length, MAX_UNEVEN * denser * (end - first) / each_way);
    }
    return (bin_range){first, end, length};
}

static density density_around(const sl_tier *tier, sl_vec point)
{
    bin_range x = bins_around(&tier->x, point.x, 4);
    bin_range y = bins_around(&tier->y, point.y, 1);
    uint32_t count = 1;
    for (uint32_t row = y.first; row < y.end; row++) {
        count += sl_tier_row(tier, row)[x.end] - sl_tier_row(tier, row)[x.first];
    }
    return (density){{x.length, y.length}, count};
}

double sl_entity_grid_radius_for(const sl_entity_grid *index, sl_vec point, double count)
{
    const sl_tier *tier = index->tiers;
    if (!tier || (!tier->next && count >= tier->count)) {
        return INFINITY;
    }
    sl_bounds bounds = sl_tier_bounds(tier);
    density near = tier->x.cuts ? density_around(tier, point)
                                : (density){sl_sub(bounds.max, bounds.min), tier->count};
    double share = count / near.count;
    double along_a_line = sl_magnitude(near.size) * share / 2;
    return sl_max(sqrt(near.size.x * near.size.y * share * (1 / SL_PI)), along_a_line);
}
