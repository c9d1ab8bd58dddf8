/* Finds an atlas's connected components, and each arc's distance to the landmarks. */
#include "navigation/landmarks.h"

#include <float.h>

#include "navigation/heap.h"

/* Finds a component's first arc, and shortens the way there. */
static uint32_t root_of(uint32_t *parents, uint32_t arc)
{
    while (parents[arc] != arc) {
        parents[arc] = parents[parents[arc]];
        arc = parents[arc];
    }
    return arc;
}

void sl_label_components(sl_context *context, sl_atlas *atlas)
{
    uint32_t *parents = atlas->components;
    for (uint32_t arc = 0; arc < atlas->arc_count; arc++) {
        parents[arc] = arc;
    }
    for (uint32_t node = 0; node < 2 * atlas->arc_count; node++) {
        for (size_t i = 0; i < atlas->links[node].count; i++) {
            uint32_t one = root_of(parents, node / 2);
            uint32_t other = root_of(parents, atlas->links[node].items[i].to / 2);
            parents[one > other ? one : other] = one > other ? other : one;
        }
    }
    uint32_t *sizes =
        sl_allocate_zeroed(context, &context->scratch, atlas->arc_count, sizeof *sizes);
    for (uint32_t arc = 0; sizes && arc < atlas->arc_count; arc++) {
        parents[arc] = root_of(parents, arc);
        if (++sizes[parents[arc]] > sizes[atlas->main_component]) {
            atlas->main_component = parents[arc];
        }
    }
}

static uint32_t furthest_arc(const sl_atlas *atlas, uint32_t landmark_count)
{
    uint32_t furthest = atlas->main_component;
    float greatest = 0;
    for (uint32_t arc = 0; arc < atlas->arc_count; arc++) {
        float least = atlas->distances[arc].to[0];
        for (uint32_t i = 1; i < landmark_count; i++) {
            least = atlas->distances[arc].to[i] < least ? atlas->distances[arc].to[i] : least;
        }
        if (least > greatest) {
            greatest = least;
            furthest = arc;
        }
    }
    return furthest;
}

static void relax(sl_context *context, sl_link_slice links, double from, double *best,
                  sl_heap *heap)
{
    for (size_t i = 0; i < links.count; i++) {
        uint32_t arc = links.items[i].to / 2;
        double distance = from + links.items[i].length;
        if (distance < best[arc]) {
            best[arc] = distance;
            sl_heap_push(context, heap, distance, arc);
        }
    }
}

void sl_measure_landmark(sl_context *context, sl_atlas *atlas, uint32_t round)
{
    uint32_t column = round > 0 ? round - 1 : 0;
    uint32_t landmark = furthest_arc(atlas, column);
    double *best = SL_SCRATCH(context, double, atlas->arc_count);
    if (!best) {
        return;
    }
    for (uint32_t arc = 0; arc < atlas->arc_count; arc++) {
        best[arc] = arc == landmark ? 0 : INFINITY;
    }
    sl_heap heap = {0};
    sl_heap_push(context, &heap, 0, landmark);
    while (heap.count > 0) {
        sl_heap_entry next = sl_heap_pop(&heap);
        if (next.key == best[next.number]) {
            atlas->distances[next.number].to[column] = (float)next.key;
            atlas->distance_error =
                sl_max(atlas->distance_error, next.key * (4 * FLT_EPSILON) + FLT_MIN);
            relax(context, atlas->links[2 * next.number], next.key, best, &heap);
            relax(context, atlas->links[2 * next.number + 1], next.key, best, &heap);
        }
    }
}
