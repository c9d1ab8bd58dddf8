/* Names and lists the files of a shelf, and keeps track of the damaged ones. */
#include "storage/shelf.h"

#include <ctype.h>
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "platform/log.h"
#include "storage/files.h"

typedef struct damaged_file {
    struct damaged_file *next;
    file_name name;
} damaged_file;

/* "Arena" becomes "+arena", since some file systems would take it for "arena". */
file_name shelf_file_name(const char *name, const char *extension)
{
    file_name file;
    size_t length = 0;
    for (; *name && length < NAME_MAX - 1; name++) {
        if (isupper((unsigned char)*name)) {
            file.text[length++] = '+';
        }
        file.text[length++] = (char)tolower((unsigned char)*name);
    }
    snprintf(file.text + length, sizeof file.text - length, "%s", extension);
    return file;
}

/* Returns false unless shelf_file_name could have given this file's name. */
static bool name_of(const char *file, const char *extension, char name[NAME_MAX + 1])
{
    const char *end = strrchr(file, '.');
    size_t length = 0;
    for (const char *at = file; end && at < end; at++) {
        name[length++] = (char)(*at == '+' ? toupper((unsigned char)*++at) : *at);
    }
    name[length] = '\0';
    return length > 0 && strcmp(shelf_file_name(name, extension).text, file) == 0;
}

int shelf_list(const shelf_folder *shelf, const char *extension,
               void (*visit)(void *user, const char *name), void *user)
{
    struct dirent **entries = NULL;
    int count = scandir(shelf->path, &entries, NULL, alphasort);
    if (count < 0) {
        return errno;
    }
    for (int i = 0; i < count; i++) {
        char name[NAME_MAX + 1];
        if (name_of(entries[i]->d_name, extension, name)) {
            visit(user, name);
        }
        free(entries[i]);
    }
    free(entries);
    return 0;
}

int shelf_sync(shelf_folder *shelf)
{
    atomic_store(&shelf->is_unsynced, false);
    int error = fsync(shelf->folder) == 0 ? 0 : errno;
    if (error) {
        atomic_store(&shelf->is_unsynced, true);
    }
    return error;
}

static const char *const unfinished_extensions[] = {EXTENSION_DRAFT, EXTENSION_UNDO,
                                                    EXTENSION_PARTIAL};

typedef struct file_kind {
    int folder;
    const char *extension;
} file_kind;

static void remove_file(void *user, const char *name)
{
    const file_kind *kind = user;
    unlinkat(kind->folder, shelf_file_name(name, kind->extension).text, 0);
}

static int remove_unfinished_files(const shelf_folder *shelf)
{
    int error = 0;
    for (size_t i = 0; !error && i < sizeof unfinished_extensions / sizeof(char *); i++) {
        file_kind kind = {shelf->folder, unfinished_extensions[i]};
        error = shelf_list(shelf, kind.extension, remove_file, &kind);
    }
    return error;
}

int shelf_open(shelf_folder *shelf, int parent, const char *parent_path, const char *name)
{
    *shelf = (shelf_folder){.folder = -1, .damaged_lock = PTHREAD_MUTEX_INITIALIZER};
    snprintf(shelf->path, sizeof shelf->path, "%s/%s", parent_path, name);
    int error = folder_open(parent, name, &shelf->folder);
    if (error) {
        return error;
    }
    if (faccessat(shelf->folder, ".", W_OK, AT_EACCESS) != 0) {
        return errno;
    }
    /* The last daemon may have ended before its sync. Checkpoints retry a failure. */
    shelf_sync(shelf);
    return remove_unfinished_files(shelf);
}

void shelf_close(shelf_folder *shelf)
{
    if (shelf->folder >= 0) {
        close(shelf->folder);
    }
    while (shelf->damaged) {
        damaged_file *file = shelf->damaged;
        shelf->damaged = file->next;
        free(file);
    }
}

void shelf_log_error(const shelf_folder *shelf, const file_name *file, const char *event,
                     const char *message)
{
    char path[sizeof shelf->path + sizeof file->text];
    snprintf(path, sizeof path, "%s/%s", shelf->path, file->text);
    LOG_EVENT(LOG_ERROR, event, LOG_TEXT("file", path), LOG_TEXT("message", message));
}

/* The link to the file's place in the list of damaged ones, or to the list's end. Hold the lock. */
static damaged_file **find_damaged(shelf_folder *shelf, const file_name *file)
{
    damaged_file **link = &shelf->damaged;
    while (*link && strcmp((*link)->name.text, file->text) != 0) {
        link = &(*link)->next;
    }
    return link;
}

void shelf_remember_damaged(shelf_folder *shelf, const file_name *file)
{
    damaged_file *entry = malloc(sizeof *entry);
    if (!entry) {
        shelf->missed_damaged = true;
        return;
    }
    pthread_mutex_lock(&shelf->damaged_lock);
    *entry = (damaged_file){.next = shelf->damaged, .name = *file};
    shelf->damaged = entry;
    pthread_mutex_unlock(&shelf->damaged_lock);
}

void shelf_forget_damaged(shelf_folder *shelf, const file_name *file)
{
    pthread_mutex_lock(&shelf->damaged_lock);
    damaged_file **link = find_damaged(shelf, file);
    damaged_file *found = *link;
    if (found) {
        *link = found->next;
        free(found);
    }
    pthread_mutex_unlock(&shelf->damaged_lock);
}

bool shelf_is_damaged(shelf_folder *shelf, const file_name *file)
{
    pthread_mutex_lock(&shelf->damaged_lock);
    bool found = *find_damaged(shelf, file) != NULL;
    pthread_mutex_unlock(&shelf->damaged_lock);
    return found;
}
