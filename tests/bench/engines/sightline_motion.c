/*
 * libsightline's jobs for motion.py. With -DBASELINE it builds against any release, and so leaves
 * out the characters. With the setting `square`, the bodies that slide are boxes.
 */
#include "motion.h"

#include <math.h>
#include <sightline/sightline.h>

enum { HORDE_SIDE = 32, HORDE = HORDE_SIDE * HORDE_SIDE };

/* The scene lives in `context`; the results of the queries on it, in `asker`. */
static sl_context *context, *asker;
static const sl_scene *level;
static sl_shape body;

static void check(const sl_context *owner, sl_status status)
{
    if (status != SL_OK) {
        bench_fail(sl_context_error(owner)->message);
    }
}

static sl_vec vec(point p)
{
    return (sl_vec){p.x, p.y};
}

static point point_of(sl_vec v)
{
    return (point){v.x, v.y};
}

static sl_vec heading(const bench_scene *scene, size_t index, double length)
{
    return vec(advanced((point){0, 0}, scene->facings[index], length));
}

static void prepare(const bench_scene *scene)
{
    context = sl_context_create();
    asker = sl_context_create();
    if (!context || !asker) {
        bench_fail("out of memory");
    }
    sl_wall *walls = sl_context_allocate(context, scene->wall_count, sizeof *walls);
    for (size_t i = 0; walls && i < scene->wall_count; i++) {
        sl_shape shape = sl_segment(vec(scene->walls[i].a), vec(scene->walls[i].b));
        if (bench_setting("boxes") > 0) {
            check(context, sl_box(context, shape.a, shape.b, &shape));
        }
        walls[i] = sl_wall_of(shape);
    }
    sl_scene_parts parts = {.walls = walls, .wall_count = scene->wall_count};
    check(context, sl_scene_create(context, &parts, &level));
    double radius = bench_setting("radius");
    body = sl_circle((sl_vec){0, 0}, radius);
    if (bench_setting("square") > 0) {
        check(context,
              sl_box(context, (sl_vec){-radius, -radius}, (sl_vec){radius, radius}, &body));
    }
}

static void move_all(const bench_scene *scene, sl_move_query query, bench_answer *answer)
{
    double length = bench_setting("length");
    for (size_t i = 0; i < scene->watcher_count; i++) {
        answer_add_point(answer, scene->starts[i]);
    }
    point *positions = (point *)answer->numbers;
    for (int step = 0; step < SLIDE_STEPS; step++) {
        sl_context_reset(asker);
        for (size_t i = 0; i < scene->watcher_count; i++) {
            sl_movement movement;
            query.position = vec(positions[i]);
            query.by = heading(scene, i, length);
            check(asker, sl_move(asker, level, &query, &movement));
            positions[i] = point_of(movement.position);
        }
    }
}

static void run_slide(const bench_scene *scene, bench_answer *answer)
{
    move_all(scene, (sl_move_query){.shape = body}, answer);
}

#ifndef BASELINE
static void run_character(const bench_scene *scene, bench_answer *answer)
{
    const sl_move_options options = {.up = {0, 1}, .step = 0.3, .snap = 0.3};
    move_all(scene, (sl_move_query){.shape = body, .options = options}, answer);
}
#endif

static void run_cast(const bench_scene *scene, bench_answer *answer)
{
    double length = bench_setting("length");
    sl_cast_query query = {.shape = body, .channel = SL_MOTION};
    sl_context_reset(asker);
    for (size_t i = 0; i < scene->watcher_count; i++) {
        sl_hit_list hits;
        query.from = vec(scene->starts[i]);
        query.to = vec(advanced(scene->starts[i], scene->facings[i], length));
        check(asker, sl_cast(asker, level, &query, &hits));
        double fraction = hits.count > 0 ? hits.items[0].fraction : 1;
        answer_add_point(answer, advanced(scene->starts[i], scene->facings[i], length * fraction));
    }
}

static void run_reflect(const bench_scene *scene, bench_answer *answer)
{
    double length = bench_setting("length");
    sl_reflect_query query = {.dt = 1, .radius = body.radius, .restitution = 1, .max_bounces = 64};
    sl_context_reset(asker);
    for (size_t i = 0; i < scene->watcher_count; i++) {
        sl_reflection reflection;
        query.position = vec(scene->starts[i]);
        query.velocity = heading(scene, i, length);
        check(asker, sl_reflect(asker, level, &query, &reflection));
        answer_add_point(answer, point_of(reflection.position));
    }
}

static const sl_id UNIT = {.kind = SL_ID_NUMBER, .number = 1};
static sl_world *horde;
static sl_slide slides[HORDE];

static void aim_at_origin(size_t index, sl_vec position, double speed)
{
    double scale = -speed / fmax(hypot(position.x, position.y), speed);
    slides[index] = (sl_slide){.id = sl_id_number(index),
                               .by = {position.x * scale, position.y * scale},
                               .filter = {.has_layers = true, .layers = {&UNIT, 1}}};
}

static sl_world *tick_horde(sl_tick_report *report)
{
    sl_tick tick = {.slide = slides, .slide_count = HORDE};
    sl_world *next = NULL;
    sl_context_reset(asker);
    check(asker, sl_world_tick(asker, horde, &tick, &next, report));
    return next;
}

/* The horde starts 2 apart, and walks at one point for the setting `ticks`. */
static void prepare_horde(const bench_scene *scene)
{
    static sl_member members[HORDE];
    prepare(scene);
    double speed = bench_setting("length");
    for (size_t i = 0; i < HORDE; i++) {
        size_t row = i / HORDE_SIDE;
        sl_vec position = {2 * (double)(i % HORDE_SIDE) - HORDE_SIDE + scene->facings[i].x / 4,
                           2 * (double)row - HORDE_SIDE + scene->facings[i].y / 4};
        members[i].entity = sl_entity_at(position);
        members[i].entity.id = sl_id_number(i);
        members[i].entity.shape = body;
        members[i].entity.layers = (sl_id_list){&UNIT, 1};
        aim_at_origin(i, position, speed);
    }
    sl_world_setup setup = {.members = members, .member_count = HORDE};
    check(context, sl_world_create(context, &setup, &horde));
    for (int ticks = (int)bench_setting("ticks"); ticks > 0; ticks--) {
        sl_tick_report report;
        sl_world *next = tick_horde(&report);
        for (size_t i = 0; i < HORDE; i++) {
            aim_at_origin(i, report.slid[i].position, speed);
        }
        sl_world_release(horde);
        horde = next;
    }
}

/* Worlds never change, so each run repeats the same tick. */
static void run_horde(const bench_scene *scene, bench_answer *answer)
{
    (void)scene;
    sl_tick_report report;
    sl_world *next = tick_horde(&report);
    for (size_t i = 0; answer->wanted && i < HORDE; i++) {
        answer_add(answer, (double)report.slid[i].contact_count);
    }
    sl_world_release(next);
}

const bench_job bench_jobs[] = {
    {"slide", prepare, run_slide},
    {"cast", prepare, run_cast},
    {"reflect", prepare, run_reflect},
    {"horde", prepare_horde, run_horde},
#ifndef BASELINE
    {"character", prepare, run_character},
#endif
    {0},
};
