/* Filters log entries by level, and writes each as a line of JSON. */
#include "platform/log.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

#include "base/number.h"
#include "base/utf8.h"

enum { LONGEST_TEXT = 2048 };

static const char *const level_names[] = {"error", "warning", "info", "debug"};
static log_level threshold = LOG_INFO;

bool log_level_from_name(const char *name, log_level *level)
{
    for (log_level candidate = LOG_ERROR; candidate <= LOG_DEBUG; candidate++) {
        if (strcmp(name, level_names[candidate]) == 0) {
            *level = candidate;
            return true;
        }
    }
    return false;
}

void log_set_level(log_level most_detailed)
{
    threshold = most_detailed;
}

bool log_wants(log_level level)
{
    return level <= threshold;
}

static void write_text(const char *text)
{
    fputc('"', stderr);
    const char *end = text + strnlen(text, LONGEST_TEXT);
    while (text < end) {
        size_t length = utf8_character_length(text, end);
        if (length == 0) {
            fputs("\\ufffd", stderr);
        } else if (iscntrl((unsigned char)*text)) {
            fprintf(stderr, "\\u%04x", *text);
        } else {
            const char *escape = *text == '"' || *text == '\\' ? "\\" : "";
            fprintf(stderr, "%s%.*s", escape, (int)length, text);
        }
        text += length ? length : 1;
    }
    fputc('"', stderr);
}

static void write_time(void)
{
    struct timespec now;
    struct tm calendar;
    char text[sizeof "2000-01-01T00:00:00"];
    clock_gettime(CLOCK_REALTIME, &now);
    strftime(text, sizeof text, "%Y-%m-%dT%H:%M:%S", gmtime_r(&now.tv_sec, &calendar));
    fprintf(stderr, "\"%s.%03ldZ\"", text, now.tv_nsec / 1000000);
}

static void write_field(const log_field *field)
{
    fprintf(stderr, ",\"%s\":", field->name);
    if (field->text) {
        write_text(field->text);
    } else {
        char digits[NUMBER_TEXT_SIZE];
        number_format(field->number, digits);
        fputs(digits, stderr);
    }
}

void log_write(log_level level, const char *event, const log_field *fields, size_t count)
{
    if (!log_wants(level)) {
        return;
    }
    flockfile(stderr);
    fputs("{\"time\":", stderr);
    write_time();
    fprintf(stderr, ",\"level\":\"%s\",\"event\":\"%s\"", level_names[level], event);
    for (size_t i = 0; i < count; i++) {
        write_field(&fields[i]);
    }
    fputs("}\n", stderr);
    funlockfile(stderr);
}
