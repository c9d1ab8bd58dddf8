/* Gives a bit to each of the first few layers of a set's entities, so that filters compare no
 * names. */
#ifndef SL_SCENE_LAYER_TABLE_H
#define SL_SCENE_LAYER_TABLE_H

#include "base/id_table.h"

enum { SL_MAX_LAYER_BITS = 16 };

/* It borrows the names. A zeroed table is empty. */
typedef struct sl_layer_table {
    sl_id names[SL_MAX_LAYER_BITS];
    uint32_t count;
} sl_layer_table;

/* Names are short and mostly differ at once, so this is quicker than sl_id_equal's memcmp. */
static inline bool sl_is_same_name(sl_id one, sl_id other)
{
    if (one.kind != SL_ID_TEXT) {
        return sl_id_equal(one, other);
    }
    bool is_same = other.kind == SL_ID_TEXT && one.length == other.length;
    for (uint32_t i = 0; is_same && i < one.length; i++) {
        is_same = one.text[i] == other.text[i];
    }
    return is_same;
}

/* Adds the layers that are new, and writes the bits of all. Returns false if some do not fit. */
bool sl_enter_layers(sl_layer_table *table, sl_id_list layers, uint32_t *bits);

/* The bits of those of the layers that the table has. */
uint32_t sl_layer_bits(const sl_layer_table *table, sl_id_list layers);

#endif
