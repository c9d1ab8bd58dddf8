/* The kinds of JSON value, in requests and in level files. */
#ifndef ENGINE_JSON_VALUE_KIND_H
#define ENGINE_JSON_VALUE_KIND_H

typedef enum value_kind {
    VALUE_NULL,
    VALUE_FLAG,
    VALUE_NUMBER,
    VALUE_TEXT,
    VALUE_LIST,
    VALUE_OBJECT,
} value_kind;

#endif
