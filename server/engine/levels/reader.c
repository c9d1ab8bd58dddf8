/* Records a read's failure and warnings, and counts its work and memory. */
#include "levels/reader.h"

#include <stdio.h>

#include "base/utf8.h"

enum { FIRST_CAPACITY = 16, MAX_WARNINGS = 50 };

static bool is_control(const char *character)
{
    unsigned char first = (unsigned char)character[0];
    return first < 0x20 || first == 0x7F || (first == 0xC2 && (unsigned char)character[1] < 0xA0);
}

excerpt excerpt_of(const char *text)
{
    excerpt shown;
    char *out = shown.text;
    const char *limit = shown.text + sizeof shown.text - sizeof "...";
    const char *end = text + strnlen(text, sizeof shown.text);
    while (text < end) {
        size_t length = utf8_character_length(text, end);
        size_t step = length ? length : 1;
        if (step > (size_t)(limit - out)) {
            break;
        }
        out = length && !is_control(text) ? mempcpy(out, text, length) : mempcpy(out, "?", 1);
        text += step;
    }
    stpcpy(out, *text ? "..." : "");
    return shown;
}

static void describe(const reader_place *place, char message[ERROR_MESSAGE_SIZE],
                     const char *format, va_list arguments)
{
    const char *const labels[] = {"file", "level", "layer", "object"};
    const char *const names[] = {place->file, place->level, place->layer, place->object};
    size_t length = 0;
    for (size_t i = 0; i < sizeof labels / sizeof *labels; i++) {
        if (names[i]) {
            length += (size_t)snprintf(message + length, ERROR_MESSAGE_SIZE - length,
                                       "%s \"%s\": ", labels[i], excerpt_of(names[i]).text);
        }
    }
    (void)vsnprintf(message + length, ERROR_MESSAGE_SIZE - length, format, arguments);
}

bool reader_fail(level_reader *reader, error_code code, const char *format, ...)
{
    if (reader->failed) {
        return false;
    }
    char message[ERROR_MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    describe(&reader->place, message, format, arguments);
    va_end(arguments);
    reader->failed = true;
    return error_set(reader->failure, code, "%s", message);
}

bool reader_fail_with(level_reader *reader, const error_info *cause)
{
    if (!reader->failed) {
        reader_fail(reader, cause->code, "%s", cause->message);
        reader->failure->line = cause->line;
        reader->failure->column = cause->column;
    }
    return false;
}

bool reader_run_out_of_memory(level_reader *reader)
{
    error_info cause;
    error_out_of_memory(&cause);
    return reader_fail_with(reader, &cause);
}

bool reader_check(level_reader *reader, sl_status status)
{
    if (status == SL_OK) {
        return !reader->failed;
    }
    error_info cause;
    error_from_core(&cause, reader->context);
    return reader_fail_with(reader, &cause);
}

void reader_warn(level_reader *reader, const char *format, ...)
{
    if (reader->warnings.count > MAX_WARNINGS) {
        return;
    }
    char message[ERROR_MESSAGE_SIZE] = "there are more warnings than can be shown";
    if (reader->warnings.count < MAX_WARNINGS) {
        va_list arguments;
        va_start(arguments, format);
        describe(&reader->place, message, format, arguments);
        va_end(arguments);
    }
    for (size_t i = 0; i < reader->warnings.count; i++) {
        if (strcmp(reader->warnings.items[i], message) == 0) {
            return;
        }
    }
    const char *kept = reader_copy(reader, message, strlen(message));
    if (kept) {
        (void)READER_PUSH(reader, &reader->warnings, kept);
    }
}

bool reader_forgive(level_reader *reader, const char *consequence)
{
    if (!reader->failed ||
        (reader->failure->code != ERROR_INVALID && reader->failure->code != ERROR_SYNTAX)) {
        return false;
    }
    error_info cause = *reader->failure;
    reader_place place = reader->place;
    reader->failed = false;
    reader->place = (reader_place){0};
    reader_warn(reader, "%s; %s", cause.message, consequence);
    reader->place = place;
    return true;
}

bool reader_spend(level_reader *reader, uint64_t units)
{
    uint64_t left = sl_context_work_left(reader->context);
    if (units > left) {
        return reader_fail(reader, ERROR_TOO_EXPENSIVE,
                           "reading this needs more work than the limit allows; split the level");
    }
    sl_context_set_work(reader->context, left - units);
    return !reader->failed;
}

void *reader_allocate(level_reader *reader, size_t count, size_t size)
{
    void *memory = sl_context_allocate(reader->context, count ? count : 1, size);
    if (!memory) {
        reader_check(reader, sl_context_error(reader->context)->status);
    }
    return memory;
}

char *reader_copy(level_reader *reader, const char *text, size_t length)
{
    char *copy = reader_allocate(reader, length + 1, 1);
    if (copy) {
        *(char *)mempcpy(copy, text, length) = '\0';
    }
    return copy;
}

void *reader_grow(level_reader *reader, void *items, size_t count, size_t *capacity, size_t needed,
                  size_t size)
{
    size_t larger = *capacity ? 2 * *capacity : FIRST_CAPACITY;
    larger = larger < needed ? needed : larger;
    void *moved = reader_allocate(reader, larger, size);
    if (!moved) {
        return items;
    }
    *capacity = larger;
    return count > 0 ? memcpy(moved, items, count * size) : moved;
}

bool reader_finish(const level_reader *reader, level_result *result)
{
    *result = (level_result){.walls = reader->walls.items,
                             .wall_count = reader->walls.count,
                             .objects = reader->objects.items,
                             .object_count = reader->objects.count,
                             .nothing_solid = reader->nothing_solid,
                             .parts = reader->parts.items,
                             .part_count = reader->parts.count,
                             .warnings = reader->warnings.items,
                             .warning_count = reader->warnings.count};
    return !reader->failed;
}
