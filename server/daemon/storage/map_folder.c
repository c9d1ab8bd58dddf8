/* The read-only maps of --maps, each named for its file. */
#include <dirent.h>
#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "platform/log.h"
#include "routes/map_file.h"
#include "routes/service.h"
#include "storage/level_disk.h"

static int is_map_file(const struct dirent *file)
{
    return file->d_name[0] != '.' && file->d_type != DT_DIR && level_stem_length(file->d_name) > 0;
}

static bool publish(api_service *service, stored_map *stored, problem *failure)
{
    bool replaced = false;
    stored->entry.read_only = true;
    return registry_put(&service->maps, &stored->entry, &replaced, failure) != CHANGE_REFUSED ||
           (failure->code == ERROR_CONFLICT &&
            problem_set(failure, ERROR_CONFLICT, "another file gives a map the same name"));
}

static bool load_file(api_worker *worker, const char *path, const char *file_name, problem *failure)
{
    api_service *service = worker->service;
    decoder in = {.context = worker->context, .limits = &service->limits, .failure = failure};
    sl_context_reset(in.context);
    sl_context_set_work(in.context, service->limits.work);
    level_file file;
    level_options options;
    if (!level_open(in.context, path, in.limits, &file, &options, failure)) {
        return false;
    }
    if (file.format == LEVEL_TILED_PART) {
        return true;
    }

    char name[NAME_SIZE] = "";
    size_t name_length = level_stem_length(file_name);
    level_result level;
    problem bad_name;
    if (!name_check(file_name, name_length, &bad_name)) {
        return problem_set(failure, ERROR_INVALID, "a map is named for its file, so rename it; %s",
                           bad_name.message);
    }
    if (!map_file_read(worker->reader, &in, &file, &options, &level)) {
        return false;
    }
    memcpy(name, file_name, name_length);
    for (size_t i = 0; i < level.warning_count; i++) {
        LOG_EVENT(LOG_WARNING, "map_warning", LOG_TEXT("map", name),
                  LOG_TEXT("message", level.warnings[i]));
    }
    stored_map *stored = map_file_build(&in, name, &level);
    if (!stored) {
        return false;
    }
    bool published = publish(service, stored, failure);
    entry_release(&stored->entry);
    return published;
}

static bool load_entry(api_worker *worker, const char *folder, const char *file_name,
                       problem *failure)
{
    char path[PATH_MAX];
    (void)snprintf(path, sizeof path, "%s/%s", folder, file_name);
    problem cause;
    return load_file(worker, path, file_name, &cause) ||
           problem_set(failure, cause.code, "cannot load the map %s%s%s: %s", path,
                       cause.path[0] ? ", at " : "", cause.path, cause.message);
}

bool api_service_load_maps(api_service *service, const char *folder, problem *failure)
{
    struct dirent **files = NULL;
    int count = scandir(folder, &files, is_map_file, alphasort);
    if (count < 0) {
        return problem_set(failure, ERROR_STORAGE, "cannot read the folder of maps %s: %s", folder,
                           strerror(errno));
    }
    api_worker *worker = api_worker_create(service);
    bool loaded = worker != NULL;
    if (!loaded) {
        problem_out_of_memory(failure);
    }
    for (int i = 0; i < count; i++) {
        loaded = loaded && load_entry(worker, folder, files[i]->d_name, failure);
        free(files[i]);
    }
    free((void *)files);
    api_worker_destroy(worker);
    return loaded;
}
