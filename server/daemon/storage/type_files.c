/* Looks for Tiled's project file and its lists of types, by their names. */
#include "storage/type_files.h"

#include <dirent.h>
#include <fnmatch.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_FOLDERS_UP = 4 };

/* The project comes first, because an exported list may be out of date. */
static const char *const patterns[LEVEL_MAX_TYPE_FILES] = {"*.tiled-project", "propertytypes.json",
                                                           "objecttypes.xml", "objecttypes.json"};

static void search_folder(const char *folder, const char *climb, level_type_files *found)
{
    char path[PATH_MAX];
    (void)snprintf(path, sizeof path, "%s/%s", folder, climb);
    struct dirent **files = NULL;
    int count = scandir(path, &files, NULL, alphasort);
    for (size_t kind = 0; kind < LEVEL_MAX_TYPE_FILES; kind++) {
        for (int i = 0; i < count; i++) {
            if (fnmatch(patterns[kind], files[i]->d_name, FNM_CASEFOLD | FNM_PERIOD) == 0) {
                (void)snprintf(found->paths[found->count++], sizeof *found->paths, "%s%s", climb,
                               files[i]->d_name);
                break;
            }
        }
    }
    for (int i = 0; i < count; i++) {
        free(files[i]);
    }
    free((void *)files);
}

level_type_files type_files_find(const char *folder)
{
    level_type_files found = {0};
    char climb[sizeof "../" * (MAX_FOLDERS_UP + 1)] = "";
    char *end = climb;
    for (int height = 0; height <= MAX_FOLDERS_UP && found.count == 0; height++) {
        search_folder(folder, climb, &found);
        end = stpcpy(end, "../");
    }
    return found;
}
