/* Loads a level, its rules file and the files that it refers to from disk. */
#include "storage/level_disk.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

#include "storage/file_pattern.h"

static const char NO_SUCH_FILE[] = "there is no such file";

static loaded_file load_descriptor(sl_context *context, int descriptor, size_t max_bytes)
{
    struct stat status;
    if (fstat(descriptor, &status) != 0 || !S_ISREG(status.st_mode)) {
        return (loaded_file){.fault = "it is not a regular file"};
    }
    size_t size = (size_t)status.st_size;
    if (size > max_bytes) {
        return (loaded_file){.fault = "it is larger than the limit for a request's body"};
    }
    char *text = sl_context_allocate(context, size + 1, 1);
    if (!text) {
        return (loaded_file){.fault = "there is no memory for it", .out_of_memory = true};
    }
    for (size_t length = 0; length < size;) {
        ssize_t got = read(descriptor, text + length, size - length);
        if (got == 0 || (got < 0 && errno != EINTR)) {
            return (loaded_file){.fault = "reading it failed part of the way through"};
        }
        length += got > 0 ? (size_t)got : 0;
    }
    text[size] = '\0';
    return (loaded_file){.bytes = {text, size}};
}

static loaded_file load_from_disk(sl_context *context, const char *path, size_t max_bytes)
{
    /* Without O_NONBLOCK, opening a named pipe would hang. */
    int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
    if (descriptor < 0) {
        if (errno == ENOENT || errno == ENOTDIR || errno == ENAMETOOLONG) {
            return (loaded_file){.fault = NO_SUCH_FILE};
        }
        return (loaded_file){.fault =
                                 errno == EACCES ? "permission is denied" : "it cannot be opened"};
    }
    loaded_file loaded = load_descriptor(context, descriptor, max_bytes);
    close(descriptor);
    return loaded;
}

static size_t length_before_extension(const char *path)
{
    const char *dot = strrchr(path, '.');
    return dot && !strchr(dot, '/') ? (size_t)(dot - path) : strlen(path);
}

static bool load_rules_file(sl_context *context, const char *level_path, size_t max_bytes,
                            level_options *options, error_info *failure)
{
    static const char *const extensions[] = {".rules", ".RULES"};
    size_t stem = length_before_extension(level_path);
    char *path = sl_context_allocate(context, stem + sizeof ".rules", 1);
    if (!path) {
        return error_from_core(failure, context);
    }
    for (size_t i = 0; i < sizeof extensions / sizeof *extensions; i++) {
        stpcpy(mempcpy(path, level_path, stem), extensions[i]);
        loaded_file rules = load_from_disk(context, path, max_bytes);
        if (rules.fault != NO_SUCH_FILE) {
            return level_parse_rules_file(context, path, rules, options, failure);
        }
    }
    *options = (level_options){0};
    return true;
}

bool level_open(sl_context *context, const char *path, const engine_limits *limits,
                level_file *file, level_options *options, error_info *failure)
{
    loaded_file level = load_from_disk(context, path, limits->body_bytes);
    if (level.out_of_memory) {
        return error_from_core(failure, context);
    }
    if (level.fault) {
        return error_set(failure, ERROR_INVALID, "cannot be read: %s", level.fault);
    }
    if (level.bytes.length == 0) {
        return error_set(failure, ERROR_SYNTAX, "the file is empty");
    }
    if (!level_recognise(context, level.bytes.text, level.bytes.length, file, failure)) {
        return false;
    }
    file->path = path;
    file->load = load_from_disk;
    file->match = file_pattern_match;
    return load_rules_file(context, path, limits->body_bytes, options, failure);
}

size_t level_stem_length(const char *file_name)
{
    static const char *const extensions[] = {".json", ".map",  ".tmx",    ".tmj",   ".xml",
                                             ".ldtk", ".uvtt", ".dd2vtt", ".df2vtt"};
    size_t stem = length_before_extension(file_name);
    for (size_t i = 0; i < sizeof extensions / sizeof *extensions; i++) {
        if (strcasecmp(file_name + stem, extensions[i]) == 0) {
            return stem;
        }
    }
    return 0;
}
