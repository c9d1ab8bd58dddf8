/*
 * Tiled worlds, with the maps, tilesets and templates that they lead to. The input is several files
 * with a NUL between them. The world is first, and a path that ends in a digit names that file.
 * The last file is also read as the project's types.
 */
#include <stdlib.h>
#include <string.h>

#include "support/level_check.h"

enum { MAX_FILES = 10 };

static level_text files[MAX_FILES];
static size_t file_count;

static loaded_file load(sl_context *context, const char *path, size_t max_bytes)
{
    (void)context;
    size_t index = *path ? (size_t)(path[strlen(path) - 1] - '0') : MAX_FILES;
    return index < file_count && files[index].length <= max_bytes
               ? (loaded_file){.bytes = files[index]}
               : (loaded_file){.fault = "there is no such file"};
}

static const char *match(const char *holder, const char *pattern, level_match_visitor *visit,
                         void *state)
{
    (void)holder;
    visit(state, pattern, (sl_vec){-1, 2});
    return NULL;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *text = calloc(size + 1, 1);
    if (!text) {
        abort();
    }
    memcpy(text, data, size);
    file_count = 0;
    for (const char *at = text; at <= text + size && file_count < MAX_FILES; at += strlen(at) + 1) {
        files[file_count++] = (level_text){at, strlen(at)};
    }
    level_type_files type_files = {.paths = {{(char)('0' + file_count - 1)}}, .count = 1};
    level_file world = {.format = LEVEL_TILED_WORLD,
                        .text = files[0].text,
                        .length = files[0].length,
                        .path = "0",
                        .load = load,
                        .match = match,
                        .type_files = file_count > 1 ? &type_files : NULL};
    check_level_file(world, &(level_options){0});
    free(text);
    return 0;
}
