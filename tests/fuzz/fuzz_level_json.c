/* Parsing a level's JSON in pieces gives the values that jansson reads from the whole text. */
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "levels/json_file.h"
#include "support/oracle.h"
#include "support/session.h"

static void expect_same(const level_value *read, const value *oracle)
{
    if (read->kind == VALUE_NULL && read->key && strcmp(read->key, "image") == 0) {
        return; /* a picture was skipped */
    }
    expect(read->kind == oracle->kind, "the kinds agree");
    if (read->kind == VALUE_FLAG) {
        expect(read->flag == oracle->flag, "the flags agree");
    } else if (read->kind == VALUE_NUMBER) {
        expect(read->number == oracle->number, "the numbers agree");
    } else if (read->kind == VALUE_TEXT) {
        expect(read->count == oracle->count && memcmp(read->text, oracle->text, read->count) == 0,
               "the strings agree");
    } else if (read->kind == VALUE_OBJECT) {
        for (const value *member = oracle->first; member; member = member->next) {
            const level_value *twin = level_value_member(read, member->key->text);
            expect(twin != NULL, "every key is found");
            if (twin) {
                expect_same(twin, member);
            }
        }
    } else if (read->kind == VALUE_LIST && !read->text) {
        expect(read->count == oracle->count, "the counts agree");
        const level_value *twin = read->items;
        for (const value *item = oracle->first; item; item = item->next) {
            expect_same(twin++, item);
        }
    }
}

/* A fault goes unnoticed inside a list that is left unread, or a picture. */
static bool may_skip_a_fault(const char *text, size_t size)
{
    static const char *const words[] = {"data", "objects", "Csv", "Tiles", "Instances", "image"};
    for (size_t i = 0; i < sizeof words / sizeof *words; i++) {
        if (memmem(text, size, words[i], strlen(words[i]))) {
            return true;
        }
    }
    return memmem(text, size, "\\u", 2) != NULL;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *text = calloc(size + 1, 1);
    memory_budget budget;
    memory_init(&budget, SIZE_MAX);
    sl_context *context = memory_context_create(&budget, SIZE_MAX);
    if (!text || !context) {
        abort();
    }
    memcpy(text, data, size);

    error_info expected;
    error_info failure;
    level_reader in = {.context = context, .limits = &test_limits, .failure = &failure};
    const value *oracle =
        oracle_read(context, (source_text){.begin = text, .end = text + size}, &expected);
    const level_value *read = json_file_parse(&in, (level_text){text, size});
    if (oracle) {
        expect(read != NULL, "valid JSON is read");
        if (read) {
            expect_same(read, oracle);
        }
    } else if (!may_skip_a_fault(text, size)) {
        expect(!read && strcmp(failure.message, expected.message) == 0, "the errors agree");
    }
    sl_context_destroy(context);
    free(text);
    return 0;
}
