/* sl_hear: finds the entities in range, and sorts those that the sound reaches. */
#include "geometry/check.h"
#include "navigation/earshot.h"
#include "navigation/route.h"
#include "query/traveler.h"

/* The entities are in one array, so their addresses are in their order. */
static int compare_listeners(const void *a, const void *b)
{
    const sl_listener *first = a;
    const sl_listener *second = b;
    int order = SL_COMPARE(first->length, second->length);
    return order ? order : SL_COMPARE(first->entity, second->entity);
}

/* Sorts small keys made of the lengths, and compares listeners in full only where those are equal.
 */
static sl_listener_list in_order(sl_context *context, const sl_listener *listeners, size_t count)
{
    enum { INDEX_BITS = 16, INDICES = 1 << INDEX_BITS };
    sl_listener *sorted =
        sl_duplicate(context, &context->results, listeners, count, sizeof *sorted);
    uint32_t *keys = SL_SCRATCH(context, uint32_t, count);
    if (sl_failed(context)) {
        return (sl_listener_list){0};
    }
    if (count > INDICES) {
        sl_sort(sorted, count, sizeof *sorted, compare_listeners);
        return (sl_listener_list){sorted, count};
    }
    double longest = SL_TINY_LENGTH;
    for (size_t i = 0; i < count; i++) {
        longest = sl_max(longest, listeners[i].length);
    }
    double scale = (INDICES - 1) / longest;
    for (uint32_t i = 0; i < count; i++) {
        keys[i] = (uint32_t)(listeners[i].length * scale) << INDEX_BITS | i;
    }
    sl_sort_indices(keys, count);
    for (size_t first = 0, i = 0; i < count; i++) {
        sorted[i] = listeners[keys[i] % INDICES];
        if (i + 1 == count || keys[i + 1] / INDICES != keys[i] / INDICES) {
            if (i > first) {
                sl_sort(&sorted[first], i + 1 - first, sizeof *sorted, compare_listeners);
            }
            first = i + 1;
        }
    }
    return (sl_listener_list){sorted, count};
}

static sl_listener_list hear(sl_graph *graph, const sl_hearing_query *query, double range)
{
    sl_context *context = graph->context;
    const sl_entity_set *set = graph->scene->entities;
    sl_vec start = query->from;
    if (!sl_free_start(graph, &start)) {
        return (sl_listener_list){0};
    }
    sl_selector selector = sl_select(context, set, &query->filter);
    sl_discs near = {0};
    sl_entity_grid_around(context, &set->grid, start, range, &near);
    sl_listener *listeners = SL_SCRATCH(context, sl_listener, near.count);
    if (!sl_spend(context, 4 * near.count)) {
        return (sl_listener_list){0};
    }
    size_t count = 0;
    for (size_t i = 0; i < near.count; i++) {
        const sl_entity *entity = &set->entities[near.items[i]->number];
        double distance = sl_distance(start, entity->position);
        listeners[count] = (sl_listener){entity, distance, start};
        count += sl_selects(context, &selector, near.items[i]) && distance <= range;
    }
    return in_order(context, listeners, sl_keep_in_earshot(graph, start, range, listeners, count));
}

sl_status sl_hear(sl_context *context, const sl_scene *scene, const sl_hearing_query *query,
                  sl_listener_list *reached)
{
    sl_arena_mark mark = sl_begin(context);
    if (sl_check_vector(context, "from", query->from) &&
        sl_check_traveler(context, &query->traveler) &&
        sl_check_limit(context, "range", query->range)) {
        sl_graph graph;
        double range = sl_range_with_slack(query->range, query->from);
        if (sl_open_traveler_graph(&graph, context, scene, &query->traveler, query->from, range)) {
            *reached = hear(&graph, query, range);
        }
        sl_close_graph(&graph);
    }
    return sl_end(context, mark);
}
