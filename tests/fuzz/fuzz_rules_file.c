/* The .rules file beside a map, and the rules in it. */
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "storage/level_disk.h"
#include "support/session.h"

static const char map[] = "<map tilewidth='1' tileheight='1'><layer name='Collisions' width='2' "
                          "height='1'><data encoding='csv'>1,2</data></layer></map>";

static void write_file(const char *path, const void *data, size_t size)
{
    FILE *file = fopen(path, "wb");
    expect(file && fwrite(data, 1, size, file) == size && fclose(file) == 0, "a file is written");
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char folder[] = "/tmp/sightline-fuzz-XXXXXX";
    expect(mkdtemp(folder) != NULL, "a folder is made");
    char map_path[64];
    char rules_path[64];
    snprintf(map_path, sizeof map_path, "%s/map.tmx", folder);
    snprintf(rules_path, sizeof rules_path, "%s/map.rules", folder);
    write_file(map_path, map, strlen(map));
    write_file(rules_path, data, size);

    memory_budget budget;
    memory_init(&budget, SIZE_MAX);
    sl_context *context = memory_context_create(&budget, SIZE_MAX);
    error_info failure = {0};
    level_file file;
    level_options options;
    level_result level;
    bool read = level_open(context, map_path, &test_limits, &file, &options, &failure) &&
                level_read(context, &file, &options, &test_limits, &level, &failure);
    expect(read ? level.wall_count == 1 : failure.message[0] != '\0', "one wall, or a cause");
    sl_context_destroy(context);

    unlink(map_path);
    unlink(rules_path);
    rmdir(folder);
    return 0;
}
