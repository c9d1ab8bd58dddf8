/* No file in --data harms the daemon, and a map that loads is saved again without change. */
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "store/map_record.h"
#include "store/record.h"
#include "support/session.h"
#include "json/tree.h"

static void check_record(const char *file, size_t length)
{
    problem failure;
    size_t start = 0;
    if (record_check(file, length, &start, &failure)) {
        char header[RECORD_HEADER_SIZE];
        record_header(file + start, length - start, header);
        expect(strncmp(file, header, start) == 0, "only the true header passes");
    }
}

/* Returns the map's text as it would be saved, or NULL if it does not load. */
static char *load_and_save_map(const char *contents, size_t length)
{
    problem failure;
    stored_map *stored = map_record_read(source_of(contents, length), "m", &test_limits, &failure);
    if (!stored) {
        return NULL;
    }
    buffer text = {0};
    expect(map_record_write(&text, stored->map, &failure), "a map that loads can be saved");
    entry_release(&stored->entry);
    return buffer_take(&text, &length);
}

static void check_map(const char *contents, size_t length)
{
    char *saved = load_and_save_map(contents, length);
    if (saved) {
        char *saved_again = load_and_save_map(saved, strlen(saved));
        expect(saved_again != NULL, "a saved map loads");
        expect(strcmp(saved, saved_again) == 0, "a saved map loads unchanged");
        free(saved_again);
    }
    free(saved);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    tree_prepare();
    char *file = calloc(size + 1, 1);
    expect(file != NULL, "there is memory");
    memcpy(file, data, size);
    check_record(file, size);

    /* No mutation gets past the checksum, so the contents are read whatever it said. */
    const char *line_end = memchr(file, '\n', size);
    const char *contents = line_end ? line_end + 1 : file;
    size_t length = size - (size_t)(contents - file);
    check_map(contents, length);

    free(file);
    expect(memory_in_use() == 0, "all counted memory is given back");
    return 0;
}
