/* The names of walls, entities, teams and layers: a text or an integer. 1 is not "1". */
#ifndef SIGHTLINE_ID_H
#define SIGHTLINE_ID_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

typedef enum sl_id_kind { SL_ID_NONE, SL_ID_NUMBER, SL_ID_TEXT } sl_id_kind;

/* A zeroed id is absent. The text is borrowed, and need not end in a NUL. */
typedef struct sl_id {
    sl_id_kind kind;
    uint32_t length;
    union {
        uint64_t number;
        const char *text;
    };
} sl_id;

typedef struct sl_id_list {
    const sl_id *items;
    size_t count;
} sl_id_list;

static inline sl_id sl_id_number(uint64_t number)
{
    sl_id id = {SL_ID_NUMBER, 0, {number}};
    return id;
}

static inline sl_id sl_id_text(const char *text, size_t length)
{
    sl_id id = {SL_ID_TEXT, (uint32_t)length, {0}};
    id.text = text;
    return id;
}

/* An absent id equals nothing, not even another absent one. */
static inline bool sl_id_equal(sl_id a, sl_id b)
{
    if (a.kind == SL_ID_NUMBER) {
        return b.kind == SL_ID_NUMBER && a.number == b.number;
    }
    return a.kind == SL_ID_TEXT && b.kind == SL_ID_TEXT && a.length == b.length &&
           memcmp(a.text, b.text, a.length) == 0;
}

#endif
