/* Splits entities into classes by speed, and indexes the faster classes. */
#include "scene/speed_class.h"

#include "index/entity_grid_build.h"
#include "index/outliers.h"

/* Testing this many entities one by one costs about as much as searching one more class. */
enum { MAX_UNSPLIT = 16 };

sl_speed_split sl_begin_speed_split(const sl_entity *entities, size_t count)
{
    if (count <= MAX_UNSPLIT) {
        return (sl_speed_split){.limit = INFINITY};
    }
    double speeds[SL_OUTLIER_SAMPLES];
    for (size_t i = 0; i < SL_OUTLIER_SAMPLES; i++) {
        speeds[i] = sl_magnitude(entities[sl_sample_index(i, count)].velocity);
    }
    return (sl_speed_split){.limit = sl_outlier_limit(speeds)};
}

static double speed_limit_among(const sl_entity *entities, const sl_disc *discs, size_t count)
{
    if (count <= MAX_UNSPLIT) {
        return INFINITY;
    }
    double speeds[SL_OUTLIER_SAMPLES];
    for (size_t i = 0; i < SL_OUTLIER_SAMPLES; i++) {
        speeds[i] = sl_magnitude(entities[discs[sl_sample_index(i, count)].number].velocity);
    }
    return sl_outlier_limit(speeds);
}

/* Each class's grid also holds the few faster entities; searches skip them with sl_is_too_fast. */
const sl_speed_class *sl_index_faster_classes(sl_context *context, sl_arena *arena,
                                              const sl_entity *entities, sl_speed_split split)
{
    const sl_speed_class *slowest = NULL;
    const sl_speed_class **link = &slowest;
    while (split.too_fast.count > 0) {
        sl_disc *discs = split.too_fast.items;
        size_t count = split.too_fast.count;
        split = (sl_speed_split){.limit = speed_limit_among(entities, discs, count)};
        for (size_t i = 0; i < count; i++) {
            sl_split_by_speed(context, &split, &entities[discs[i].number], &discs[i]);
        }
        assert(split.too_fast.count < count); /* or the loop would never end */
        sl_speed_class *speed_class = sl_allocate(context, arena, 1, sizeof *speed_class);
        sl_entity_grid *grid = sl_allocate(context, arena, 1, sizeof *grid);
        if (!speed_class || !grid || !sl_entity_grid_build(context, arena, grid, discs, count)) {
            return NULL;
        }
        *speed_class = (sl_speed_class){.grid = grid, .top_speed = split.top_speed};
        *link = speed_class;
        link = &speed_class->faster;
    }
    return slowest;
}
