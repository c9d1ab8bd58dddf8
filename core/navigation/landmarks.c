/* Finds an atlas's connected components, and each arc's distance to the landmarks. */
#include "navigation/landmarks.h"

#include <float.h>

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

/*
 * The search for the distances from one arc to all others. As in delta-stepping, each round follows
 * the links of the nearest open arcs in no order, so it needs no heap. An arc that then turns out
 * to be nearer opens again.
 */
typedef struct distance_search {
    double *distances;
    bool *is_open;
    uint32_t *open, *taken; /* each has room for every arc, and one more */
    size_t open_count;
} distance_search;

/* Takes about one open arc in SAMPLES + 1, and returns how many. */
static size_t take_nearest(distance_search *state)
{
    enum { SAMPLES = 6 };
    size_t count = state->open_count;
    double limit = INFINITY;
    for (size_t i = 0; i < SAMPLES; i++) {
        limit = sl_min(limit, state->distances[state->open[i * count / SAMPLES]]);
    }
    size_t taken = 0;
    for (size_t i = 0; i < count; i++) {
        uint32_t arc = state->open[i];
        state->open[i - taken] = arc;
        state->taken[taken] = arc;
        taken += state->distances[arc] <= limit;
    }
    state->open_count -= taken;
    return taken;
}

/* Has no branches, which would be mispredicted. */
static void relax(distance_search *state, sl_link_slice links, double from)
{
    size_t count = state->open_count;
    for (size_t i = 0; i < links.count; i++) {
        uint32_t arc = links.items[i].to / 2;
        double distance = from + links.items[i].length;
        bool opens = (distance < state->distances[arc]) & !state->is_open[arc];
        state->distances[arc] = sl_min(distance, state->distances[arc]);
        state->is_open[arc] |= opens;
        state->open[count] = arc;
        count += opens;
    }
    state->open_count = count;
}

/* In scratch memory, with INFINITY where there is no way. NULL fails the call. */
static const double *distances_from(sl_context *context, const sl_atlas *atlas, uint32_t source)
{
    distance_search state = {.open_count = 1};
    state.distances = SL_SCRATCH(context, double, atlas->arc_count);
    state.is_open = SL_SCRATCH(context, bool, atlas->arc_count);
    state.open = SL_SCRATCH(context, uint32_t, atlas->arc_count + 1);
    state.taken = SL_SCRATCH(context, uint32_t, atlas->arc_count + 1);
    if (sl_failed(context)) {
        return NULL;
    }
    for (uint32_t arc = 0; arc < atlas->arc_count; arc++) {
        state.distances[arc] = arc == source ? 0 : INFINITY;
        state.is_open[arc] = arc == source;
    }
    state.open[0] = source;
    while (state.open_count > 0 && sl_spend(context, state.open_count / 4)) {
        size_t count = take_nearest(&state);
        for (size_t i = 0; i < count; i++) {
            uint32_t arc = state.taken[i];
            state.is_open[arc] = false;
            relax(&state, atlas->links[2 * arc], state.distances[arc]);
            relax(&state, atlas->links[2 * arc + 1], state.distances[arc]);
        }
    }
    return state.distances;
}

void sl_measure_landmark(sl_context *context, sl_atlas *atlas, uint32_t round)
{
    uint32_t column = round > 0 ? round - 1 : 0;
    const double *distances = distances_from(context, atlas, furthest_arc(atlas, column));
    for (uint32_t arc = 0; distances && arc < atlas->arc_count; arc++) {
        double distance = distances[arc] < INFINITY ? distances[arc] : 0;
        atlas->distances[arc].to[column] = (float)distance;
        atlas->distance_error =
            sl_max(atlas->distance_error, distance * (4 * FLT_EPSILON) + FLT_MIN);
    }
}
