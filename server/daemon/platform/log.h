/* The log: one JSON object a line, on standard error. Any thread may write to it. */
#ifndef DAEMON_PLATFORM_LOG_H
#define DAEMON_PLATFORM_LOG_H

#include <stdbool.h>
#include <stddef.h>

typedef enum log_level { LOG_ERROR, LOG_WARNING, LOG_INFO, LOG_DEBUG } log_level;

/* `text` may hold any bytes, and is cut if very long. When it is NULL, the value is `number`. */
typedef struct log_field {
    const char *name;
    const char *text;
    double number;
} log_field;

/* Returns false if no level has this name. */
bool log_level_from_name(const char *name, log_level *level);

/* Call before other threads start. The default is LOG_INFO. */
void log_set_level(log_level most_detailed);
bool log_wants(log_level level);

void log_write(log_level level, const char *event, const log_field *fields, size_t count);

#define LOG_TEXT(key, value) ((log_field){.name = (key), .text = (value)})
#define LOG_NUMBER(key, value) ((log_field){.name = (key), .number = (double)(value)})

/* LOG_EVENT(LOG_INFO, "loaded", LOG_TEXT("map", name), LOG_NUMBER("walls", count)) */
#define LOG_EVENT(level, event, ...)                                                               \
    log_write(level, event, (log_field[]){__VA_ARGS__},                                            \
              sizeof((log_field[]){__VA_ARGS__}) / sizeof(log_field))

#endif
