/*
 * The entity index's inner loops, compiled once around each kernel. A run of discs is read in
 * windows of SL_DISC_LANES, and no branch depends on what a window holds.
 */
#ifndef SL_INDEX_DISC_SCAN_H
#define SL_INDEX_DISC_SCAN_H

#include "base/prefetch.h"
#include "index/disc_kernel.h"

/* The including file defines these two. This returns a bit for each disc of the window at `first`
 * that may meet the probe. */
static inline unsigned lanes_in_reach(const sl_float_discs *approximate, size_t first,
                                      sl_disc_probe probe);

/* Lists the window's discs whose bits are set, and returns how many. It may write a whole window.
 */
static inline size_t list_lanes(const sl_disc *window, unsigned lanes, const sl_disc **list);

/* The lanes of the window at `first` that lie before `end`. */
static inline unsigned lanes_before(uint32_t first, uint32_t end)
{
    uint32_t left = end - first;
    return (1U << (left < SL_DISC_LANES ? left : SL_DISC_LANES)) - 1;
}

static inline void scan_around(sl_context *context, const sl_tier *tier, sl_vec center,
                               double reach, sl_discs *found)
{
    sl_tier_rect rect = sl_tier_rect_over(tier, sl_bounds_around(center, reach * SL_REACH_SLACK));
    if (rect.most == 0 || !sl_spend(context, 1 + rect.most / 2) ||
        !SL_RESERVE(context, found, rect.most + SL_DISC_LANES)) {
        return;
    }
    const sl_float_discs approximate = tier->approximate;
    const sl_disc *discs = tier->discs;
    sl_vec place = sl_sub(center, approximate.origin);
    sl_disc_probe probe = {(float)place.x, (float)place.y, (float)sl_min(reach, 1e37)};
    probe.radius = sl_padded_radius(probe.x, probe.y, probe.radius);
    const sl_disc **next = &found->items[found->count];
    for (uint32_t row = rect.bottom; row <= rect.top; row++) {
        uint32_t first = sl_tier_row(tier, row)[rect.left];
        uint32_t end = sl_tier_row(tier, row)[rect.right];
        do {
            /* The caller reads the discs next, and need not wait for them after their floats. */
            sl_prefetch_bytes(&discs[first], SL_DISC_LANES * sizeof *discs);
            unsigned lanes = lanes_in_reach(&approximate, first, probe) & lanes_before(first, end);
            next += list_lanes(&discs[first], lanes, next);
            first += SL_DISC_LANES;
        } while (first < end);
    }
    found->count = (size_t)(next - found->items);
}

enum { MATCHES_PER_BATCH = 128 };

typedef struct pairing {
    sl_context *context;
    const sl_tier *tier;
    sl_disc_pairs *pairs;
    uint32_t *climbers; /* the discs of the row in hand that reach a later row */
    sl_pair_mask batch[MATCHES_PER_BATCH];
} pairing;

static void keep_batch(pairing *scan, size_t match_count)
{
    sl_context *context = scan->context;
    size_t pair_count = 0;
    for (size_t i = 0; i < match_count; i++) {
        pair_count += (size_t)__builtin_popcount(scan->batch[i].lanes);
    }
    if (pair_count > 0 && sl_spend(context, pair_count)) {
        const sl_disc *discs = scan->tier->discs;
        const sl_pair_mask *kept =
            sl_duplicate(context, &context->scratch, scan->batch, match_count, sizeof *kept);
        SL_PUSH(context, &scan->pairs->batches, (sl_pair_batch){discs, discs, kept, match_count});
        scan->pairs->count += pair_count;
    }
}

/* These three test a disc against others. They take and return the number of matches in the batch,
 * which so stays in a register. */
static inline size_t match_window(pairing *scan, const sl_float_discs *approximate, uint32_t disc,
                                  uint32_t first, uint32_t end, size_t match_count)
{
    sl_disc_probe probe = {approximate->x[disc], approximate->y[disc], approximate->radius[disc]};
    unsigned lanes = lanes_in_reach(approximate, first, probe) & lanes_before(first, end);
    scan->batch[match_count] = (sl_pair_mask){disc, first, lanes};
    return match_count + (lanes != 0);
}

/* Leaves room in the batch. */
__attribute__((noinline)) static size_t match_rest(pairing *scan, uint32_t disc, uint32_t first,
                                                   uint32_t end, size_t match_count)
{
    for (;; first += SL_DISC_LANES) {
        if (match_count == MATCHES_PER_BATCH) {
            keep_batch(scan, match_count);
            match_count = 0;
        }
        if (first >= end || !sl_spend(scan->context, 2)) {
            return match_count;
        }
        match_count = match_window(scan, &scan->tier->approximate, disc, first, end, match_count);
    }
}

static inline size_t match_run(pairing *scan, const sl_float_discs *approximate, uint32_t disc,
                               uint32_t first, uint32_t end, size_t match_count)
{
    match_count = match_window(scan, approximate, disc, first, end, match_count);
    if (__builtin_expect(end - first > SL_DISC_LANES || match_count == MATCHES_PER_BATCH, 0)) {
        return match_rest(scan, disc, first + SL_DISC_LANES, end, match_count);
    }
    return match_count;
}

/* No disc of a later row has its centre below this. */
static inline double row_ceiling(const sl_tier *tier, uint32_t row)
{
    return row + 1 < tier->y.bins ? sl_axis_span(&tier->y, row + 1, row + 1).low : INFINITY;
}

/* Pairs each disc of a row with those after it there. Returns the number of climbers. */
static inline size_t pair_along(pairing *scan, uint32_t row)
{
    const sl_tier tier = *scan->tier; /* a copy, which the stores below cannot change */
    const uint32_t *starts = sl_tier_row(&tier, row);
    double reach = 2 * tier.radius;
    double ceiling = row_ceiling(&tier, row);
    size_t climber_count = 0;
    size_t match_count = 0;
    uint32_t row_end = starts[tier.x.bins];
    for (uint32_t disc = starts[0]; disc < row_end; disc++) {
        sl_vec center = tier.discs[disc].center;
        uint32_t end = starts[sl_axis_bin(&tier.x, center.x + reach) + 1];
        match_count = match_run(scan, &tier.approximate, disc, disc + 1, end, match_count);
        scan->climbers[climber_count] = disc;
        climber_count += center.y + reach >= ceiling;
    }
    keep_batch(scan, match_count);
    sl_spend(scan->context, 1 + 2 * (uint64_t)(row_end - starts[0]));
    return climber_count;
}

/* Pairs the climbers with a later row, and keeps those that reach beyond it. */
static inline size_t pair_climbers(pairing *scan, uint32_t row, size_t climber_count)
{
    const sl_tier tier = *scan->tier;
    const uint32_t *starts = sl_tier_row(&tier, row);
    double reach = 2 * tier.radius;
    double ceiling = row_ceiling(&tier, row);
    size_t kept = 0;
    size_t match_count = 0;
    for (size_t i = 0; i < climber_count; i++) {
        uint32_t disc = scan->climbers[i];
        sl_vec center = tier.discs[disc].center;
        uint32_t first = starts[sl_axis_bin(&tier.x, center.x - reach)];
        uint32_t end = starts[sl_axis_bin(&tier.x, center.x + reach) + 1];
        match_count = match_run(scan, &tier.approximate, disc, first, end, match_count);
        scan->climbers[kept] = disc;
        kept += center.y + reach >= ceiling;
    }
    keep_batch(scan, match_count);
    return kept;
}

static inline void scan_pairs(sl_context *context, const sl_tier *tier, sl_disc_pairs *pairs)
{
    pairing scan;
    scan.context = context;
    scan.tier = tier;
    scan.pairs = pairs;
    scan.climbers = SL_SCRATCH(context, uint32_t, tier->count);
    for (uint32_t row = 0; scan.climbers && row < tier->y.bins && !sl_failed(context); row++) {
        size_t climbers = pair_along(&scan, row);
        for (uint32_t later = row + 1; climbers > 0 && sl_spend(context, 2 * climbers); later++) {
            climbers = pair_climbers(&scan, later, climbers);
        }
    }
}

#endif
