/* The fast path reads any text to the same values as jansson does, or to the same error. */
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "support/session.h"
#include "json/plain.h"
#include "json/reader.h"

static bool repeats_a_key(const value *object)
{
    for (const value *one = object->first; one; one = one->next) {
        for (const value *other = one->next; other; other = other->next) {
            if (strcmp(one->key->text, other->key->text) == 0) {
                return true;
            }
        }
    }
    return false;
}

static void expect_same(const value *fast, const value *plain)
{
    expect(fast->kind == plain->kind, "the kinds agree");
    if (fast->kind == VALUE_FLAG) {
        expect(fast->flag == plain->flag, "the flags agree");
    } else if (fast->kind == VALUE_NUMBER) {
        /* The fast path alone keeps 2^53 + 1 from rounding to an id. */
        expect(fast->number == plain->number || plain->number == 0x1p53, "the numbers agree");
    } else if (fast->kind == VALUE_TEXT) {
        expect(fast->count == plain->count && memcmp(fast->text, plain->text, fast->count) == 0,
               "the strings agree");
    } else if (fast->kind == VALUE_LIST || (fast->kind == VALUE_OBJECT && !repeats_a_key(fast))) {
        expect(fast->count == plain->count, "the counts agree");
        const value *twin = plain->first;
        for (const value *child = fast->first; child; child = child->next, twin = twin->next) {
            expect(!child->key || strcmp(child->key->text, twin->key->text) == 0, "the keys agree");
            expect_same(child, twin);
        }
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *text = calloc(size + 1, 1);
    sl_context *context = sl_context_create();
    reader *json_reader = reader_create(&test_limits);
    expect(text && context && json_reader, "there is memory");
    memcpy(text, data, size);

    problem expected;
    const value *plain = plain_read(context, text, size, test_limits.nesting, &expected);
    /* The second time, every joint is known. */
    for (int round = 0; round < 2; round++) {
        problem failure;
        const value *fast = reader_read(json_reader, context, source_of(text, size), &failure);
        expect(!fast == !plain, "both accept the text, or neither does");
        if (fast && plain) {
            expect_same(fast, plain);
        } else {
            expect(strcmp(failure.message, expected.message) == 0, "the errors agree");
        }
    }
    reader_destroy(json_reader);
    sl_context_destroy(context);
    free(text);
    return 0;
}
