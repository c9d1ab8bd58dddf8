/*
 * The code of the kernels in disc_kernels.h. A run of discs is read in windows of SL_DISC_LANES,
 * and no branch depends on what a window holds.
 */
#ifndef SL_INDEX_DISC_SCAN_H
#define SL_INDEX_DISC_SCAN_H

#include "base/prefetch.h"
#include "base/simd.h"
#include "index/disc_kernels.h"

/* A disc relative to a tier's origin, with its sl_padded_radius. */
typedef struct float_disc {
    float x, y, radius;
} float_disc;

/* A bit for each disc of the window at `first` that may meet the probe. */
static inline unsigned lanes_in_reach(const sl_float_discs *discs, size_t first, float_disc probe)
{
    unsigned lanes = 0;
    for (unsigned lane = 0; lane < SL_DISC_LANES; lane += FLOAT_LANES) {
        floats x = load_floats(&discs->x[first + lane]) - probe.x;
        floats y = load_floats(&discs->y[first + lane]) - probe.y;
        floats reach = load_floats(&discs->radius[first + lane]) + probe.radius;
        lanes |= sign_bits(x * x + y * y <= reach * reach) << lane;
    }
    return lanes;
}

/* The lanes of the window at `first` that lie before `end`. */
static inline unsigned lanes_before(uint32_t first, uint32_t end)
{
    uint32_t left = end - first;
    return (1U << (left < SL_DISC_LANES ? left : SL_DISC_LANES)) - 1;
}

static void scan_around(sl_context *context, const sl_tier *tier, sl_vec center, double reach,
                        sl_discs *found)
{
    sl_tier_rect rect = sl_tier_rect_over(tier, sl_bounds_around(center, reach * SL_REACH_SLACK));
    if (rect.most == 0 || !sl_spend(context, 1 + rect.most / 2) ||
        !SL_RESERVE(context, found, rect.most + SL_DISC_LANES)) {
        return;
    }
    const sl_float_discs approximate = tier->approximate;
    const sl_disc *discs = tier->discs;
    sl_vec place = sl_sub(center, approximate.origin);
    float_disc probe = {(float)place.x, (float)place.y, (float)sl_min(reach, SL_FLOAT_MAX_RADIUS)};
    probe.radius = sl_padded_radius(probe.x, probe.y, probe.radius);
    const sl_disc **next = &found->items[found->count];
    for (uint32_t row = rect.bottom; row <= rect.top; row++) {
        uint32_t first = sl_tier_row(tier, row)[rect.left];
        uint32_t end = sl_tier_row(tier, row)[rect.right];
        do {
            /* The caller will read the discs themselves next. */
            sl_prefetch_bytes(&discs[first], SL_DISC_LANES * sizeof *discs);
            unsigned lanes = lanes_in_reach(&approximate, first, probe) & lanes_before(first, end);
            compress_addresses(next, &discs[first], sizeof *discs, lanes);
            next += count_lanes(lanes);
            first += SL_DISC_LANES;
        } while (first < end);
    }
    found->count = (size_t)(next - found->items);
}

enum { MASKS_PER_BATCH = 128 };

typedef struct pairing {
    sl_context *context;
    const sl_tier *tier;
    sl_disc_pairs *pairs;
    uint32_t *overhangs; /* the discs of the current row that may reach a later row */
    sl_pair_mask batch[MASKS_PER_BATCH];
} pairing;

static void keep_batch(pairing *scan, size_t mask_count)
{
    sl_context *context = scan->context;
    size_t pair_count = 0;
    for (size_t i = 0; i < mask_count; i++) {
        pair_count += count_lanes(scan->batch[i].lanes);
    }
    if (pair_count > 0 && sl_spend(context, pair_count)) {
        const sl_disc *discs = scan->tier->discs;
        const sl_pair_mask *kept =
            sl_duplicate(context, &context->scratch, scan->batch, mask_count, sizeof *kept);
        SL_PUSH(context, &scan->pairs->batches, (sl_pair_batch){discs, discs, kept, mask_count});
        scan->pairs->count += pair_count;
    }
}

/* These three test one disc against others. They take and return the number of masks in the batch,
 * to keep that number in a register. */
static inline size_t test_window(pairing *scan, const sl_float_discs *approximate, uint32_t disc,
                                 uint32_t first, uint32_t end, size_t mask_count)
{
    assert(first <= end && mask_count < MASKS_PER_BATCH);
    float_disc probe = {approximate->x[disc], approximate->y[disc], approximate->radius[disc]};
    unsigned lanes = lanes_in_reach(approximate, first, probe) & lanes_before(first, end);
    scan->batch[mask_count] = (sl_pair_mask){disc, first, lanes};
    return mask_count + (lanes != 0);
}

/* The rare case of a long run or a full batch. Leaves room for one more mask. */
__attribute__((noinline)) static size_t test_long_run(pairing *scan, uint32_t disc, uint32_t first,
                                                      uint32_t end, size_t mask_count)
{
    for (;; first += SL_DISC_LANES) {
        if (mask_count == MASKS_PER_BATCH) {
            keep_batch(scan, mask_count);
            mask_count = 0;
        }
        if (first >= end || !sl_spend(scan->context, 2)) {
            return mask_count;
        }
        mask_count = test_window(scan, &scan->tier->approximate, disc, first, end, mask_count);
    }
}

static inline size_t test_run(pairing *scan, const sl_float_discs *approximate, uint32_t disc,
                              uint32_t first, uint32_t end, size_t mask_count)
{
    mask_count = test_window(scan, approximate, disc, first, end, mask_count);
    if (__builtin_expect(end - first > SL_DISC_LANES || mask_count == MASKS_PER_BATCH, 0)) {
        return test_long_run(scan, disc, first + SL_DISC_LANES, end, mask_count);
    }
    return mask_count;
}

/* No disc of a later row has its centre below this. */
static inline double row_ceiling(const sl_tier *tier, uint32_t row)
{
    return row + 1 < tier->y.bins ? sl_axis_span(&tier->y, row + 1, row + 1).low : INFINITY;
}

/* Pairs each disc with the later discs of its row. Returns the number of overhangs. */
static inline size_t pair_within_row(pairing *scan, uint32_t row)
{
    const sl_tier tier = *scan->tier; /* a copy, which the stores below cannot change */
    const uint32_t *starts = sl_tier_row(&tier, row);
    double reach = 2 * tier.radius;
    double ceiling = row_ceiling(&tier, row);
    size_t overhang_count = 0;
    size_t mask_count = 0;
    uint32_t row_end = starts[tier.x.bins];
    for (uint32_t disc = starts[0]; disc < row_end; disc++) {
        sl_vec center = tier.discs[disc].center;
        uint32_t end = starts[sl_axis_bin(&tier.x, center.x + reach) + 1];
        mask_count = test_run(scan, &tier.approximate, disc, disc + 1, end, mask_count);
        scan->overhangs[overhang_count] = disc;
        overhang_count += center.y + reach >= ceiling;
    }
    keep_batch(scan, mask_count);
    sl_spend(scan->context, 1 + 2 * (uint64_t)(row_end - starts[0]));
    return overhang_count;
}

/* Pairs the overhangs with a later row, and keeps those that reach beyond that row. */
static inline size_t pair_overhangs(pairing *scan, uint32_t row, size_t overhang_count)
{
    const sl_tier tier = *scan->tier;
    const uint32_t *starts = sl_tier_row(&tier, row);
    double reach = 2 * tier.radius;
    double ceiling = row_ceiling(&tier, row);
    size_t kept = 0;
    size_t mask_count = 0;
    for (size_t i = 0; i < overhang_count; i++) {
        uint32_t disc = scan->overhangs[i];
        sl_vec center = tier.discs[disc].center;
        uint32_t first = starts[sl_axis_bin(&tier.x, center.x - reach)];
        uint32_t end = starts[sl_axis_bin(&tier.x, center.x + reach) + 1];
        mask_count = test_run(scan, &tier.approximate, disc, first, end, mask_count);
        scan->overhangs[kept] = disc;
        kept += center.y + reach >= ceiling;
    }
    keep_batch(scan, mask_count);
    return kept;
}

static void scan_pairs(sl_context *context, const sl_tier *tier, sl_disc_pairs *pairs)
{
    pairing scan;
    scan.context = context;
    scan.tier = tier;
    scan.pairs = pairs;
    scan.overhangs = SL_SCRATCH(context, uint32_t, tier->count);
    for (uint32_t row = 0; scan.overhangs && row < tier->y.bins && !sl_failed(context); row++) {
        size_t overhangs = pair_within_row(&scan, row);
        for (uint32_t later = row + 1; overhangs > 0 && sl_spend(context, 2 * overhangs); later++) {
            overhangs = pair_overhangs(&scan, later, overhangs);
        }
    }
}

#define DISC_KERNELS                                                                               \
    {                                                                                              \
        scan_around, scan_pairs                                                                    \
    }

#endif
