#include "index/entity_grid.h"

enum { MOST_UNSORTED = 32, SAMPLES_PER_SLOT = 4 };

static int compare_doubles(const void *a, const void *b)
{
    return SL_COMPARE(*(const double *)a, *(const double *)b);
}

/* Scatters samples by the golden ratio, so that no regular layout can hide from them. */
static const sl_disc *sample(const sl_disc *discs, size_t count, size_t number)
{
    uint32_t share = (uint32_t)number * UINT32_C(0x9e3779b9);
    return &discs[(share * (uint64_t)count) >> 32];
}

static bool cut_axis(sl_context *context, sl_arena *arena, const sl_disc *discs, size_t count,
                     bool is_x, sl_axis *axis)
{
    size_t slots = count <= MOST_UNSORTED ? 1 : (size_t)sqrt((double)count / SL_DISCS_PER_CELL);
    size_t sample_count = slots > 1 ? slots * SAMPLES_PER_SLOT : 0;
    double *samples = SL_SCRATCH(context, double, sample_count);
    double *cuts = sl_allocate(context, arena, slots + 1, sizeof *cuts);
    if (!samples || !cuts) {
        return false;
    }
    for (size_t i = 0; i < sample_count; i++) {
        sl_vec center = sample(discs, count, i)->center;
        samples[i] = is_x ? center.x : center.y;
    }
    sl_sort(samples, sample_count, sizeof *samples, compare_doubles);
    cuts[0] = -INFINITY;
    for (size_t i = 1; i < slots; i++) {
        cuts[i] = samples[i * SAMPLES_PER_SLOT];
    }
    cuts[slots] = INFINITY;
    *axis = (sl_axis){cuts, (uint32_t)slots};
    return true;
}

/* A counting sort by cell. */
static bool fill_tier(sl_context *context, sl_arena *arena, const sl_disc *discs, size_t count,
                      sl_tier *tier)
{
    *tier = (sl_tier){0};
    if (!cut_axis(context, arena, discs, count, true, &tier->x) ||
        !cut_axis(context, arena, discs, count, false, &tier->y)) {
        return false;
    }
    size_t cells = (size_t)tier->x.slots * tier->y.slots;
    uint32_t *starts = sl_allocate_zeroed(context, arena, cells + 1, sizeof *starts);
    sl_disc *sorted = sl_allocate(context, arena, count, sizeof *sorted);
    uint32_t *cell_of = SL_SCRATCH(context, uint32_t, count);
    if (!starts || !sorted || !cell_of) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        cell_of[i] = sl_axis_slot(&tier->y, discs[i].center.y) * tier->x.slots +
                     sl_axis_slot(&tier->x, discs[i].center.x);
        starts[cell_of[i]]++;
        tier->radius = sl_max(tier->radius, discs[i].radius);
    }
    for (size_t cell = 1; cell <= cells; cell++) {
        starts[cell] += starts[cell - 1];
    }
    for (size_t i = count; i > 0; i--) {
        sorted[--starts[cell_of[i - 1]]] = discs[i - 1];
    }
    tier->discs = sorted;
    tier->cell_starts = starts;
    return true;
}

/* Moves to the front the discs that are not much larger than most, and returns how many. */
static size_t take_ordinary(sl_disc *discs, size_t count)
{
    enum { SAMPLES = 15 };
    if (count <= MOST_UNSORTED) {
        return count;
    }
    double radii[SAMPLES];
    for (size_t i = 0; i < SAMPLES; i++) {
        radii[i] = sample(discs, count, i)->radius;
    }
    sl_sort(radii, SAMPLES, sizeof *radii, compare_doubles);
    double largest = 4 * radii[SAMPLES * 3 / 4];
    size_t taken = 0;
    for (size_t i = 0; i < count; i++) {
        if (discs[i].radius <= largest) {
            sl_disc disc = discs[i];
            discs[i] = discs[taken];
            discs[taken++] = disc;
        }
    }
    return taken;
}

bool sl_entity_grid_build(sl_context *context, sl_arena *arena, sl_entity_grid *index,
                          sl_disc *discs, size_t count)
{
    *index = (sl_entity_grid){.bounds = sl_no_bounds()};
    for (size_t i = 0; i < count; i++) {
        index->bounds = sl_bounds_with(index->bounds, discs[i].center);
    }
    const sl_tier **link = &index->tiers;
    while (count > 0 && sl_spend(context, 2 * count)) {
        size_t taken = take_ordinary(discs, count);
        sl_tier *tier = sl_allocate(context, arena, 1, sizeof *tier);
        if (!tier || !fill_tier(context, arena, discs, taken, tier)) {
            return false;
        }
        *link = tier;
        link = &tier->next;
        discs += taken;
        count -= taken;
    }
    return !sl_failed(context);
}
