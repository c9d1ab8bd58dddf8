#include "index/disc_scan.h"

static inline unsigned lanes_in_reach(const sl_float_discs *approximate, size_t first,
                                      sl_disc_probe probe)
{
    static const unsigned BITS[SL_DISC_LANES] = {1, 2, 4, 8, 16, 32, 64, 128};
    unsigned lanes = 0;
#pragma GCC unroll 2 /* unrolled whole, it would not be vectorised */
    for (size_t lane = 0; lane < SL_DISC_LANES; lane++) {
        float x = approximate->x[first + lane] - probe.x;
        float y = approximate->y[first + lane] - probe.y;
        float reach = approximate->radius[first + lane] + probe.radius;
        lanes |= BITS[lane] & -(unsigned)(x * x + y * y <= reach * reach);
    }
    return lanes;
}

static inline size_t list_lanes(const sl_disc *window, unsigned lanes, const sl_disc **list)
{
    size_t count = 0;
    for (; lanes; lanes &= lanes - 1) {
        list[count++] = &window[__builtin_ctz(lanes)];
    }
    return count;
}

void sl_scan_around_portable(sl_context *context, const sl_tier *tier, sl_vec center, double reach,
                             sl_discs *found)
{
    scan_around(context, tier, center, reach, found);
}

void sl_scan_pairs_portable(sl_context *context, const sl_tier *tier, sl_disc_pairs *pairs)
{
    scan_pairs(context, tier, pairs);
}
