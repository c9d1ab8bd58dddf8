/*
 * Arithmetic without rounding, underflow or overflow, for the rare decisions that doubles cannot
 * make. A value can hold any polynomial of up to the fourth degree in the library's coordinates.
 */
#ifndef SL_GEOMETRY_EXACT_H
#define SL_GEOMETRY_EXACT_H

#include <stdint.h>

/* A coordinate's bits lie between 2^-1074 and 2^160: 40 limbs, and four of them multiplied. */
enum { SL_EXACT_LIMBS = 4 * 41 };

/* sign * the sum of limbs[i] * 2^(32 * (exponent + i)) */
typedef struct sl_exact {
    int sign;
    int exponent;
    int length;
    uint32_t limbs[SL_EXACT_LIMBS];
} sl_exact;

/* A result may not be one of the operands. */
void sl_exact_set(sl_exact *result, double value);
void sl_exact_subtract(sl_exact *result, const sl_exact *a, const sl_exact *b);
void sl_exact_multiply(sl_exact *result, const sl_exact *a, const sl_exact *b);

int sl_exact_compare(const sl_exact *a, const sl_exact *b);

/* The value as a double, to within two units in the last place. */
double sl_exact_round(const sl_exact *value);

#endif
