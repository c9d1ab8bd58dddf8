/* Builds the entity index: splits the discs into tiers by size, and sorts each tier into cells. */
#include "index/entity_grid_build.h"

#include "base/simd_f64x2.h"
#include "index/outliers.h"

enum {
    MAX_IN_ONE_CELL = 32,
    MAX_UNSAMPLED = 160, /* so few cost little even when they all fall in one cell */
    CELL_TALLNESS = 4,   /* height over width */
};

/* Fitted axes, whose bins are less regular, have one cell for each disc. */
#define EVEN_CELLS_PER_DISC 0.6

/* Some discs, with the ranges of their centres and radii. */
typedef struct disc_group {
    sl_disc *discs;
    size_t count;
    sl_bounds bounds; /* of the centres */
    sl_range radii;
} disc_group;

static disc_group measure(sl_disc *discs, size_t count)
{
    sl_f64x2 low = sl_f64x2_of(sl_no_bounds().min);
    sl_f64x2 high = sl_f64x2_of(sl_no_bounds().max);
    sl_range radii = {INFINITY, 0};
    for (size_t i = 0; i < count; i++) {
        low = sl_f64x2_min(low, sl_f64x2_of(discs[i].center));
        high = sl_f64x2_max(high, sl_f64x2_of(discs[i].center));
        radii = (sl_range){sl_min(radii.low, discs[i].radius), sl_max(radii.high, discs[i].radius)};
    }
    return (disc_group){discs, count, {sl_vec_of(low), sl_vec_of(high)}, radii};
}

static const sl_disc *pick(const disc_group *all, size_t number)
{
    return &all->discs[sl_sample_index(number, all->count)];
}

static bool draw_sample(sl_context *context, const disc_group *all, bool is_x, size_t bins,
                        sl_sample *sample)
{
    sample->count = bins * SL_SAMPLES_PER_BIN;
    sample->values = SL_SCRATCH(context, double, sample->count);
    for (size_t i = 0; sample->values && i < sample->count; i++) {
        sl_vec center = pick(all, i)->center;
        sample->values[i] = is_x ? center.x : center.y;
    }
    return sample->values != NULL;
}

/* Cells keep their shape however long and thin the crowd is. */
static void cut_evenly(sl_tier *tier, sl_range x, sl_range y)
{
    double cells = tier->count > MAX_IN_ONE_CELL ? tier->count * EVEN_CELLS_PER_DISC : 1;
    double shape = (y.high - y.low) / (CELL_TALLNESS * (x.high - x.low) + SL_SMALLEST_TRUSTED);
    double rows = floor(sl_clamp(sqrt(cells * shape), 1, cells));
    tier->y = sl_axis_even(y, (uint32_t)rows);
    tier->x = sl_axis_even(x, (uint32_t)(cells / rows));
}

static bool cut_axes(sl_context *context, sl_arena *arena, const disc_group *all, sl_tier *tier)
{
    sl_sample x = {.extent = {all->bounds.min.x, all->bounds.max.x}};
    sl_sample y = {.extent = {all->bounds.min.y, all->bounds.max.y}};
    if (all->count > MAX_UNSAMPLED) {
        size_t rows = (size_t)sqrt((double)all->count / CELL_TALLNESS);
        if (!draw_sample(context, all, true, rows * CELL_TALLNESS, &x) ||
            !draw_sample(context, all, false, rows, &y)) {
            return false;
        }
        if (!sl_sample_is_even(context, x) || !sl_sample_is_even(context, y)) {
            return sl_axis_fit(context, arena, x, &tier->x) &&
                   sl_axis_fit(context, arena, y, &tier->y);
        }
    }
    cut_evenly(tier, x.extent, y.extent);
    return true;
}

/* Records each disc's cell, and counts the discs in each cell. */
static void find_cells(const disc_group *all, sl_axis x, sl_axis y, uint32_t *cell_of,
                       uint32_t *counts)
{
    const sl_disc *discs = all->discs;
    const size_t count = all->count;
    if (x.cuts) {
        for (size_t i = 0; i < count; i++) {
            sl_vec center = discs[i].center;
            cell_of[i] = sl_axis_bin(&y, center.y) * x.bins + sl_axis_bin(&x, center.x);
            counts[cell_of[i]]++;
        }
        return;
    }
    const sl_f64x2 low = {x.extent.low, y.extent.low};
    const sl_f64x2 scale = {x.scale, y.scale};
    for (size_t i = 0; i < count; i++) { /* sl_even_bin, on both axes */
        sl_i32x2 bin =
            __builtin_convertvector((sl_f64x2_of(discs[i].center) - low) * scale, sl_i32x2);
        cell_of[i] = (uint32_t)bin[1] * x.bins + (uint32_t)bin[0];
        counts[cell_of[i]]++;
    }
}

/* A counting sort. */
static bool sort_by_cell(sl_context *context, sl_arena *arena, const disc_group *all,
                         sl_disc *sorted, sl_tier *tier)
{
    size_t cells = (size_t)tier->x.bins * tier->y.bins;
    uint32_t *starts = sl_allocate_zeroed(context, arena, cells + 1, sizeof *starts);
    uint32_t *cell_of = SL_SCRATCH(context, uint32_t, all->count);
    if (!starts || !cell_of) {
        return false;
    }
    find_cells(all, tier->x, tier->y, cell_of, starts);
    uint32_t total = 0;
    for (size_t cell = 0; cell <= cells; cell++) {
        total += starts[cell];
        starts[cell] = total;
    }
    const sl_disc *discs = all->discs;
    for (size_t i = all->count; i > 0; i--) {
        sorted[--starts[cell_of[i - 1]]] = discs[i - 1];
    }
    tier->discs = sorted;
    tier->cell_starts = starts;
    return true;
}

/* The median ignores distant strays, so most floats measured from it are small and precise. */
static double middle_of(const sl_axis *axis)
{
    return axis->cuts ? axis->cuts[axis->bins / 2] : (axis->extent.low + axis->extent.high) / 2;
}

static bool add_float_discs(sl_context *context, sl_arena *arena, sl_tier *tier)
{
    size_t count = tier->count;
    size_t padded = count + SL_DISC_LANES;
    float *x = sl_allocate(context, arena, 3 * padded, sizeof *x);
    if (!x) {
        return false;
    }
    float *y = x + padded;
    float *radius = y + padded;
    const sl_disc *discs = tier->discs;
    sl_vec origin = {middle_of(&tier->x), middle_of(&tier->y)};
    for (size_t i = 0; i < count; i++) {
        x[i] = (float)(discs[i].center.x - origin.x);
        y[i] = (float)(discs[i].center.y - origin.y);
        radius[i] = (float)discs[i].radius;
    }
    for (size_t i = 0; i < count; i++) { /* a loop of its own, so that it is vectorised */
        radius[i] = sl_padded_radius(x[i], y[i], radius[i]);
    }
    for (size_t i = count; i < padded; i++) {
        x[i] = y[i] = radius[i] = 0;
    }
    tier->approximate = (sl_float_discs){x, y, radius, origin};
    return true;
}

static sl_tier *make_tier(sl_context *context, sl_arena *arena, const disc_group *all,
                          sl_disc *sorted, size_t first_place)
{
    sl_tier *tier = sl_allocate(context, arena, 1, sizeof *tier);
    if (!tier) {
        return NULL;
    }
    *tier = (sl_tier){.first_place = (uint32_t)first_place,
                      .count = (uint32_t)all->count,
                      .radius = all->radii.high};
    bool is_made = cut_axes(context, arena, all, tier) &&
                   sort_by_cell(context, arena, all, sorted + first_place, tier) &&
                   add_float_discs(context, arena, tier);
    return is_made ? tier : NULL;
}

static double largest_ordinary_radius(const disc_group *all)
{
    double radii[SL_OUTLIER_SAMPLES];
    for (size_t i = 0; i < SL_OUTLIER_SAMPLES; i++) {
        radii[i] = pick(all, i)->radius;
    }
    return sl_outlier_limit(radii);
}

/* Moves to the front the discs that are not much larger than most, and returns them. */
static disc_group take_ordinary(const disc_group *all)
{
    if (all->count <= MAX_IN_ONE_CELL || all->radii.high <= SL_OUTLIER_RATIO * all->radii.low) {
        return *all;
    }
    double largest = largest_ordinary_radius(all);
    if (all->radii.high <= largest) {
        return *all;
    }
    size_t taken = 0;
    for (size_t i = 0; i < all->count; i++) {
        if (all->discs[i].radius <= largest) {
            sl_disc disc = all->discs[i];
            all->discs[i] = all->discs[taken];
            all->discs[taken++] = disc;
        }
    }
    return measure(all->discs, taken);
}

bool sl_entity_grid_build(sl_context *context, sl_arena *arena, sl_entity_grid *index,
                          sl_disc *discs, size_t count)
{
    disc_group rest = measure(discs, count);
    sl_disc *sorted = sl_allocate(context, arena, count, sizeof *sorted);
    *index = (sl_entity_grid){.discs = sorted, .bounds = rest.bounds};
    const sl_tier **link = &index->tiers;
    while (rest.count > 0 && sl_spend(context, 2 * rest.count)) {
        disc_group ordinary = take_ordinary(&rest);
        sl_tier *tier = make_tier(context, arena, &ordinary, sorted, count - rest.count);
        if (!tier) {
            return false;
        }
        *link = tier;
        link = &tier->next;
        rest = measure(rest.discs + ordinary.count, rest.count - ordinary.count);
    }
    return !sl_failed(context);
}
