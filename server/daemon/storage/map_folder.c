/* Loads each level file of a folder as a map that is named for the file. */
#include "storage/map_folder.h"

#include <dirent.h>
#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "platform/log.h"
#include "routes/instance.h"
#include "routes/map_file.h"
#include "storage/level_disk.h"

static int is_map_file(const struct dirent *file)
{
    return file->d_name[0] != '.' && file->d_type != DT_DIR && level_stem_length(file->d_name) > 0;
}

static bool publish(engine_instance *engine, stored_map *stored, error_info *failure)
{
    bool replaced = false;
    stored->entry.read_only = true;
    return registry_put(&engine->maps, &stored->entry, &replaced, failure) != CHANGE_REFUSED ||
           (failure->code == ERROR_CONFLICT &&
            error_set(failure, ERROR_CONFLICT, "another file gives a map the same name"));
}

static bool load_file(engine_workspace *workspace, const char *path, const char *file_name,
                      error_info *failure)
{
    engine_instance *engine = workspace->engine;
    decoder in = {.context = workspace->context, .limits = &engine->limits, .failure = failure};
    sl_context_reset(in.context);
    sl_context_set_work(in.context, engine->limits.work);
    level_file file;
    level_options options;
    if (!level_open(in.context, path, in.limits, &file, &options, failure)) {
        return false;
    }
    if (file.format == LEVEL_COMPANION) {
        return true;
    }

    char name[NAME_SIZE] = "";
    size_t name_length = level_stem_length(file_name);
    level_result level = {0};
    error_info bad_name;
    if (!name_check(file_name, name_length, &bad_name)) {
        return error_set(failure, ERROR_INVALID, "a map is named for its file, so rename it; %s",
                         bad_name.message);
    }
    memcpy(name, file_name, name_length);
    if (!map_file_read(workspace->reader, &in, &file, &options, &level)) {
        /* A project has levels with no walls, such as its title screen. */
        if (level.nothing_solid) {
            LOG_EVENT(LOG_WARNING, "map_skipped", LOG_TEXT("map", name),
                      LOG_TEXT("message", failure->message));
        }
        return level.nothing_solid;
    }
    for (size_t i = 0; i < level.warning_count; i++) {
        LOG_EVENT(LOG_WARNING, "map_warning", LOG_TEXT("map", name),
                  LOG_TEXT("message", level.warnings[i]));
    }
    stored_map *stored = map_file_build(&in, name, &level);
    if (!stored) {
        return false;
    }
    bool published = publish(engine, stored, failure);
    entry_release(&stored->entry);
    return published;
}

static bool load_entry(engine_workspace *workspace, const char *folder, const char *file_name,
                       error_info *failure)
{
    char path[PATH_MAX];
    (void)snprintf(path, sizeof path, "%s/%s", folder, file_name);
    error_info cause;
    return load_file(workspace, path, file_name, &cause) ||
           error_set(failure, cause.code, "cannot load the map %s%s%s: %s", path,
                     cause.path[0] ? ", at " : "", cause.path, cause.message);
}

bool map_folder_load(engine_instance *engine, const char *folder, error_info *failure)
{
    struct dirent **files = NULL;
    int count = scandir(folder, &files, is_map_file, alphasort);
    if (count < 0) {
        return error_set(failure, ERROR_STORAGE, "cannot read the folder of maps %s: %s", folder,
                         strerror(errno));
    }
    engine_workspace *workspace = workspace_create(engine);
    bool loaded = workspace != NULL;
    if (!loaded) {
        error_out_of_memory(failure);
    }
    for (int i = 0; i < count; i++) {
        loaded = loaded && load_entry(workspace, folder, files[i]->d_name, failure);
        free(files[i]);
    }
    free((void *)files);
    workspace_destroy(workspace);
    return loaded;
}
