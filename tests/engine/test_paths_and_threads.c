/* The reader, spread over threads or not, gives the oracle's bytes: for sound batches, for
 * irregular ones, and for every way of damaging one byte of them. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include <cmocka.h>

#include "support/triplets.h"

static const char *const requests[] = {
    "POST /visible\n"
    "[{\"observer\":[0,0],\"target\":[1,2]},{\"observer\":[-0.5,1e2],\"target\":[10,2.5E-1]}]",

    "POST /visible?unknown=ignore\n"
    "\xEF\xBB\xBF [ {\"observer\": {\"x\": 1, \"Y\": 2}, \"hp\": [true, false, null, {}, []]},\r\n"
    "\t{\"obs\\u0065rver\" : \"\\\"\\u00e9\", \"entities\": [{\"id\": \"\\\"\xC3\xA9\", "
    "\"position\": [1e-999, 12345678901234567890e-19]}, [2, 2]]}, 7, \"a,]\" ]\n",

    "POST /nearest\n"
    "{\"point\":[0,0],\"of\":\"walls\",\"walls\":[[[1,1],[2,1]],{\"type\":\"point\",\"at\":[0,3]}]"
    "}",

    "POST /cast\n[[[[[[[[[[[[0]]]]]]]]]]],{\"rays\":[0,0,1,1]}]",
};

/* With the NUL at its end. */
static const char damage[] = "\"\\{}[],:01-.en \n\xC3\xFF";

typedef struct tally {
    size_t answered, refused;
} tally;

static void send(triplets *three, const char *text, size_t length, tally *seen)
{
    three->oracle_differs = false; /* queries leave no state behind */
    unsigned status = triplets_send(three, text, length);
    if (!three->oracle_differs) {
        seen->answered += status == 200;
        seen->refused += status != 200;
    }
}

static void damage_at(triplets *three, const char *request, size_t at, tally *seen)
{
    size_t length = strlen(request);
    char copy[512];
    assert_true(length < sizeof copy);
    send(three, request, at, seen);
    mempcpy(mempcpy(copy, request, at), request + at + 1, length - at - 1);
    send(three, copy, length - 1, seen);
    for (size_t i = 0; i < sizeof damage; i++) {
        mempcpy(copy, request, length);
        copy[at] = damage[i];
        send(three, copy, length, seen);
        mempcpy(copy + at + 1, request + at, length - at);
        send(three, copy, length + 1, seen);
    }
}

static void test_every_damaged_byte(void **state)
{
    (void)state;
    triplets three = triplets_open();
    tally seen = {0};
    for (size_t i = 0; i < sizeof requests / sizeof *requests; i++) {
        const char *request = requests[i];
        assert_int_equal(triplets_send(&three, request, strlen(request)), 200);
        for (size_t at = strcspn(request, "\n") + 1; request[at]; at++) {
            damage_at(&three, request, at, &seen);
        }
    }
    triplets_close(&three);
    assert_true(seen.answered > 1000 && seen.refused > 1000);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(test_every_damaged_byte)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
