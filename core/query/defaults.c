/* The defaults of every query. The daemon starts each request from these too. */
#include <sightline/missile.h>
#include <sightline/motion.h>
#include <sightline/navigation.h>
#include <sightline/projectile.h>
#include <sightline/proximity.h>
#include <sightline/sight.h>

#include <math.h>

sl_cast_query sl_default_cast_query(void)
{
    return (sl_cast_query){.channel = SL_SHOTS};
}

sl_reflect_query sl_default_reflect_query(void)
{
    return (sl_reflect_query){.restitution = 1, .max_bounces = 64};
}

sl_move_query sl_default_move_query(void)
{
    return (sl_move_query){0};
}

sl_path_query sl_default_path_query(void)
{
    return (sl_path_query){.range = INFINITY};
}

sl_hearing_query sl_default_hearing_query(void)
{
    return (sl_hearing_query){.range = INFINITY};
}

sl_nearest_query sl_default_nearest_query(void)
{
    return (sl_nearest_query){.count = 1, .range = INFINITY};
}

sl_fog_query sl_default_fog_query(void)
{
    return (sl_fog_query){.cell = {1, 1}};
}

sl_missile sl_default_missile(void)
{
    return (sl_missile){.turn_rate = INFINITY, .lifetime = INFINITY, .guidance = SL_PURSUIT};
}

sl_home_query sl_default_home_query(void)
{
    return (sl_home_query){.missile = sl_default_missile(), .acquire = SL_ACQUIRE_NEAREST};
}

sl_homing sl_default_homing(void)
{
    return (sl_homing){.turn_rate = INFINITY, .range = INFINITY};
}

sl_projectile sl_default_projectile(void)
{
    return (sl_projectile){.channel = SL_SHOTS, .restitution = 1, .lifetime = INFINITY};
}
