#include "levels/files.h"

#include <errno.h>
#include <fcntl.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

#include "levels/encoding.h"
#include "levels/lines.h"

static const char NO_SUCH_FILE[] = "there is no such file";

static const char *load_open_file(level_reader *reader, int descriptor, level_text *bytes)
{
    struct stat status;
    if (fstat(descriptor, &status) != 0 || !S_ISREG(status.st_mode)) {
        return "it is not a regular file";
    }
    size_t size = (size_t)status.st_size;
    if (size > reader->limits->body_bytes) {
        return "it is larger than the limit for a request's body";
    }
    char *text = reader_allocate(reader, size + 1, 1);
    if (!text) {
        return "there is no memory for it";
    }
    for (size_t length = 0; length < size;) {
        ssize_t got = read(descriptor, text + length, size - length);
        if (got == 0 || (got < 0 && errno != EINTR)) {
            return "reading it failed part of the way through";
        }
        length += got > 0 ? (size_t)got : 0;
    }
    text[size] = '\0';
    *bytes = (level_text){text, size};
    return NULL;
}

const char *files_load(level_reader *reader, const char *path, level_text *bytes)
{
    /* Without O_NONBLOCK, a named pipe would hang here. */
    int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
    if (descriptor < 0) {
        if (errno == ENOENT || errno == ENOTDIR || errno == ENAMETOOLONG) {
            return NO_SUCH_FILE;
        }
        return errno == EACCES ? "permission is denied" : "it cannot be opened";
    }
    const char *fault = load_open_file(reader, descriptor, bytes);
    close(descriptor);
    return fault;
}

static level_text without_quotes(level_text text)
{
    bool quoted = text.length >= 2 && (text.text[0] == '"' || text.text[0] == '\'') &&
                  text.text[text.length - 1] == text.text[0];
    return quoted ? (level_text){text.text + 1, text.length - 2} : text;
}

/* Lines such as "solid = layer:Walls", which may also be written as the import command's flags. */
static bool parse_options(level_reader *reader, level_text text, level_options *options)
{
    READER_LIST(level_text) rules = {0};
    line_reader lines = {.at = text.text, .end = text.text + text.length};
    for (level_text line; !reader->failed && lines_next(&lines, &line);) {
        if (lines_take_word(&line, "solid") || lines_take_word(&line, "--solid")) {
            (void)READER_PUSH(reader, &rules, without_quotes(line));
        } else if (lines_take_word(&line, "level") || lines_take_word(&line, "--level")) {
            options->level = without_quotes(line);
        } else if (line.text[0] != '#') {
            reader_fail(reader, ERROR_INVALID,
                        "line %zu must be \"solid = RULE\", \"level = NAME\" or a # comment",
                        lines.number);
        }
    }
    options->solid = rules.items;
    options->solid_count = rules.count;
    return !reader->failed;
}

static size_t length_before_extension(const char *path)
{
    const char *dot = strrchr(path, '.');
    return dot && !strchr(dot, '/') ? (size_t)(dot - path) : strlen(path);
}

static bool load_options(level_reader *reader, const char *map_path, level_options *options)
{
    static const char *const extensions[] = {".rules", ".RULES"};
    size_t stem = length_before_extension(map_path);
    char *path = reader_allocate(reader, stem + sizeof ".rules", 1);
    for (size_t i = 0; path && i < sizeof extensions / sizeof *extensions; i++) {
        stpcpy(mempcpy(path, map_path, stem), extensions[i]);
        level_text text = {"", 0};
        const char *fault = files_load(reader, path, &text);
        if (fault != NO_SUCH_FILE) {
            reader->place.file = path;
            return fault ? reader_fail(reader, ERROR_INVALID, "%s", fault)
                         : encoding_to_utf8(reader, &text) && parse_options(reader, text, options);
        }
    }
    return !reader->failed;
}

bool level_open(sl_context *context, const char *path, const server_limits *limits,
                level_file *file, level_options *options, problem *failure)
{
    level_reader reader = {.context = context, .limits = limits, .failure = failure};
    level_text bytes = {"", 0};
    const char *fault = files_load(&reader, path, &bytes);
    if (fault) {
        return reader_fail(&reader, ERROR_INVALID, "cannot be read: %s", fault);
    }
    if (bytes.length == 0) {
        return reader_fail(&reader, ERROR_SYNTAX, "the file is empty");
    }
    if (!level_recognise(context, bytes.text, bytes.length, file, failure)) {
        return false;
    }
    file->path = path;
    *options = (level_options){0};
    return load_options(&reader, path, options);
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
