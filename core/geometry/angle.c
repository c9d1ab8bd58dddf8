/*
 * Trigonometry in degrees from the exactly rounded operations alone, because the C library's
 * functions give different bits on different processors.
 */
#include "geometry/vector.h"

#include "base/simd_f64x2.h"

#include <assert.h>
#include <string.h>

/* Taylor series in x squared, highest power first. */
static const double SINE_TERMS[] = {
    1 / 355687428096000.0, -1 / 1307674368000.0, 1 / 6227020800.0, -1 / 39916800.0,
    1 / 362880.0,          -1 / 5040.0,          1 / 120.0,        -1 / 6.0,
};
static const double COSINE_TERMS[] = {
    1 / 20922789888000.0, -1 / 87178291200.0, 1 / 479001600.0, -1 / 3628800.0,
    1 / 40320.0,          -1 / 720.0,         1 / 24.0,        -1 / 2.0,
};
static const double ARCTANGENT_TERMS[] = {
    1 / 13.0, -1 / 11.0, 1 / 9.0, -1 / 7.0, 1 / 5.0, -1 / 3.0,
};

/* The arctangents of 0/8 to 8/8, in degrees. */
static const double ARCTANGENT_OF_EIGHTHS[] = {
    0,
    7.125016348901798,
    14.036243467926479,
    20.556045219583464,
    26.56505117707799,
    32.005383208083494,
    36.86989764584402,
    41.18592516570965,
    45,
};

#define SERIES(terms, square) series(terms, sizeof(terms) / sizeof *(terms), square)

static inline double series(const double *terms, size_t count, double square)
{
    double sum = 0;
    for (size_t i = 0; i < count; i++) {
        sum = (sum + terms[i]) * square;
    }
    return sum;
}

/* The nearest whole number of quarter turns to an angle of at most 360 degrees either way. */
static inline int nearest_quarters(double degrees)
{
    return (int)(degrees / 90 + copysign(0.5, degrees));
}

/* Finishes a direction from the series' results for the degrees beyond its quarter turns. */
static inline sl_vec assemble(int quarters, double rest, double cosine_series, double sine_series)
{
    double x = rest * SL_RADIANS_PER_DEGREE;
    sl_vec v = {1 + cosine_series, x + x * sine_series};
    if (fabs(rest) == 45) { /* so that diagonals are exactly diagonal */
        v = (sl_vec){sqrt(0.5), copysign(sqrt(0.5), rest)};
    }
    /* Subtracting from zero, unlike negating, never gives -0. */
    switch ((unsigned)quarters % 4) {
    case 1:
        return (sl_vec){0 - v.y, v.x};
    case 2:
        return (sl_vec){0 - v.x, 0 - v.y};
    case 3:
        return (sl_vec){v.y, 0 - v.x};
    default:
        return v;
    }
}

sl_vec sl_direction(double degrees)
{
    if (!(fabs(degrees) <= 360)) {
        degrees = isfinite(degrees) ? fmod(degrees, 360) : 0;
    }
    int quarters = nearest_quarters(degrees);
    double rest = degrees - 90 * quarters;
    double x = rest * SL_RADIANS_PER_DEGREE;
    return assemble(quarters, rest, SERIES(COSINE_TERMS, x * x), SERIES(SINE_TERMS, x * x));
}

/* Each step of a series waits for the last, so this many pairs of angles take their steps in turn.
 */
enum { PAIRS_AT_ONCE = 4, ANGLES_AT_ONCE = 2 * PAIRS_AT_ONCE };

static inline void sum_series(const double *terms, const sl_f64x2 *squares, double *results)
{
    sl_f64x2 sums[PAIRS_AT_ONCE] = {{0}};
    /* If this is unrolled, GCC puts the pairs back one after another. */
#pragma GCC unroll 1
    for (size_t term = 0; term < sizeof SINE_TERMS / sizeof *SINE_TERMS; term++) {
        for (size_t pair = 0; pair < PAIRS_AT_ONCE; pair++) {
            sums[pair] = (sums[pair] + terms[term]) * squares[pair];
        }
    }
    memcpy(results, sums, sizeof sums);
}

void sl_directions(const double *degrees, size_t count, sl_vec *directions)
{
    static_assert(sizeof SINE_TERMS == sizeof COSINE_TERMS, "one loop sums both series");
    static_assert(SL_MAX_DIRECTIONS % ANGLES_AT_ONCE == 0, "the last round must fit");
    assert(count <= SL_MAX_DIRECTIONS);
    int quarters[SL_MAX_DIRECTIONS];
    double rests[SL_MAX_DIRECTIONS + ANGLES_AT_ONCE];
    for (size_t i = 0; i < count; i++) {
        quarters[i] = nearest_quarters(degrees[i]);
        rests[i] = degrees[i] - 90 * quarters[i];
    }
    memset(&rests[count], 0, ANGLES_AT_ONCE * sizeof *rests);
    double cosines[SL_MAX_DIRECTIONS];
    double sines[SL_MAX_DIRECTIONS];
    for (size_t first = 0; first < count; first += ANGLES_AT_ONCE) {
        sl_f64x2 squares[PAIRS_AT_ONCE];
        for (size_t pair = 0; pair < PAIRS_AT_ONCE; pair++) {
            const double *rest = &rests[first + 2 * pair];
            sl_f64x2 x = (sl_f64x2){rest[0], rest[1]} * SL_RADIANS_PER_DEGREE;
            squares[pair] = x * x;
        }
        sum_series(COSINE_TERMS, squares, &cosines[first]);
        sum_series(SINE_TERMS, squares, &sines[first]);
    }
    for (size_t i = 0; i < count; i++) {
        directions[i] = assemble(quarters[i], rests[i], cosines[i], sines[i]);
    }
}

/* For ratios from 0 to 1: atan(r) = atan(c) + atan((r - c) / (1 + rc)), with c an eighth near r. */
static double arctangent(double ratio)
{
    int eighths = (int)(ratio * 8 + 0.5);
    double near = eighths / 8.0;
    double x = (ratio - near) / (1 + ratio * near);
    double radians = x + x * SERIES(ARCTANGENT_TERMS, x * x);
    return ARCTANGENT_OF_EIGHTHS[eighths] + radians * (180 / SL_PI);
}

double sl_angle(sl_vec vector)
{
    double x = fabs(vector.x);
    double y = fabs(vector.y);
    double ratio = sl_min(x, y) / sl_max(x, y);
    if (!(ratio <= 1)) {
        return 0;
    }
    double angle = arctangent(ratio);
    angle = y > x ? 90 - angle : angle;
    angle = vector.x < 0 ? 180 - angle : angle;
    return vector.y < 0 && angle < 180 ? 0 - angle : angle;
}
