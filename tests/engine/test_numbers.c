/* Our quick conversions of ordinary numbers agree with the libraries' general ones. */
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#include "base/number.h"
#include "json/scalar.h"

static uint64_t next_random(void)
{
    static uint64_t state = 88172645463325252U;
    state ^= state << 13;
    state ^= state >> 7;
    state ^= state << 17;
    return state;
}

static size_t rounds(void)
{
    return getenv("SIGHTLINE_SLOW") ? 20000000 : 200000;
}

static void check_format(double number)
{
    char expected[NUMBER_TEXT_SIZE];
    if (number == floor(number) && fabs(number) <= 0x1p53) {
        (void)snprintf(expected, sizeof expected, "%lld", (long long)number);
    } else {
        number_format_any(number, expected);
    }
    char text[NUMBER_TEXT_SIZE];
    size_t length = number_format(number, text);
    assert_string_equal(text, expected);
    assert_int_equal(length, strlen(expected));
}

static void check_format_around(double number)
{
    check_format(number);
    check_format(-nextafter(number, 0));
    check_format(nextafter(number, INFINITY));
}

static void test_powers_are_printed_shortest(void **state)
{
    (void)state;
    check_format(-0.0);
    for (int exponent = -1074; exponent < 1023; exponent++) {
        check_format_around(ldexp(1, exponent));
    }
    for (int exponent = -30; exponent < 30; exponent++) {
        check_format_around(pow(10, exponent));
    }
}

static void test_random_numbers_are_printed_shortest(void **state)
{
    (void)state;
    for (size_t i = 0; i < rounds(); i++) {
        double digits = (double)(next_random() >> (11 + next_random() % 53));
        check_format_around(ldexp(digits, -(int)(next_random() % 66)));
        check_format_around(digits / pow(10, (double)(next_random() % 19)));
    }
}

static bool check_reading(double number, int places)
{
    char text[64];
    int length = snprintf(text, sizeof text, "%.*f,", places, number);
    value scalar = {0};
    const char *past = scalar_read_short_number(text, &scalar);
    double read = scalar.number;
    if (past) {
        double expected = strtod(text, NULL);
        assert_ptr_equal(past, text + length - 1);
        assert_memory_equal(&read, &expected, sizeof read);
    }
    return past != NULL;
}

static void test_random_decimals_are_read_exactly(void **state)
{
    (void)state;
    size_t read_count = 0;
    for (size_t i = 0; i < rounds(); i++) {
        double number = ldexp((double)(int64_t)next_random(), -10 - (int)(next_random() % 64));
        read_count += check_reading(number, (int)(next_random() % 20));
    }
    assert_true(read_count > rounds() / 2);
}

/* From 2^49, doubles are an eighth apart, so an odd number of sixteenths is an exact tie. */
static void test_ties_go_to_even(void **state)
{
    (void)state;
    const uint64_t start = (1ULL << 49) * 10000;
    assert_true(number_from_decimal(start + 625, 4) == 0x1p49);
    assert_true(number_from_decimal(start + 626, 4) == 0x1p49 + 0.125);
    assert_true(number_from_decimal(start + 1874, 4) == 0x1p49 + 0.125);
    assert_true(number_from_decimal(start + 1875, 4) == 0x1p49 + 0.25);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_powers_are_printed_shortest),
        cmocka_unit_test(test_random_numbers_are_printed_shortest),
        cmocka_unit_test(test_random_decimals_are_read_exactly),
        cmocka_unit_test(test_ties_go_to_even),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
