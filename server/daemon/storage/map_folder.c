/* Loads each level file of a folder as a map that is named for the file. */
#include "storage/map_folder.h"

#include <dirent.h>
#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "platform/log.h"
#include "registry/instance.h"
#include "routes/map_file.h"
#include "storage/level_disk.h"
#include "storage/type_files.h"

typedef struct folder_walk {
    engine_workspace *workspace;
    decoder in;
    level_type_files type_files;
    char path[PATH_MAX];           /* of the file that is being loaded */
    char stem[NAME_MAX + 1];       /* its name, without the extension */
    char tiled_stem[NAME_MAX + 1]; /* the stem of the last Tiled map that was loaded */
} folder_walk;

static int is_map_file(const struct dirent *file)
{
    return file->d_name[0] != '.' && file->d_type != DT_DIR && level_stem_length(file->d_name) > 0;
}

/* Tiled saves a map as .tmx or .tmj, so a file with another extension is likely an export. */
static int export_rank(const char *extension)
{
    if (strcasecmp(extension, ".tmx") == 0) {
        return 0;
    }
    return strcasecmp(extension, ".tmj") == 0 ? 1 : 2;
}

/* Files of one stem come together, with a Tiled map before its exports. */
static int compare_files(const struct dirent **first, const struct dirent **second)
{
    const char *a = (*first)->d_name;
    const char *b = (*second)->d_name;
    size_t a_stem = level_stem_length(a);
    size_t b_stem = level_stem_length(b);
    int order = memcmp(a, b, a_stem < b_stem ? a_stem : b_stem);
    order = order != 0 ? order : (a_stem > b_stem) - (a_stem < b_stem);
    order = order != 0 ? order : export_rank(a + a_stem) - export_rank(b + b_stem);
    return order != 0 ? order : strcmp(a, b);
}

static bool publish(engine_instance *engine, stored_map *stored, error_info *failure)
{
    bool replaced = false;
    stored->entry.read_only = true;
    return registry_put(&engine->maps, &stored->entry, &replaced, failure) != CHANGE_REFUSED ||
           (failure->code == ERROR_CONFLICT &&
            error_set(failure, ERROR_CONFLICT, "another file gives a map the same name"));
}

static void log_skipped(const folder_walk *walk, const char *name, const char *reason)
{
    LOG_EVENT(LOG_WARNING, "map_skipped", LOG_TEXT("map", name), LOG_TEXT("file", walk->path),
              LOG_TEXT("message", reason));
}

/* Frees all that was read before. */
static bool open_file(folder_walk *walk, level_file *file, level_options *options)
{
    decoder *in = &walk->in;
    sl_context_reset(in->context);
    sl_context_set_work(in->context, in->limits->work);
    return level_open(in->context, walk->path, in->limits, file, options, in->failure);
}

static bool load_map(folder_walk *walk, const char *name, const level_file *file,
                     const level_options *options, level_result *level)
{
    error_info *failure = walk->in.failure;
    error_info bad_name;
    if (!name_check(name, strlen(name), &bad_name)) {
        return error_set(failure, ERROR_INVALID, "a map is named for its file, so rename it; %s",
                         bad_name.message);
    }
    if (!map_file_read(walk->workspace->reader, &walk->in, file, options, level)) {
        /* A project has levels with no walls, such as its title screen. */
        if (level->nothing_solid) {
            log_skipped(walk, name, failure->message);
        }
        return level->nothing_solid;
    }
    for (size_t i = 0; i < level->warning_count; i++) {
        LOG_EVENT(LOG_WARNING, "map_warning", LOG_TEXT("map", name),
                  LOG_TEXT("message", level->warnings[i]));
    }
    stored_map *stored = map_file_build(&walk->in, name, level);
    if (!stored) {
        return false;
    }
    bool published = publish(walk->workspace->engine, stored, failure);
    entry_release(&stored->entry);
    return published;
}

static bool load_part(folder_walk *walk, const level_part *part)
{
    level_file file;
    level_options options;
    if (!open_file(walk, &file, &options)) {
        return false;
    }
    char name[sizeof walk->stem + sizeof part->name];
    (void)snprintf(name, sizeof name, "%s.%s", walk->stem, part->name);
    options.level = (level_text){part->choice, strlen(part->choice)};
    return load_map(walk, name, &file, &options, &(level_result){0});
}

/* The list is copied because each part is read with fresh memory, as a file is. */
static bool load_parts(folder_walk *walk, const level_result *project)
{
    level_part *parts = calloc(project->part_count, sizeof *parts);
    if (!parts) {
        return error_out_of_memory(walk->in.failure);
    }
    memcpy(parts, project->parts, project->part_count * sizeof *parts);
    bool loaded = true;
    for (size_t i = 0; loaded && i < project->part_count; i++) {
        loaded = load_part(walk, &parts[i]);
    }
    free(parts);
    return loaded;
}

static bool load_file(folder_walk *walk)
{
    level_file file;
    level_options options;
    if (!open_file(walk, &file, &options)) {
        return false;
    }
    if (file.format == LEVEL_COMPANION) {
        return true;
    }
    bool is_tiled = file.format == LEVEL_TILED_XML || file.format == LEVEL_TILED_JSON;
    if (is_tiled && strcmp(walk->stem, walk->tiled_stem) == 0) {
        log_skipped(walk, walk->stem, "this is taken for an export of the Tiled map of that name");
        return true;
    }
    file.type_files = &walk->type_files;
    level_result level = {0};
    if (!load_map(walk, walk->stem, &file, &options, &level)) {
        bool needs_choice = level.part_count > 0 && walk->in.failure->code == ERROR_INVALID;
        return needs_choice && load_parts(walk, &level);
    }
    if (is_tiled && !level.nothing_solid) {
        memcpy(walk->tiled_stem, walk->stem, sizeof walk->stem);
    }
    return true;
}

static bool load_files(engine_workspace *workspace, const char *folder, struct dirent **files,
                       int count, error_info *failure)
{
    error_info cause;
    folder_walk walk = {
        .workspace = workspace,
        .in = {.context = workspace->context,
               .limits = &workspace->engine->limits,
               .failure = &cause},
        .type_files = type_files_find(folder),
    };
    for (int i = 0; i < count; i++) {
        const char *name = files[i]->d_name;
        (void)snprintf(walk.path, sizeof walk.path, "%s/%s", folder, name);
        (void)snprintf(walk.stem, sizeof walk.stem, "%.*s", (int)level_stem_length(name), name);
        if (!load_file(&walk)) {
            return error_set(failure, cause.code, "cannot load the map %s%s%s: %s", walk.path,
                             cause.path[0] ? ", at " : "", cause.path, cause.message);
        }
    }
    return true;
}

bool map_folder_load(engine_instance *engine, const char *folder, error_info *failure)
{
    struct dirent **files = NULL;
    int count = scandir(folder, &files, is_map_file, compare_files);
    if (count < 0) {
        return error_set(failure, ERROR_STORAGE, "cannot read the folder of maps %s: %s", folder,
                         strerror(errno));
    }
    engine_workspace *workspace = workspace_create(engine);
    bool loaded = workspace ? load_files(workspace, folder, files, count, failure)
                            : error_out_of_memory(failure);
    for (int i = 0; i < count; i++) {
        free(files[i]);
    }
    free((void *)files);
    workspace_destroy(workspace);
    return loaded;
}
