/* cmocka with the headers that it needs, and assertions that show the numbers. */
#ifndef TESTS_SUPPORT_HARNESS_H
#define TESTS_SUPPORT_HARNESS_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include <sightline/sightline.h>

#include "geometry/vector.h"

#define COUNT(array) (sizeof(array) / sizeof *(array))

#define assert_ok(call) assert_int_equal((call), SL_OK)

#define assert_near(actual, expected, tolerance)                                                   \
    check_near((actual), (expected), (tolerance), #actual, __FILE__, __LINE__)

void check_near(double actual, double expected, double tolerance, const char *what,
                const char *file, int line);

/* A test whose state is a new context, and whose random numbers start from the same seed. */
#define context_test(test) cmocka_unit_test_setup_teardown(test, open_context, close_context)

int open_context(void **state);
int close_context(void **state);

/* How often to repeat a property: less under a sanitizer, and more in the slow tier. */
size_t rounds(size_t usual);

const sl_scene *scene_of(sl_context *context, sl_scene_parts parts);

void print_shape(const char *name, const sl_shape *shape);

#endif
