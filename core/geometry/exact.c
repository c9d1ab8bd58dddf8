/* Signed big numbers with a binary exponent, in 32-bit limbs. */
#include "geometry/exact.h"

#include <assert.h>

#include <math.h>
#include <string.h>

enum { LIMB_BITS = 32, MANTISSA_BITS = 52, EXPONENT_MASK = 0x7ff };

/* A double's lowest bit is 2^(biased exponent - 1075), and 1075 = 34 limbs - 13 bits. */
enum { LOWEST_LIMB = -34, LOWEST_BIT = 13 };

static void drop_zero_limbs(sl_exact *value)
{
    while (value->length > 0 && value->limbs[value->length - 1] == 0) {
        value->length--;
    }
    int low = 0;
    while (low < value->length && value->limbs[low] == 0) {
        low++;
    }
    value->length -= low;
    value->exponent += low;
    for (int i = 0; low > 0 && i < value->length; i++) {
        value->limbs[i] = value->limbs[i + low];
    }
    if (value->length == 0) {
        value->sign = 0;
        value->exponent = 0;
    }
}

void sl_exact_set(sl_exact *result, double value)
{
    uint64_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    uint64_t hidden_bit = UINT64_C(1) << MANTISSA_BITS;
    uint64_t mantissa = bits & (hidden_bit - 1);
    int biased = (int)(bits >> MANTISSA_BITS) & EXPONENT_MASK;
    if (biased == 0) {
        biased = 1;
    } else {
        mantissa |= hidden_bit;
    }
    int shift = (biased + LOWEST_BIT) % LIMB_BITS;
    uint64_t upper = mantissa >> (LIMB_BITS - shift);
    result->sign = value < 0 ? -1 : 1;
    result->exponent = LOWEST_LIMB + (biased + LOWEST_BIT) / LIMB_BITS;
    result->length = 3;
    result->limbs[0] = (uint32_t)(mantissa << shift);
    result->limbs[1] = (uint32_t)upper;
    result->limbs[2] = (uint32_t)(upper >> LIMB_BITS);
    drop_zero_limbs(result);
}

static int64_t limb_at(const sl_exact *value, int exponent)
{
    int index = exponent - value->exponent;
    return index >= 0 && index < value->length ? value->limbs[index] : 0;
}

static void negate_limbs(sl_exact *value)
{
    uint64_t carry = 1;
    for (int i = 0; i < value->length; i++) {
        carry += (uint32_t)~value->limbs[i];
        value->limbs[i] = (uint32_t)carry;
        carry >>= LIMB_BITS;
    }
}

/* Works in two's complement, with a spare limb for the carry. */
void sl_exact_subtract(sl_exact *result, const sl_exact *a, const sl_exact *b)
{
    int a_top = a->exponent + a->length;
    int b_top = b->exponent + b->length;
    result->exponent = a->exponent < b->exponent ? a->exponent : b->exponent;
    result->length = (a_top > b_top ? a_top : b_top) + 1 - result->exponent;
    assert(result != a && result != b && result->length <= SL_EXACT_LIMBS);
    int64_t carry = 0;
    for (int i = 0; i < result->length; i++) {
        int exponent = result->exponent + i;
        carry += a->sign * limb_at(a, exponent) - b->sign * limb_at(b, exponent);
        result->limbs[i] = (uint32_t)carry;
        carry = (carry - result->limbs[i]) / (INT64_C(1) << LIMB_BITS);
    }
    result->sign = carry < 0 ? -1 : 1;
    if (carry < 0) {
        negate_limbs(result);
    }
    drop_zero_limbs(result);
}

void sl_exact_multiply(sl_exact *result, const sl_exact *a, const sl_exact *b)
{
    result->sign = a->sign * b->sign;
    result->exponent = a->exponent + b->exponent;
    result->length = a->length + b->length;
    assert(result != a && result != b && result->length <= SL_EXACT_LIMBS);
    memset(result->limbs, 0, (size_t)result->length * sizeof *result->limbs);
    for (int i = 0; i < a->length; i++) {
        uint64_t carry = 0;
        for (int j = 0; j < b->length; j++) {
            carry += (uint64_t)a->limbs[i] * b->limbs[j] + result->limbs[i + j];
            result->limbs[i + j] = (uint32_t)carry;
            carry >>= LIMB_BITS;
        }
        result->limbs[i + b->length] = (uint32_t)carry;
    }
    drop_zero_limbs(result);
}

int sl_exact_compare(const sl_exact *a, const sl_exact *b)
{
    sl_exact difference;
    sl_exact_subtract(&difference, a, b);
    return difference.sign;
}

double sl_exact_round(const sl_exact *value)
{
    int lowest = value->exponent + value->length - 3;
    double top = 0;
    for (int i = 2; i >= 0; i--) {
        top = ldexp(top, LIMB_BITS) + (double)limb_at(value, lowest + i);
    }
    return ldexp(value->sign * top, lowest * LIMB_BITS);
}
