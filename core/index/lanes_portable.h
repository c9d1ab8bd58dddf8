/* What lanes.h declares, for any processor. */
#ifndef SL_INDEX_LANES_PORTABLE_H
#define SL_INDEX_LANES_PORTABLE_H

#include <string.h>

#define SL_CHOOSE(mask, if_set, if_clear) (((mask) & (if_set)) | (~(mask) & (if_clear)))

static inline floats lesser(floats a, floats b)
{
    return (floats)SL_CHOOSE(a < b, (ints)a, (ints)b);
}

static inline floats greater(floats a, floats b)
{
    return (floats)SL_CHOOSE(a > b, (ints)a, (ints)b);
}

static inline floats square_root(floats a)
{
    return (floats){sqrtf(a[0]), sqrtf(a[1]), sqrtf(a[2]), sqrtf(a[3])};
}

static inline ints greater_ints(ints a, ints b)
{
    return SL_CHOOSE(a > b, a, b);
}

static inline shorts greater_shorts(shorts a, shorts b)
{
    return SL_CHOOSE(a > b, a, b);
}

static inline shorts subtract_clamped(shorts a, shorts b)
{
    shorts wrapped = (shorts)((ushorts)a - (ushorts)b);
    return SL_CHOOSE(((a ^ b) & (a ^ wrapped)) < 0, (a < 0) ^ INT16_MAX, wrapped);
}

static inline unsigned sign_bits(ints lanes)
{
    ints bits = (lanes < 0) & (ints){1, 2, 4, 8};
    return (unsigned)(bits[0] | bits[1] | bits[2] | bits[3]);
}

static inline void write_chosen(void *place, ints lanes, unsigned chosen)
{
    char *next = place;
    for (unsigned lane = 0; lane < FLOAT_LANES; lane++) {
        int32_t value = lanes[lane];
        memcpy(next, &value, sizeof value);
        next += (chosen >> lane & 1) * sizeof value;
    }
}

#endif
