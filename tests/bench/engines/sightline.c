/* libsightline, through its installed headers alone. It has no settings to tune. */
#include "engine.h"

#include <math.h>
#include <sightline/sightline.h>
#include <stdlib.h>

/* The scene lives in `context`; the results of the queries on it, in `asker`. */
static sl_context *context, *asker;
static sl_map *map;
static sl_entity *entities;
static const sl_scene *current;
static sl_world *world;
static sl_id *ids;
static uint8_t *clear;
static const sl_filter everyone;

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

static void create_contexts(void)
{
    context = sl_context_create();
    asker = sl_context_create();
    if (!context || !asker) {
        bench_fail("out of memory");
    }
}

static void create_map(const bench_scene *scene)
{
    sl_wall *walls = bench_allocate(scene->wall_count, sizeof *walls);
    for (size_t i = 0; i < scene->wall_count; i++) {
        walls[i] = sl_wall_of(sl_segment(vec(scene->walls[i].a), vec(scene->walls[i].b)));
    }
    check(context, sl_map_create(context, walls, scene->wall_count, &map));
    free(walls);
}

static void create_entities(const bench_scene *scene, double radius)
{
    entities = bench_allocate(scene->entity_count, sizeof *entities);
    for (size_t i = 0; i < scene->entity_count; i++) {
        entities[i] = sl_entity_at(vec(scene->positions[i]));
        entities[i].id = sl_id_number(i);
        entities[i].shape = sl_circle((sl_vec){0, 0}, radius);
        entities[i].facing = vec(scene->facings[i]);
        entities[i].fov = scene->fov;
        entities[i].range = scene->range;
    }
}

static void update_scene(const bench_scene *scene)
{
    sl_scene_parts parts = {.map = map, .entities = entities};
    parts.entity_count = entities ? scene->entity_count : 0;
    for (size_t i = 0; i < parts.entity_count; i++) {
        entities[i].position = vec(scene->positions[i]);
    }
    sl_context_reset(context);
    check(context, sl_scene_create(context, &parts, &current));
}

static void prepare_walls(const bench_scene *scene)
{
    create_contexts();
    create_map(scene);
    update_scene(scene);
    clear = bench_allocate(scene->line_count, sizeof *clear);
}

static void prepare_points_and_walls(const bench_scene *scene)
{
    prepare_walls(scene);
    create_entities(scene, 0);
}

static void prepare_discs_and_walls(const bench_scene *scene)
{
    prepare_walls(scene);
    create_entities(scene, scene->radius);
}

static void prepare_discs(const bench_scene *scene)
{
    create_contexts();
    create_entities(scene, scene->radius);
    update_scene(scene);
}

static void create_world(const bench_scene *scene)
{
    static const sl_sense watch;
    sl_member *members = bench_allocate(scene->entity_count, sizeof *members);
    ids = bench_allocate(scene->entity_count, sizeof *ids);
    for (size_t i = 0; i < scene->entity_count; i++) {
        ids[i] = entities[i].id;
        members[i].entity = entities[i];
        members[i].senses[SL_WATCH] = i < scene->watcher_count ? &watch : NULL;
    }
    sl_world_setup setup = {.map = map, .members = members, .member_count = scene->entity_count};
    check(context, sl_world_create(context, &setup, &world));
    free(members);
}

static void prepare_world_of_points(const bench_scene *scene)
{
    prepare_points_and_walls(scene);
    create_world(scene);
}

static void prepare_world_of_discs(const bench_scene *scene)
{
    prepare_discs_and_walls(scene);
    create_world(scene);
}

static void run_lines(const bench_scene *scene, bench_answer *answer)
{
    const double *lines = (const double *)scene->lines;
    check(asker, sl_visible_lines(asker, current, lines, scene->line_count, clear));
    for (size_t i = 0; answer->wanted && i < scene->line_count; i++) {
        answer_add(answer, clear[i]);
    }
}

static void run_rays(const bench_scene *scene, bench_answer *answer)
{
    const double *rays = (const double *)scene->lines;
    double *fractions = answer_extend(answer, scene->line_count);
    check(asker, sl_cast_rays(asker, current, SL_SHOTS, rays, scene->line_count, fractions));
}

static void run_sight(const bench_scene *scene, bench_answer *answer)
{
    update_scene(scene);
    for (size_t watcher = 0; watcher < scene->watcher_count; watcher++) {
        sl_entity_list seen;
        sl_context_reset(asker);
        check(asker, sl_seen(asker, current, &entities[watcher], &everyone, &seen));
        for (size_t i = 0; answer->wanted && i < seen.count; i++) {
            answer_add(answer, pair_key(scene, watcher, seen.items[i]->id.number));
        }
    }
}

static void run_tick(const bench_scene *scene, bench_answer *answer)
{
    sl_tick tick = {.full = answer->wanted};
    tick.place.ids = (sl_id_list){ids, scene->entity_count};
    tick.place.positions = (const double *)scene->positions;
    sl_world *next = NULL;
    sl_tick_report report;
    sl_context_reset(asker);
    check(asker, sl_world_tick(asker, world, &tick, &next, &report));

    sl_set_changes rows = report.changes[SL_WATCH];
    for (size_t row = 0; answer->wanted && row < rows.count; row++) {
        sl_set_change change = rows.items[row];
        for (size_t i = 0; i < change.seen.count; i++) {
            answer_add(answer, pair_key(scene, change.owner.number, change.seen.items[i].number));
        }
    }
    sl_world_release(world);
    world = next;
}

static void run_pairs(const bench_scene *scene, bench_answer *answer)
{
    update_scene(scene);
    sl_pair_list pairs;
    sl_context_reset(asker);
    check(asker, sl_overlapping_pairs(asker, current, &everyone, &pairs));
    for (size_t i = 0; answer->wanted && i < pairs.count; i++) {
        sl_pair pair = pairs.items[i];
        answer_add(answer, pair_key(scene, pair.first->id.number, pair.second->id.number));
    }
}

static void run_nearest(const bench_scene *scene, bench_answer *answer)
{
    sl_nearest_query query = {.count = NEIGHBOR_COUNT, .range = INFINITY};
    for (size_t line = 0; line < scene->line_count; line++) {
        sl_neighbor_list nearest;
        query.point = vec(scene->lines[line].a);
        sl_context_reset(asker);
        check(asker, sl_nearest(asker, current, &query, &nearest));
        for (size_t i = 0; answer->wanted && i < nearest.count; i++) {
            answer_add(answer, nearest.items[i].distance);
        }
    }
}

const bench_job bench_jobs[] = {
    {"lines", prepare_walls, run_lines},
    {"rays", prepare_walls, run_rays},
    {"sight", prepare_points_and_walls, run_sight},
    {"disc-sight", prepare_discs_and_walls, run_sight},
    {"tick", prepare_world_of_points, run_tick},
    {"disc-tick", prepare_world_of_discs, run_tick},
    {"pairs", prepare_discs, run_pairs},
    {"nearest", prepare_discs, run_nearest},
    {0},
};
