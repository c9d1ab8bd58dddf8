/* The operations that simd.h declares, for any processor. */
#ifndef SL_BASE_SIMD_PORTABLE_H
#define SL_BASE_SIMD_PORTABLE_H

#include <string.h>

/* Compilers turn such a loop back into one or two vector instructions. */
#define SL_RETURN_EACH(type, lanes, expression)                                                    \
    type result = {0};                                                                             \
    _Pragma("GCC unroll 1") for (int i = 0; i < (lanes); i++)                                      \
    {                                                                                              \
        result[i] = (expression);                                                                  \
    }                                                                                              \
    return result

static inline floats min_floats(floats a, floats b)
{
    SL_RETURN_EACH(floats, FLOAT_LANES, a[i] < b[i] ? a[i] : b[i]);
}

static inline floats max_floats(floats a, floats b)
{
    SL_RETURN_EACH(floats, FLOAT_LANES, a[i] > b[i] ? a[i] : b[i]);
}

static inline floats sqrt_floats(floats a)
{
    SL_RETURN_EACH(floats, FLOAT_LANES, sqrtf(a[i]));
}

static inline ints max_ints(ints a, ints b)
{
    SL_RETURN_EACH(ints, FLOAT_LANES, a[i] > b[i] ? a[i] : b[i]);
}

static inline shorts max_shorts(shorts a, shorts b)
{
    SL_RETURN_EACH(shorts, SHORT_LANES, (int16_t)(a[i] > b[i] ? a[i] : b[i]));
}

static inline int32_t greatest_lane(ints lanes)
{
    ints two = max_ints(lanes, (ints){lanes[2], lanes[3], lanes[0], lanes[1]});
    return two[0] > two[1] ? two[0] : two[1];
}

static inline shorts subtract_saturated(shorts a, shorts b)
{
    return (shorts)((ushorts)max_shorts(a, b | INT16_MIN) - (ushorts)b);
}

static inline unsigned sign_bits(ints lanes)
{
    ints bits = (lanes < 0) & (ints){1, 2, 4, 8};
    return (unsigned)(bits[0] | bits[1] | bits[2] | bits[3]);
}

static inline size_t count_lanes(unsigned mask)
{
    static const uint8_t COUNTS[] = {0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4};
    return (size_t)COUNTS[mask & 15] + COUNTS[mask >> 4];
}

/* A lane whose bit is clear is overwritten by the next lane. */
static inline void compress_store(void *place, ints lanes, unsigned mask)
{
    for (unsigned lane = 0; lane < FLOAT_LANES; lane++) {
        int32_t value = lanes[lane];
        size_t before = count_lanes(mask & ((1U << lane) - 1));
        memcpy((char *)place + before * sizeof value, &value, sizeof value);
    }
}

static inline void compress_addresses(void *place, const void *items, uint32_t size, unsigned mask)
{
    for (char *next = place; mask; mask &= mask - 1, next += sizeof items) {
        const void *address = (const char *)items + (size_t)__builtin_ctz(mask) * size;
        memcpy(next, &address, sizeof address);
    }
}

#endif
