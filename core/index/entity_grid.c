#include "index/entity_grid.h"

/* Covers the rounding in a squared distance. */
#define SQUARE_SLACK (1 + 0x1p-46)

typedef struct disc_run {
    const sl_disc *first, *end;
} disc_run;

static disc_run run_of(const sl_tier *tier, uint32_t row, uint32_t first, uint32_t last)
{
    const uint32_t *starts = &tier->cell_starts[(size_t)row * tier->x.slots];
    return (disc_run){&tier->discs[starts[first]], &tier->discs[starts[last + 1]]};
}

static size_t run_length(disc_run run)
{
    return (size_t)(run.end - run.first);
}

static bool may_reach(const sl_disc *disc, sl_vec center, double reach)
{
    sl_vec offset = sl_sub(disc->center, center);
    double both = reach + disc->radius;
    return sl_dot(offset, offset) <= both * both * SQUARE_SLACK + 0x1p-900;
}

static void gather_tier(sl_context *context, const sl_tier *tier, const sl_swath *swath,
                        sl_discs *found)
{
    sl_swath wide = sl_swath_grow(*swath, tier->radius * SQUARE_SLACK);
    sl_bounds bounds = sl_swath_bounds(&wide);
    uint32_t last_row = sl_axis_slot(&tier->y, bounds.max.y);
    for (uint32_t row = sl_axis_slot(&tier->y, bounds.min.y); row <= last_row; row++) {
        sl_range x = sl_swath_across(&wide, tier->y.cuts[row], tier->y.cuts[row + 1]);
        disc_run run =
            run_of(tier, row, sl_axis_slot(&tier->x, x.low), sl_axis_slot(&tier->x, x.high));
        if (!sl_spend(context, 1 + run_length(run)) ||
            !SL_RESERVE(context, found, run_length(run))) {
            return;
        }
        for (const sl_disc *disc = run.first; disc < run.end; disc++) {
            found->items[found->count] = disc;
            found->count += sl_swath_may_meet(swath, disc->center, disc->center, disc->radius);
        }
    }
}

void sl_entity_grid_gather(sl_context *context, const sl_entity_grid *index, const sl_swath *swath,
                           sl_discs *found)
{
    for (const sl_tier *tier = index->tiers; tier; tier = tier->next) {
        gather_tier(context, tier, swath, found);
    }
}

static void gather_tier_around(sl_context *context, const sl_tier *tier, sl_vec center,
                               double reach, sl_bounds bounds, sl_discs *found)
{
    bounds = sl_bounds_grow(bounds, tier->radius * SQUARE_SLACK);
    uint32_t first = sl_axis_slot(&tier->x, bounds.min.x);
    uint32_t last = sl_axis_slot(&tier->x, bounds.max.x);
    uint32_t last_row = sl_axis_slot(&tier->y, bounds.max.y);
    for (uint32_t row = sl_axis_slot(&tier->y, bounds.min.y); row <= last_row; row++) {
        disc_run run = run_of(tier, row, first, last);
        if (!sl_spend(context, 1 + run_length(run) / 2) ||
            !SL_RESERVE(context, found, run_length(run))) {
            return;
        }
        size_t count = found->count;
        for (const sl_disc *disc = run.first; disc < run.end; disc++) {
            found->items[count] = disc;
            count += may_reach(disc, center, reach);
        }
        found->count = count;
    }
}

void sl_entity_grid_around_within(sl_context *context, const sl_entity_grid *index, sl_vec center,
                                  double reach, sl_bounds bounds, sl_discs *found)
{
    for (const sl_tier *tier = index->tiers; tier; tier = tier->next) {
        gather_tier_around(context, tier, center, reach, bounds, found);
    }
}

void sl_entity_grid_around(sl_context *context, const sl_entity_grid *index, sl_vec center,
                           double reach, sl_discs *found)
{
    sl_bounds bounds = sl_bounds_around(center, reach * SQUARE_SLACK);
    sl_entity_grid_around_within(context, index, center, reach, bounds, found);
}

static bool pair_with_run(sl_context *context, const sl_disc *disc, disc_run run,
                          sl_disc_pairs *pairs)
{
    if (!sl_spend(context, 1 + run_length(run)) || !SL_RESERVE(context, pairs, run_length(run))) {
        return false;
    }
    size_t count = pairs->count;
    for (const sl_disc *other = run.first; other < run.end; other++) {
        pairs->items[count] = (sl_disc_pair){disc, other};
        count += may_reach(other, disc->center, disc->radius);
    }
    pairs->count = count;
    return true;
}

/* Pairs a disc with those after it in its own row, and with those in the rows beyond. */
static bool pair_onward(sl_context *context, const sl_tier *tier, uint32_t row, uint32_t column,
                        const sl_disc *disc, sl_disc_pairs *pairs)
{
    sl_bounds bounds = sl_bounds_around(disc->center, (disc->radius + tier->radius) * SQUARE_SLACK);
    uint32_t last = column;
    while (tier->x.cuts[last + 1] <= bounds.max.x) {
        last++;
    }
    disc_run rest = {disc + 1, run_of(tier, row, column, last).end};
    bool going = pair_with_run(context, disc, rest, pairs);
    for (row++; going && tier->y.cuts[row] <= bounds.max.y; row++) {
        while (tier->x.cuts[column] > bounds.min.x) {
            column--;
        }
        going = pair_with_run(context, disc, run_of(tier, row, column, last), pairs);
    }
    return going;
}

static void pair_within(sl_context *context, const sl_tier *tier, sl_disc_pairs *pairs)
{
    for (uint32_t row = 0; row < tier->y.slots; row++) {
        for (uint32_t column = 0; column < tier->x.slots; column++) {
            disc_run cell = run_of(tier, row, column, column);
            for (const sl_disc *disc = cell.first; disc < cell.end; disc++) {
                if (!pair_onward(context, tier, row, column, disc, pairs)) {
                    return;
                }
            }
        }
    }
}

static void pair_across(sl_context *context, const sl_tier *small, const sl_tier *large,
                        sl_disc_pairs *pairs)
{
    sl_discs near = {0};
    size_t count = large->cell_starts[(size_t)large->x.slots * large->y.slots];
    for (size_t i = 0; i < count && !sl_failed(context); i++) {
        const sl_disc *disc = &large->discs[i];
        near.count = 0;
        gather_tier_around(context, small, disc->center, disc->radius,
                           sl_bounds_around(disc->center, disc->radius * SQUARE_SLACK), &near);
        for (size_t j = 0; j < near.count; j++) {
            SL_PUSH(context, pairs, (sl_disc_pair){near.items[j], disc});
        }
    }
}

void sl_entity_grid_pairs(sl_context *context, const sl_entity_grid *index, sl_disc_pairs *pairs)
{
    for (const sl_tier *tier = index->tiers; tier; tier = tier->next) {
        pair_within(context, tier, pairs);
        for (const sl_tier *larger = tier->next; larger; larger = larger->next) {
            pair_across(context, tier, larger, pairs);
        }
    }
}

/* The mean width of the slots around a value, with the outermost ending at the centres' bounds. */
static double slot_width(const sl_axis *axis, double value, double low, double high)
{
    enum { NEIGHBORS = 2 };
    uint32_t slot = sl_axis_slot(axis, value);
    uint32_t first = slot > NEIGHBORS ? slot - NEIGHBORS : 0;
    uint32_t end = slot + NEIGHBORS < axis->slots ? slot + NEIGHBORS + 1 : axis->slots;
    return (sl_min(axis->cuts[end], high) - sl_max(axis->cuts[first], low)) / (end - first);
}

double sl_entity_grid_spacing(const sl_entity_grid *index, sl_vec point)
{
    const sl_tier *tier = index->tiers;
    if (!tier || tier->x.slots == 1) {
        return INFINITY;
    }
    double width = slot_width(&tier->x, point.x, index->bounds.min.x, index->bounds.max.x);
    double height = slot_width(&tier->y, point.y, index->bounds.min.y, index->bounds.max.y);
    double across = sl_max(sqrt(width * height), sl_max(width, height) / tier->x.slots);
    return across / sqrt(SL_DISCS_PER_CELL);
}
