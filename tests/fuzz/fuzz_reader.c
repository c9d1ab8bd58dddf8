/* The request reader reads any text to the same values as jansson does, or to the same error. */
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "support/oracle.h"
#include "support/session.h"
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

static void expect_same(const value *read, const value *oracle)
{
    expect(read->kind == oracle->kind, "the kinds agree");
    if (read->kind == VALUE_FLAG) {
        expect(read->flag == oracle->flag, "the flags agree");
    } else if (read->kind == VALUE_NUMBER) {
        expect(read->number == oracle->number, "the numbers agree");
    } else if (read->kind == VALUE_TEXT) {
        expect(read->count == oracle->count && memcmp(read->text, oracle->text, read->count) == 0,
               "the strings agree");
    } else if (read->kind == VALUE_LIST || (read->kind == VALUE_OBJECT && !repeats_a_key(read))) {
        expect(read->count == oracle->count, "the counts agree");
        const value *twin = oracle->first;
        for (const value *child = read->first; child; child = child->next, twin = twin->next) {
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

    error_info expected;
    const value *oracle = oracle_read(context, source_of(text, size), &expected);
    /* The second time, the keys are cached. */
    for (int round = 0; round < 2; round++) {
        error_info failure;
        const value *read = reader_read(json_reader, context, source_of(text, size), &failure);
        expect(!read == !oracle, "both accept the text, or neither does");
        if (read && oracle) {
            expect_same(read, oracle);
        } else {
            expect(strcmp(failure.message, expected.message) == 0, "the errors agree");
        }
    }
    reader_destroy(json_reader);
    sl_context_destroy(context);
    free(text);
    return 0;
}
