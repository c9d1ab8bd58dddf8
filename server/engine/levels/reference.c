/* Resolves the path of a referenced file, and loads the file through the host's loader. */
#include "levels/reference.h"

#include "levels/encoding.h"

/* A name is relative to the folder of the file that mentions the name. */
static const char *resolve(level_reader *reader, const char *holder, const char *name)
{
    const char *slash = name[0] == '/' ? NULL : strrchr(holder, '/');
    size_t folder_length = slash ? (size_t)(slash + 1 - holder) : 0;
    char *path = reader_allocate(reader, folder_length + strlen(name) + 1, 1);
    if (!path) {
        return NULL;
    }
    stpcpy(mempcpy(path, holder, folder_length), name);
    for (char *backslash = path + folder_length; (backslash = strchr(backslash, '\\'));) {
        *backslash = '/';
    }
    return path;
}

static bool load(level_reader *reader, reference *opened)
{
    loaded_file loaded =
        reader->load_file(reader->context, opened->file.path, reader->limits->body_bytes);
    opened->fault = loaded.fault;
    if (loaded.out_of_memory) {
        return reader_check(reader, sl_context_error(reader->context)->status);
    }
    if (!loaded.fault) {
        reader_place outer = reader->place;
        reader->place = (reader_place){.file = opened->name};
        if (encoding_to_utf8(reader, &loaded.bytes)) {
            document_parse(reader, loaded.bytes, opened->file.path, &opened->file);
        }
        reader->place = outer;
    }
    if (reader->failed && (opened->malformed = reader_allocate(reader, 1, sizeof(error_info)))) {
        *opened->malformed = *reader->failure;
    }
    return !reader->failed;
}

/* The first failure may have been forgiven, so a malformed file fails the read every time. */
static reference *reopen(level_reader *reader, reference *known)
{
    if (known->malformed) {
        *reader->failure = *known->malformed;
        reader->failed = true;
    }
    return reader->failed ? NULL : known;
}

reference *reference_open(level_reader *reader, const document *holder, const char *kind,
                          const char *name)
{
    const char *path = holder->path ? resolve(reader, holder->path, name) : name;
    if (!path || !reader_spend(reader, reader->references.count * (1 + strlen(path) / 16))) {
        return NULL;
    }
    for (size_t i = 0; i < reader->references.count; i++) {
        reference *known = reader->references.items[i];
        if (strcmp(known->file.path ? known->file.path : known->name, path) == 0 &&
            strcmp(known->kind, kind) == 0) {
            return reopen(reader, known);
        }
    }
    reference *opened = reader_allocate(reader, 1, sizeof *opened);
    if (!opened || !READER_PUSH(reader, &reader->references, opened)) {
        return NULL;
    }
    *opened = (reference){.kind = kind,
                          .name = reader_copy(reader, name, strlen(name)),
                          .file.path = holder->path ? path : NULL,
                          .fault = "it is not part of the upload"};
    return opened->name && (!holder->path || load(reader, opened)) ? opened : NULL;
}

bool reference_refuse(level_reader *reader, const reference *missing)
{
    if (!missing->file.path) {
        return reader_fail(reader, ERROR_INVALID, "the %s \"%s\" is needed, but %s; " UPLOAD_ADVICE,
                           missing->kind, excerpt_of(missing->name).text, missing->fault);
    }
    return reader_fail(reader, ERROR_INVALID, "the %s \"%s\" is needed, but at \"%s\" %s",
                       missing->kind, excerpt_of(missing->name).text,
                       excerpt_of(missing->file.path).text, missing->fault);
}

void reference_warn(level_reader *reader, const reference *missing, const char *consequence)
{
    reader_warn(reader, "the %s \"%s\" was not read (%s), so %s%s", missing->kind,
                excerpt_of(missing->name).text, missing->fault, consequence,
                missing->file.path ? "" : "; " UPLOAD_ADVICE);
}
