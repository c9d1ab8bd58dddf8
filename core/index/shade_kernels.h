/* Plain loops over eight lanes, which the compiler turns into whatever vectors it may use. */
#ifndef SL_INDEX_SHADE_KERNELS_H
#define SL_INDEX_SHADE_KERNELS_H

#include "index/shade.h"

#include <math.h>

/* Keeps a lane loop whole, for the vectoriser. */
#define SL_EACH_LANE(lane)                                                                         \
    _Pragma("GCC unroll 1") for (size_t lane = 0; (lane) < SL_SHADE_LANES; (lane)++)

static const int32_t LANE_BITS[SL_SHADE_LANES] = {1, 2, 4, 8, 16, 32, 64, 128};

static void clip_to_cone(const sl_shaded *discs, size_t blocks, const sl_shade_cone *cone,
                         float error)
{
    const sl_shade_cone seen = *cone;
    float *restrict depth = discs->depth;
    for (size_t i = 0; i < blocks * SL_SHADE_LANES; i++) {
        float ahead = seen.facing_x * discs->x[i] + seen.facing_y * discs->y[i];
        float beside = fabsf(seen.facing_x * discs->y[i] - seen.facing_y * discs->x[i]);
        float beyond = seen.cosine * beside - seen.sine * ahead;
        depth[i] = beyond > discs->radius[i] + error ? INFINITY : -INFINITY;
    }
}

static uint64_t find_survivors(const sl_shaded *discs, size_t first, size_t blocks, float error)
{
    uint64_t found = 0;
    for (size_t block = 0; block < blocks; block++) {
        const float *depth = &discs->depth[(first + block) * SL_SHADE_LANES];
        const float *radius = &discs->radius[(first + block) * SL_SHADE_LANES];
        int32_t lanes = 0;
        SL_EACH_LANE(i)
        {
            lanes |= -(depth[i] <= radius[i] + error) & LANE_BITS[i];
        }
        found |= (uint64_t)lanes << (block * SL_SHADE_LANES);
    }
    return found;
}

/* Finite even for the zero vector, whose line then has no inside. */
static inline float inverse_length(float x, float y)
{
    return 1 / (sqrtf(x * x + y * y) + 0x1p-60F);
}

static void cast_shadows(const sl_edge *const *edges, size_t blocks, sl_vec eye, float error,
                         sl_shadows *restrict shadows)
{
    for (sl_shadows *block = shadows; block < shadows + blocks; block++) {
        float ends[SL_SHADE_LANES][4];
        for (size_t i = 0; i < SL_SHADE_LANES; i++) {
            const sl_edge *edge = *edges++;
            ends[i][0] = (float)(edge->a.x - eye.x);
            ends[i][1] = (float)(edge->a.y - eye.y);
            ends[i][2] = (float)(edge->b.x - eye.x);
            ends[i][3] = (float)(edge->b.y - eye.y);
        }
        SL_EACH_LANE(i)
        {
            float a_x = ends[i][0];
            float a_y = ends[i][1];
            float b_x = ends[i][2];
            float b_y = ends[i][3];
            float face_scale = inverse_length(b_x - a_x, b_y - a_y);
            float height = (a_x * (b_y - a_y) - a_y * (b_x - a_x)) * face_scale;
            /* An edge through the eye has no sure side, so it leaves every depth in doubt: at 0. */
            float has_side = ((fabsf(height) > error) | (a_x * b_x + a_y * b_y > 0)) ? 1.0F : 0.0F;
            /* Not the height's sign, which rounding decides when an end is very near the eye. */
            float side = copysignf(has_side, a_x * b_y - a_y * b_x);
            float a_scale = side * inverse_length(a_x, a_y);
            float b_scale = side * inverse_length(b_x, b_y);
            block->a_x[i] = -a_y * a_scale;
            block->a_y[i] = a_x * a_scale;
            block->b_x[i] = b_y * b_scale;
            block->b_y[i] = -b_x * b_scale;
            block->face_x[i] = (b_y - a_y) * face_scale * side;
            block->face_y[i] = (a_x - b_x) * face_scale * side;
            block->height[i] = height * side;
        }
    }
}

static inline float depth_in(const sl_shadows *block, size_t lane, float x, float y)
{
    float past_a = block->a_x[lane] * x + block->a_y[lane] * y;
    float past_b = block->b_x[lane] * x + block->b_y[lane] * y;
    float behind = block->face_x[lane] * x + block->face_y[lane] * y - block->height[lane];
    float between = past_a < past_b ? past_a : past_b;
    return between < behind ? between : behind;
}

static inline void shade_with_block(const sl_shadows *restrict block, const float *restrict x,
                                    const float *restrict y, float *restrict depth,
                                    size_t disc_blocks)
{
    for (size_t i = 0; i < disc_blocks * SL_SHADE_LANES; i++) {
        float deepest = depth[i];
#pragma GCC unroll 8
        for (size_t lane = 0; lane < SL_SHADE_LANES; lane++) {
            float here = depth_in(block, lane, x[i], y[i]);
            deepest = deepest > here ? deepest : here;
        }
        depth[i] = deepest;
    }
}

static void shade_discs(const sl_shadows *shadows, size_t blocks, const sl_shaded *discs,
                        size_t disc_blocks)
{
    for (size_t block = 0; block < blocks; block++) {
        shade_with_block(&shadows[block], discs->x, discs->y, discs->depth, disc_blocks);
    }
}

static uint64_t find_shadows(const sl_shadows *shadows, size_t blocks, float x, float y,
                             float least)
{

    uint64_t found = 0;
    for (size_t block = 0; block < blocks; block++) {
        int32_t lanes = 0;
        SL_EACH_LANE(i)
        {
            lanes |= -(depth_in(&shadows[block], i, x, y) > least) & LANE_BITS[i];
        }
        found |= (uint64_t)lanes << (block * SL_SHADE_LANES);
    }
    return found;
}

#endif
