/* Lines of sight and rays in bulk, against walls alone. */
#include <sightline/motion.h>
#include <sightline/sight.h>

#include "geometry/check.h"
#include "scene/trace.h"

static bool read_line(sl_context *context, const char *list, const double *numbers, size_t index,
                      sl_ray *ray)
{
    const double *line = &numbers[4 * index];
    *ray = (sl_ray){{line[0], line[1]}, {line[2], line[3]}, true};
    if (!sl_check_vector(context, "a line's start", ray->from) ||
        !sl_check_vector(context, "a line's end", ray->to)) {
        return sl_blame(context, list, 4 * index);
    }
    return sl_spend(context, 1);
}

sl_status sl_visible_lines(sl_context *context, const sl_scene *scene, const double *lines,
                           size_t line_count, uint8_t *visible)
{
    sl_arena_mark mark = sl_begin(context);
    sl_ray line;
    for (size_t i = 0; i < line_count && read_line(context, "lines", lines, i, &line); i++) {
        visible[i] = sl_line_is_clear(context, scene, SL_SIGHT, line.from, line.to);
    }
    return sl_end(context, mark);
}

static double first_fraction(sl_context *context, const sl_scene *scene, sl_channel channel,
                             const sl_ray *ray)
{
    if (sl_same(ray->from, ray->to)) {
        sl_impact impact;
        sl_leg leg = {ray->from, ray->to, .may_start_inside = true};
        sl_obstacles walls = {.scene = scene, .channel = channel};
        return sl_trace(context, &walls, &(sl_body){0}, &leg, &impact) ? 0 : -1;
    }
    if (sl_starts_into_polygon(context, scene, channel, ray->from, ray->to)) {
        return 0;
    }
    sl_strike first = sl_strike_walls(context, scene, channel, ray).exposed;
    return first.kind == SL_MISS ? -1 : first.fraction;
}

sl_status sl_cast_rays(sl_context *context, const sl_scene *scene, sl_channel channel,
                       const double *rays, size_t ray_count, double *fractions)
{
    sl_arena_mark mark = sl_begin(context);
    sl_ray ray;
    for (size_t i = 0; i < ray_count && read_line(context, "rays", rays, i, &ray); i++) {
        fractions[i] = first_fraction(context, scene, channel, &ray);
    }
    return sl_end(context, mark);
}
