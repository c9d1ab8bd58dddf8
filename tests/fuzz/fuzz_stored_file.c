/* No file in --data harms the daemon, and whatever loads is saved again without change. */
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "storage/map_record.h"
#include "storage/record.h"
#include "storage/world_record.h"
#include "support/session.h"

static void check_record(const char *file, size_t length)
{
    error_info failure;
    size_t start = 0;
    if (record_check(file, length, &start, &failure)) {
        char header[RECORD_HEADER_SIZE];
        record_header(file + start, length - start, header);
        header[strlen("sightline ")] = file[strlen("sightline ")]; /* any known format will do */
        expect(strncmp(file, header, start) == 0, "only the true header passes");
    }
}

/* These return the bytes as they would be saved and update `length`, or NULL if nothing loads. */
static char *load_and_save_map(engine_instance *engine, const char *contents, size_t *length)
{
    error_info failure;
    stored_map *stored = map_record_read(engine, source_of(contents, *length), "m", &failure);
    if (!stored) {
        return NULL;
    }
    buffer text = {0};
    expect(map_record_write(&text, stored, &failure), "a map that loads can be saved");
    entry_release(&stored->entry);
    return buffer_take(&text, length);
}

static data_disk *empty_disk(void)
{
    static data_disk *disk;
    error_info failure;
    disk = disk ? disk : disk_open("build-fuzz/empty-data", SIZE_MAX, &failure);
    expect(disk != NULL, "tests/fuzz/run starts this in the checkout");
    return disk;
}

/* The data folder is empty, so a world that was made on a map is refused for want of its base. */
static char *load_and_save_world(engine_instance *engine, const char *contents, size_t *length)
{
    error_info failure;
    map_snapshots snapshots = {.disk = empty_disk(), .engine = engine};
    stored_world *world =
        world_record_read(engine, &snapshots, source_of(contents, *length), "w", &failure);
    char *saved = NULL;
    if (world) {
        buffer text = {0};
        expect(world_record_write(&text, world, &world->saved_tick, &failure),
               "a world that loads can be saved");
        saved = buffer_take(&text, length);
        entry_release(&world->entry);
    }
    map_snapshots_free(&snapshots);
    return saved;
}

static void check_contents(char *(*load_and_save)(engine_instance *, const char *, size_t *),
                           const char *contents, size_t length)
{
    session opened = session_open(SESSION_FAST);
    char *saved = load_and_save(opened.engine, contents, &length);
    if (saved) {
        size_t length_again = length;
        char *saved_again = load_and_save(opened.engine, saved, &length_again);
        expect(saved_again != NULL, "what was saved loads");
        expect(length_again == length && memcmp(saved, saved_again, length) == 0,
               "what was saved loads unchanged");
        free(saved_again);
    }
    free(saved);
    session_close(&opened);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *file = calloc(size + 1, 1);
    expect(file != NULL, "there is memory");
    memcpy(file, data, size);
    check_record(file, size);

    /* No mutation gets past the checksum, so the contents are read whatever it said. */
    const char *line_end = memchr(file, '\n', size);
    const char *contents = line_end ? line_end + 1 : file;
    size_t length = size - (size_t)(contents - file);
    check_contents(load_and_save_map, contents, length);
    check_contents(load_and_save_world, contents, length);

    free(file);
    return 0;
}
