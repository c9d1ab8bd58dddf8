/* Lines of sight and rays in bulk, against walls alone. */
#include <sightline/motion.h>
#include <sightline/sight.h>

#include "geometry/check.h"
#include "motion/trace.h"
#include "scene/channel.h"

#include <string.h>

/* Up to SL_PACKET_RAYS rays, and what is known of each so far. */
typedef struct ray_slice {
    const double *numbers;
    uint32_t count;
    unsigned channel;
    bool wants_first;
    double fractions[SL_PACKET_RAYS]; /* INFINITY for a miss; without `wants_first`, 0 for a hit */
    bool unsure[SL_PACKET_RAYS];
} ray_slice;

static sl_ray ray_at(const double *numbers, size_t index)
{
    const double *ends = &numbers[4 * index];
    return (sl_ray){{ends[0], ends[1]}, {ends[2], ends[3]}, true};
}

/* The kernels know only where edges are. An edge that may not block sends its ray to exact tests.
 */
static void mark_unsure_unless_blocking(const sl_scene *scene, const sl_ray_packet *packet,
                                        const sl_edge *const *edges, size_t count, ray_slice *slice)
{
    for (size_t i = 0; i < count; i++) {
        slice->unsure[packet->crossings[i].ray] |=
            edges[i]->one_way | !sl_edge_blocks(scene, edges[i], slice->channel);
    }
}

static void record_crossing(const sl_edge *edge, uint32_t number, ray_slice *slice)
{
    sl_ray ray = ray_at(slice->numbers, number);
    double fraction = slice->wants_first ? sl_crossing_fraction(&ray, edge) : 0;
    slice->fractions[number] = sl_min(slice->fractions[number], fraction);
}

/* Takes one lane of every entry in turn, so that the edges are fetched side by side. */
static void record_crossings(const sl_scene *scene, sl_ray_packet *packet, bool all_block,
                             ray_slice *slice)
{
    const sl_edge *edges[SL_MAX_CROSSINGS];
    for (size_t count = packet->crossing_count; count > 0;) {
        for (size_t i = 0; i < count; i++) {
            edges[i] = sl_edge_in_lane(packet->index, packet->crossings[i].block,
                                       packet->crossings[i].lanes);
            __builtin_prefetch(&edges[i]->a);
            __builtin_prefetch(&edges[i]->b.y);
        }
        if (!all_block) {
            mark_unsure_unless_blocking(scene, packet, edges, count, slice);
        }
        size_t kept = 0;
        for (size_t i = 0; i < count; i++) {
            sl_crossings rest = packet->crossings[i];
            record_crossing(edges[i], rest.ray, slice);
            rest.lanes &= (uint16_t)(rest.lanes - 1);
            packet->crossings[kept] = rest;
            kept += rest.lanes != 0;
        }
        count = kept;
    }
}

static void trace_packet(sl_context *context, const sl_scene *scene, const sl_wall_group *walls,
                         ray_slice *slice)
{
    sl_ray_packet packet;
    packet.index = &walls->set->grid;
    packet.rays = slice->numbers;
    packet.ray_count = slice->count;
    packet.wants_first = slice->wants_first;
    sl_edge_grid_trace_packet(context, &packet);
    for (uint32_t i = 0; i < slice->count; i++) {
        slice->unsure[i] |= packet.unsure[i];
    }
    bool all_block = sl_all_edges_block(scene, walls, slice->channel);
    if (slice->wants_first || !all_block) {
        record_crossings(scene, &packet, all_block, slice);
        return;
    }
    for (uint32_t i = 0; i < packet.crossing_count; i++) {
        slice->fractions[packet.crossings[i].ray] = 0;
    }
}

static double exact_fraction(sl_context *context, const sl_scene *scene, const ray_slice *slice,
                             const sl_ray *ray)
{
    if (!slice->wants_first) {
        return sl_line_is_clear(context, scene, slice->channel, ray->from, ray->to) ? INFINITY : 0;
    }
    sl_impact impact;
    sl_leg leg = {ray->from, ray->to, .may_start_inside = true};
    sl_obstacles walls = {.scene = scene, .channel = slice->channel};
    return sl_trace(context, &walls, &(sl_body){0}, &leg, &impact) ? impact.fraction : INFINITY;
}

static void trace_slice(sl_context *context, const sl_scene *scene, ray_slice *slice)
{
    for (uint32_t i = 0; i < slice->count; i++) {
        slice->fractions[i] = INFINITY;
        slice->unsure[i] = false;
    }
    for (uint32_t i = 0; i < scene->group_count; i++) {
        if (scene->groups[i].set->grid.grids) {
            trace_packet(context, scene, &scene->groups[i], slice);
        }
    }
    bool has_polygons = scene->has_polygons;
    for (uint32_t i = 0; i < slice->count && !sl_failed(context); i++) {
        sl_ray ray = ray_at(slice->numbers, i);
        if (slice->unsure[i] || sl_vec_equal(ray.from, ray.to)) {
            slice->fractions[i] = exact_fraction(context, scene, slice, &ray);
        } else if (has_polygons && slice->fractions[i] > 0 &&
                   sl_starts_into_polygon(context, scene, slice->channel, ray.from, ray.to)) {
            slice->fractions[i] = 0;
        }
    }
}

static inline uint64_t bits_of(double number)
{
    uint64_t bits = 0;
    memcpy(&bits, &number, sizeof bits);
    return bits;
}

/* Compares the numbers' bits, so that the loop is vectorised. NaN has the largest bits. */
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

/* Traces the slice that starts at ray `first`. Returns false when there is none. */
static bool next_slice(sl_context *context, const sl_scene *scene, const double *numbers,
                       size_t first, size_t total, ray_slice *slice)
{
    if (first >= total) {
        return false;
    }
    slice->numbers = &numbers[4 * first];
    slice->count = (uint32_t)(total - first < SL_PACKET_RAYS ? total - first : SL_PACKET_RAYS);
    if (check_numbers(context, slice->wants_first ? "rays" : "lines", numbers, 4 * first,
                      (size_t)4 * slice->count)) {
        trace_slice(context, scene, slice);
    }
    return !sl_failed(context);
}

sl_status sl_visible_lines(sl_context *context, const sl_scene *scene, const double *lines,
                           size_t line_count, uint8_t *visible)
{
    sl_arena_mark mark = sl_begin(context);
    ray_slice slice = {.channel = sl_sight_channel(scene)};
    for (size_t done = 0; next_slice(context, scene, lines, done, line_count, &slice);
         done += slice.count) {
        for (uint32_t i = 0; i < slice.count; i++) {
            visible[done + i] = slice.fractions[i] == INFINITY;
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
    ray_slice slice = {.channel = sl_query_channel(scene, channel, SL_SHOTS), .wants_first = true};
    for (size_t done = 0; next_slice(context, scene, rays, done, ray_count, &slice);
         done += slice.count) {
        for (uint32_t i = 0; i < slice.count; i++) {
            fractions[done + i] = slice.fractions[i] == INFINITY ? -1 : slice.fractions[i];
        }
    }
    return sl_end(context, mark);
}
