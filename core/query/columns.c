/* Lines of sight and rays in bulk, against walls alone. */
#include <sightline/motion.h>
#include <sightline/sight.h>

#include "geometry/check.h"
#include "motion/trace.h"
#include "query/channel.h"

#include <string.h>

/* Up to SL_SIEVE_RAYS of them, and what the sieve makes of each. */
typedef struct ray_group {
    const double *numbers;
    uint32_t count;
    unsigned channel;
    bool wants_first;
    double fractions[SL_SIEVE_RAYS]; /* INFINITY for a miss; without `wants_first`, 0 for a hit */
    bool unsure[SL_SIEVE_RAYS];
} ray_group;

static sl_ray ray_at(const double *numbers, size_t index)
{
    const double *ends = &numbers[4 * index];
    return (sl_ray){{ends[0], ends[1]}, {ends[2], ends[3]}, true};
}

/* The sieve knows only where edges are. One that may not block leaves the ray to exact tests. */
static void doubt_unless_blocking(const sl_scene *scene, const sl_sieve *sieve,
                                  const sl_edge *const *edges, size_t count, ray_group *group)
{
    for (size_t i = 0; i < count; i++) {
        group->unsure[sieve->crossings[i].ray] |=
            edges[i]->one_way | !sl_edge_blocks(scene, edges[i], group->channel);
    }
}

static void weigh_crossing(const sl_edge *edge, uint32_t number, ray_group *group)
{
    sl_ray ray = ray_at(group->numbers, number);
    double fraction = group->wants_first ? sl_crossing_fraction(&ray, edge) : 0;
    group->fractions[number] = sl_min(group->fractions[number], fraction);
}

/* Takes one lane of every entry in turn, so that the edges are fetched side by side. */
static void weigh_crossings(const sl_scene *scene, sl_sieve *sieve, bool all_block,
                            ray_group *group)
{
    const sl_edge *edges[SL_MOST_CROSSINGS];
    for (size_t count = sieve->crossing_count; count > 0;) {
        for (size_t i = 0; i < count; i++) {
            edges[i] =
                sl_edge_in_lane(sieve->index, sieve->crossings[i].block, sieve->crossings[i].lanes);
            __builtin_prefetch(&edges[i]->a);
            __builtin_prefetch(&edges[i]->b.y);
        }
        if (!all_block) {
            doubt_unless_blocking(scene, sieve, edges, count, group);
        }
        size_t kept = 0;
        for (size_t i = 0; i < count; i++) {
            sl_crossings rest = sieve->crossings[i];
            weigh_crossing(edges[i], rest.ray, group);
            rest.lanes &= (uint16_t)(rest.lanes - 1);
            sieve->crossings[kept] = rest;
            kept += rest.lanes != 0;
        }
        count = kept;
    }
}

static void sieve_walls(sl_context *context, const sl_scene *scene, const sl_wall_group *walls,
                        ray_group *group)
{
    sl_sieve sieve;
    sieve.index = &walls->set->grid;
    sieve.rays = group->numbers;
    sieve.ray_count = group->count;
    sieve.wants_first = group->wants_first;
    sl_edge_grid_sieve(context, &sieve);
    for (uint32_t i = 0; i < group->count; i++) {
        group->unsure[i] |= sieve.unsure[i];
    }
    bool all_block = sl_all_edges_block(walls, group->channel);
    if (group->wants_first || !all_block) {
        weigh_crossings(scene, &sieve, all_block, group);
        return;
    }
    for (uint32_t i = 0; i < sieve.crossing_count; i++) {
        group->fractions[sieve.crossings[i].ray] = 0;
    }
}

static double exact_fraction(sl_context *context, const sl_scene *scene, const ray_group *group,
                             const sl_ray *ray)
{
    if (!group->wants_first) {
        return sl_line_is_clear(context, scene, group->channel, ray->from, ray->to) ? INFINITY : 0;
    }
    sl_impact impact;
    sl_leg leg = {ray->from, ray->to, .may_start_inside = true};
    sl_obstacles walls = {.scene = scene, .channel = group->channel};
    return sl_trace(context, &walls, &(sl_body){0}, &leg, &impact) ? impact.fraction : INFINITY;
}

static void settle_group(sl_context *context, const sl_scene *scene, ray_group *group)
{
    for (uint32_t i = 0; i < group->count; i++) {
        group->fractions[i] = INFINITY;
        group->unsure[i] = false;
    }
    for (uint32_t i = 0; i < scene->group_count; i++) {
        if (scene->groups[i].set->grid.grids) {
            sieve_walls(context, scene, &scene->groups[i], group);
        }
    }
    bool has_polygons = scene->has_polygons;
    for (uint32_t i = 0; i < group->count && !sl_failed(context); i++) {
        sl_ray ray = ray_at(group->numbers, i);
        if (group->unsure[i] || sl_vec_equal(ray.from, ray.to)) {
            group->fractions[i] = exact_fraction(context, scene, group, &ray);
        } else if (has_polygons && group->fractions[i] > 0 &&
                   sl_starts_into_polygon(context, scene, group->channel, ray.from, ray.to)) {
            group->fractions[i] = 0;
        }
    }
}

static inline uint64_t bits_of(double number)
{
    uint64_t bits = 0;
    memcpy(&bits, &number, sizeof bits);
    return bits;
}

/* Compares bits, which are in the order of sizes with NaN last, so that the loop is vectorised. */
static bool are_all_in_range(const double *numbers, size_t count)
{
    uint64_t borrows = 0;
    for (size_t i = 0; i < count; i++) {
        borrows |= bits_of(SL_MAX_COORDINATE) - bits_of(fabs(numbers[i]));
    }
    return borrows >> 63 == 0;
}

static bool check_numbers(sl_context *context, const char *list, const double *numbers,
                          size_t first, size_t count)
{
    if (!are_all_in_range(&numbers[first], count)) {
        for (size_t i = first; i < first + count; i++) {
            if (!sl_check_number(context, "a coordinate", numbers[i])) {
                return sl_blame(context, list, i);
            }
        }
    }
    return sl_spend(context, count / 4);
}

/* Settles the group that starts at ray `first`. Returns false when there is none. */
static bool next_group(sl_context *context, const sl_scene *scene, const double *numbers,
                       size_t first, size_t total, ray_group *group)
{
    if (first >= total) {
        return false;
    }
    group->numbers = &numbers[4 * first];
    group->count = (uint32_t)(total - first < SL_SIEVE_RAYS ? total - first : SL_SIEVE_RAYS);
    if (check_numbers(context, group->wants_first ? "rays" : "lines", numbers, 4 * first,
                      (size_t)4 * group->count)) {
        settle_group(context, scene, group);
    }
    return !sl_failed(context);
}

sl_status sl_visible_lines(sl_context *context, const sl_scene *scene, const double *lines,
                           size_t line_count, uint8_t *visible)
{
    sl_arena_mark mark = sl_begin(context);
    ray_group group = {.channel = SL_SIGHT};
    for (size_t done = 0; next_group(context, scene, lines, done, line_count, &group);
         done += group.count) {
        for (uint32_t i = 0; i < group.count; i++) {
            visible[done + i] = group.fractions[i] == INFINITY;
        }
    }
    return sl_end(context, mark);
}

sl_status sl_cast_rays(sl_context *context, const sl_scene *scene, sl_channel channel,
                       const double *rays, size_t ray_count, double *fractions)
{
    sl_arena_mark mark = sl_begin(context);
    if (!sl_check_channel(context, channel)) {
        return sl_end(context, mark);
    }
    ray_group group = {.channel = sl_channel_or_default(channel), .wants_first = true};
    for (size_t done = 0; next_group(context, scene, rays, done, ray_count, &group);
         done += group.count) {
        for (uint32_t i = 0; i < group.count; i++) {
            fractions[done + i] = group.fractions[i] == INFINITY ? -1 : group.fractions[i];
        }
    }
    return sl_end(context, mark);
}
