/* Adapts the daemon's platform code and compiled-in pages to the engine's callbacks. */
#include "host.h"

#include <string.h>

#include "platform/clock.h"
#include "platform/parallel.h"
#include "web/files.h"

static void run_on_pool(void *pool, size_t count, parallel_task *task, void *subject)
{
    parallel_for(pool, count, task, subject);
}

static const web_page *find_page(const char *path)
{
    for (size_t i = 0; i < web_file_count; i++) {
        if (strcmp(web_files[i].path, path) == 0) {
            return &web_files[i];
        }
    }
    return NULL;
}

const engine_host daemon_host = {
    .now = clock_now, .parallel_for = run_on_pool, .find_page = find_page};
