/* The operations that simd.h declares, in WebAssembly's 128-bit vectors. */
#ifndef SL_BASE_SIMD_WASM_H
#define SL_BASE_SIMD_WASM_H

#include <wasm_simd128.h>

/* With a NaN, pmin and pmax give their first argument. */
static inline floats min_floats(floats a, floats b)
{
    return (floats)wasm_f32x4_pmin((v128_t)b, (v128_t)a);
}

static inline floats max_floats(floats a, floats b)
{
    return (floats)wasm_f32x4_pmax((v128_t)b, (v128_t)a);
}

static inline floats sqrt_floats(floats a)
{
    return (floats)wasm_f32x4_sqrt((v128_t)a);
}

static inline ints max_ints(ints a, ints b)
{
    return wasm_i32x4_max(a, b);
}

static inline shorts max_shorts(shorts a, shorts b)
{
    return (shorts)wasm_i16x8_max((v128_t)a, (v128_t)b);
}

static inline int32_t greatest_lane(ints lanes)
{
    ints two = max_ints(lanes, (ints){lanes[2], lanes[3], lanes[0], lanes[1]});
    return two[0] > two[1] ? two[0] : two[1];
}

static inline shorts subtract_saturated(shorts a, shorts b)
{
    return (shorts)wasm_i16x8_sub_sat((v128_t)a, (v128_t)b);
}

static inline unsigned sign_bits(ints lanes)
{
    return wasm_i32x4_bitmask(lanes);
}

static inline size_t count_lanes(unsigned mask)
{
    return (size_t)__builtin_popcount(mask);
}

/*
 * For each mask, the numbers of the bytes of its set lanes, lowest first. SL_BYTES(n) is those of
 * lane n.
 */
#define SL_BYTES(lane) (0x03020100U + 0x04040404U * (lane))
#define SL_ORDER(a, b, c, d)                                                                       \
    {                                                                                              \
        SL_BYTES(a), SL_BYTES(b), SL_BYTES(c), SL_BYTES(d)                                         \
    }
static const uint32_t BYTE_ORDERS[16][4] = {
    SL_ORDER(0, 0, 0, 0), SL_ORDER(0, 0, 0, 0), SL_ORDER(1, 0, 0, 0), SL_ORDER(0, 1, 0, 0),
    SL_ORDER(2, 0, 0, 0), SL_ORDER(0, 2, 0, 0), SL_ORDER(1, 2, 0, 0), SL_ORDER(0, 1, 2, 0),
    SL_ORDER(3, 0, 0, 0), SL_ORDER(0, 3, 0, 0), SL_ORDER(1, 3, 0, 0), SL_ORDER(0, 1, 3, 0),
    SL_ORDER(2, 3, 0, 0), SL_ORDER(0, 2, 3, 0), SL_ORDER(1, 2, 3, 0), SL_ORDER(0, 1, 2, 3),
};

static inline void compress_store(void *place, ints lanes, unsigned mask)
{
    wasm_v128_store(place, wasm_i8x16_swizzle(lanes, wasm_v128_load(BYTE_ORDERS[mask])));
}

/* An address has 32 bits here, so four fit in a vector. */
static inline void compress_addresses(void *place, const void *items, uint32_t size, unsigned mask)
{
    uints low = (uint32_t)(uintptr_t)items + (uints){0, 1, 2, 3} * size;
    compress_store(place, (ints)low, mask & ALL_LANES);
    compress_store((uint32_t *)place + count_lanes(mask & ALL_LANES),
                   (ints)(low + FLOAT_LANES * size), mask >> FLOAT_LANES);
}

#endif
