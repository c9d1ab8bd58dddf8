/* Ticks of a world of discs without walls, each beside a close relative to compare it with. */
#include "engine.h"

#include <math.h>
#include <sightline/sightline.h>
#include <stdlib.h>

enum { SHOTS_PER_TICK = 100, TICKS_OF_FLIGHT = 4 };

static sl_context *context;
static sl_entity *entities;
static sl_id *ids;
static sl_world *world;
static uint64_t shot_count;

static void check(sl_status status)
{
    if (status != SL_OK) {
        bench_fail(sl_context_error(context)->message);
    }
}

static sl_vec vec(point p)
{
    return (sl_vec){p.x, p.y};
}

static void prepare(const bench_scene *scene)
{
    context = sl_context_create();
    if (!context) {
        bench_fail("out of memory");
    }
    entities = bench_allocate(scene->entity_count, sizeof *entities);
    ids = bench_allocate(scene->entity_count, sizeof *ids);
    sl_member *members = bench_allocate(scene->entity_count, sizeof *members);
    for (size_t i = 0; i < scene->entity_count; i++) {
        entities[i] = sl_entity_at(vec(scene->positions[i]));
        entities[i].id = ids[i] = sl_id_number(i);
        entities[i].shape = sl_circle((sl_vec){0, 0}, bench_setting("radius"));
        members[i].entity = entities[i];
    }
    sl_world_setup setup = {.members = members, .member_count = scene->entity_count};
    check(sl_world_create(context, &setup, &world));
    free(members);
}

/* Each tick takes one second. Only what the context holds of the report stays valid. */
static sl_tick_report advance(sl_tick tick)
{
    tick.has_time = true;
    tick.defer_index = true; /* as the daemon does for a tick without queries */
    tick.time = sl_world_summarize(world).time + 1;
    sl_world *next = NULL;
    sl_tick_report report;
    sl_context_reset(context);
    check(sl_world_tick(context, world, &tick, &next, &report));
    sl_world_release(world);
    world = next;
    return report;
}

/* The answer is the entities that overlap another. */
static void run_pairs(const bench_scene *scene, bench_answer *answer)
{
    for (size_t i = 0; i < scene->entity_count; i++) {
        entities[i].position = vec(scene->positions[i]);
    }
    const sl_scene_parts parts = {.entities = entities, .entity_count = scene->entity_count};
    const sl_scene *current = NULL;
    sl_pair_list pairs;
    sl_context_reset(context);
    check(sl_scene_create(context, &parts, &current));
    check(sl_overlapping_pairs(context, current, &(sl_filter){0}, &pairs));
    for (size_t i = 0; answer->wanted && i < pairs.count; i++) {
        answer_add(answer, (double)pairs.items[i].first->id.number);
        answer_add(answer, (double)pairs.items[i].second->id.number);
    }
}

/* The answer is the entities that were moved. */
static void run_separate(const bench_scene *scene, bench_answer *answer)
{
    const sl_placement place = {{ids, scene->entity_count},
                                .positions = (const double *)scene->positions};
    sl_displacements moved =
        advance((sl_tick){.place = place, .separate = &(sl_separation){.has_limit = false}})
            .separated;
    for (size_t i = 0; answer->wanted && i < moved.count; i++) {
        answer_add(answer, (double)moved.items[i].id.number);
    }
}

/* The bullets pass through everything, so that both jobs keep the same number in flight. */
static void fire(const bench_scene *scene, size_t count, double lifetime, bench_answer *answer)
{
    static sl_member_change shots[SHOTS_PER_TICK];
    sl_projectile bullet = sl_default_projectile();
    bullet.lifetime = lifetime;
    for (size_t i = 0; i < count; i++, shot_count++) {
        size_t shooter = shot_count % scene->entity_count;
        sl_member member = {.entity = sl_entity_at(vec(scene->starts[shooter])),
                            .projectile = &bullet,
                            .projectile_state.pierce = SIZE_MAX};
        member.entity.id = sl_id_number(scene->entity_count + shot_count);
        member.entity.velocity = vec(scene->facings[shooter]);
        shots[i] = (sl_member_change){member, SL_SET_POSITION | SL_SET_VELOCITY | SL_SET_PROJECTILE,
                                      false};
    }
    advance((sl_tick){.upsert = shots, .upsert_count = count});
    answer_add(answer, (double)(sl_world_summarize(world).member_count - scene->entity_count));
}

/* The answer of these two is the number of bullets in flight. */
static void run_fire(const bench_scene *scene, bench_answer *answer)
{
    fire(scene, SHOTS_PER_TICK, TICKS_OF_FLIGHT + 0.5, answer);
}

static void run_fly(const bench_scene *scene, bench_answer *answer)
{
    bool needs_more = shot_count < (uint64_t)TICKS_OF_FLIGHT * SHOTS_PER_TICK;
    fire(scene, needs_more ? SHOTS_PER_TICK : 0, INFINITY, answer);
}

const bench_job bench_jobs[] = {
    {"pairs", prepare, run_pairs},
    {"separate", prepare, run_separate},
    {"fire", prepare, run_fire},
    {"fly", prepare, run_fly},
    {0},
};
