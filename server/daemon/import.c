/* The `sightline import` command, which reads a level from disk and prints it as a map. */
#include "import.h"

#include <errno.h>
#include <libgen.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/memory.h"
#include "flags.h"
#include "routes/map_file.h"
#include "schema/map_objects.h"
#include "schema/scene_writer.h"
#include "storage/level_disk.h"
#include "storage/type_files.h"

enum { EXIT_USAGE = 2 };

static const char help[] =
    "Usage: sightline import FILE [--solid RULE]... [--level NAME] > map.json\n"
    "\n"
    "Reads a Tiled map or world, an LDtk project, or a Universal VTT, Foundry VTT or Moving AI\n"
    "level, with the files that it refers to, and prints its walls and objects as a map for\n"
    "PUT /maps/NAME. Warnings go to standard error.\n"
    "\n"
    "  --solid RULE   what is solid; rules add up, and with none the usual conventions apply\n"
    "      layer:NAME             every cell and object of this layer or group\n"
    "      value:N                of those layers' cells, only the ones with this value\n"
    "      property:NAME[=VALUE]  layers, tiles and objects where it is true, or has this value\n"
    "      class:NAME             layers, tiles, objects and entities of this class\n"
    "      tag:NAME               LDtk tiles with this enum tag\n"
    "      shapes                 tiles with collision shapes, as those shapes\n"
    "      refine                 only the tiles that other rules take, as their shapes\n"
    "    A rule may end in options for its walls, as in 'layer:Water;blocks=motion':\n"
    "      ;blocks=sight,motion,shots  ;one_way  ;open  ;restitution=N\n"
    "  --level NAME   one level or world of an LDtk project, or depth:N\n"
    "\n"
    "A flag that is left out is taken from the .rules file beside FILE, if there is one.\n";

typedef struct import_request {
    const char *path;
    level_text *solid; /* has room for every argument */
    size_t solid_count;
    level_text level;
    bool wants_help;
} import_request;

/* Takes the flag's value and returns true if the argument is the named flag and has a value. */
static bool take_flag(command_line *line, const char *argument, const char *name, level_text *given)
{
    const char *text = flag_is(argument, name) ? flags_take_value(line, argument) : NULL;
    if (text) {
        *given = (level_text){text, strlen(text)};
    }
    return text != NULL;
}

static bool parse_arguments(command_line line, import_request *request, error_info *failure)
{
    for (const char *word; (word = flags_next(&line));) {
        if (strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0) {
            request->wants_help = true;
            return true;
        }
        if (take_flag(&line, word, "solid", &request->solid[request->solid_count])) {
            request->solid_count++;
        } else if (take_flag(&line, word, "level", &request->level)) {
            continue;
        } else if (word[0] == '-' || request->path) {
            return error_set(failure, ERROR_INVALID,
                             "import takes one FILE, --solid RULE and --level NAME, not \"%s\"",
                             word);
        } else {
            request->path = word;
        }
    }
    return request->path || error_set(failure, ERROR_INVALID, "import needs a FILE");
}

static bool read_level(const import_request *request, decoder *in, level_result *level)
{
    level_file file;
    level_options options;
    if (!level_open(in->context, request->path, in->limits, &file, &options, in->failure)) {
        return false;
    }
    if (request->solid_count > 0) {
        options.solid = request->solid;
        options.solid_count = request->solid_count;
    }
    options.level = request->level.text ? request->level : options.level;
    char path[PATH_MAX];
    (void)snprintf(path, sizeof path, "%s", request->path);
    level_type_files type_files = type_files_find(dirname(path));
    file.type_files = &type_files;

    reader *json_reader = reader_create(in->limits);
    bool read = json_reader ? map_file_read(json_reader, in, &file, &options, level)
                            : error_out_of_memory(in->failure);
    /* Indexing the walls proves that a PUT will take them. */
    stored_map *stored = read ? map_file_build(in, "import", level) : NULL;
    if (stored) {
        entry_release(&stored->entry);
    }
    reader_destroy(json_reader);
    return stored != NULL;
}

static void print_item(buffer *line, size_t index)
{
    put_finish(line);
    fputs(index > 0 ? ",\n" : "\n", stdout);
    if (line->state == BUFFER_OK) {
        fwrite(line->data, 1, line->length, stdout);
    }
    line->length = 0;
}

/* Prints one wall or object on each line, so that the map can be read, edited and compared. */
static bool print_map(const level_result *level, error_info *failure)
{
    buffer line = {0};
    fputs("{\"walls\":[", stdout);
    for (size_t i = 0; i < level->wall_count && line.state == BUFFER_OK; i++) {
        put_wall(&line, &level->walls[i]);
        print_item(&line, i);
    }
    if (level->object_count > 0) {
        fputs("\n],\"objects\":[", stdout);
    }
    for (size_t i = 0; i < level->object_count && line.state == BUFFER_OK; i++) {
        put_map_object(&line, &level->objects[i], i);
        print_item(&line, i);
    }
    bool whole = line.state == BUFFER_OK;
    buffer_free(&line);
    if (!whole) {
        return error_out_of_memory(failure);
    }
    fputs("\n]}\n", stdout);
    return (fflush(stdout) == 0 && !ferror(stdout)) ||
           error_set(failure, ERROR_STORAGE, "cannot write the map: %s", strerror(errno));
}

static int import(const import_request *request, decoder *in)
{
    level_result level = {0};
    bool read = read_level(request, in, &level);
    for (size_t i = 0; read && i < level.warning_count; i++) {
        fprintf(stderr, "sightline: %s: warning: %s\n", request->path, level.warnings[i]);
    }
    if (read && print_map(&level, in->failure)) {
        return EXIT_SUCCESS;
    }
    fprintf(stderr, "sightline: %s: %s%s%s\n", request->path, in->failure->message,
            in->failure->path[0] ? ", at " : "", in->failure->path);
    return EXIT_FAILURE;
}

int import_command(int count, char *const *arguments, const engine_limits *limits)
{
    error_info failure;
    memory_budget unlimited;
    memory_init(&unlimited, SIZE_MAX);
    decoder in = {.context = memory_context_create(&unlimited, limits->request_bytes),
                  .limits = limits,
                  .failure = &failure};
    import_request request = {.solid = calloc((size_t)count + 1, sizeof *request.solid)};
    int status = EXIT_SUCCESS;
    if (!in.context || !request.solid) {
        fputs("sightline: out of memory\n", stderr);
        status = EXIT_FAILURE;
    } else if (!parse_arguments((command_line){arguments, count}, &request, &failure)) {
        fprintf(stderr, "sightline: %s; see sightline import --help\n", failure.message);
        status = EXIT_USAGE;
    } else if (request.wants_help) {
        fputs(help, stdout);
    } else {
        sl_context_set_work(in.context, limits->work);
        status = import(&request, &in);
    }
    free(request.solid);
    sl_context_destroy(in.context);
    return status;
}
