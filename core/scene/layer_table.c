/* Looks names up by a scan, because the table is tiny. */
#include "scene/layer_table.h"

/* Returns the table's count if it lacks the name. Like entities come in runs, so the newest name is
 * the likeliest. */
static uint32_t place_of(const sl_layer_table *table, sl_id name)
{
    for (uint32_t place = table->count; place > 0; place--) {
        if (sl_is_same_name(name, table->names[place - 1])) {
            return place - 1;
        }
    }
    return table->count;
}

bool sl_enter_layers(sl_layer_table *table, sl_id_list layers, uint32_t *bits)
{
    *bits = 0;
    if (layers.count > SL_MAX_LAYER_BITS) {
        return false;
    }
    for (size_t i = 0; i < layers.count; i++) {
        uint32_t place = place_of(table, layers.items[i]);
        if (place == SL_MAX_LAYER_BITS) {
            return false;
        }
        if (place == table->count) {
            table->names[table->count++] = layers.items[i];
        }
        *bits |= 1U << place;
    }
    return true;
}

uint32_t sl_layer_bits(const sl_layer_table *table, sl_id_list layers)
{
    uint32_t bits = 0;
    for (size_t i = 0; i < layers.count; i++) {
        uint32_t place = place_of(table, layers.items[i]);
        bits |= place < table->count ? 1U << place : 0;
    }
    return bits;
}
