/* Searches among entities of very different speeds: they miss nothing, and stay cheap. */
#include "motion/trace.h"
#include "query/acquire.h"
#include "support/harness.h"
#include "support/random.h"

enum { MIXED_COUNT = 300, CROWD_COUNT = 10000, QUERY_COUNT = 200, WALKING_SPEED = 5 };

static const sl_id LAYER = {.kind = SL_ID_NUMBER};

static sl_vec random_velocity(double speed)
{
    return sl_scale(sl_direction(random_between(0, 360)), speed);
}

/* Entities of every shape, in up to four classes of speed. On a lattice they stay on it. */
static const sl_scene *mixed_scene(sl_context *context, const field *ground)
{
    sl_entity *entities = random_entities(context, ground, MIXED_COUNT, ground->size / 20);
    double unit = ground->step > 0 ? ground->step : ground->size / 100;
    bool most_stand_still = random_below(2);
    for (size_t i = 0; i < MIXED_COUNT; i++) {
        double speed = most_stand_still ? 0 : unit;
        for (int doublings = 3; doublings <= 9 && random_below(6) == 0; doublings += 3) {
            speed = ldexp(unit, doublings);
        }
        sl_vec direction = {(double)random_below(5) - 2, (double)random_below(5) - 2};
        entities[i].velocity = sl_scale(direction, speed);
        entities[i].sensor = random_below(10) == 0;
    }
    return scene_of(context, (sl_scene_parts){.entities = entities, .entity_count = MIXED_COUNT});
}

static const sl_impact *impact_with(sl_impacts impacts, const sl_entity *entity)
{
    for (size_t i = 0; i < impacts.count; i++) {
        if (impacts.items[i].contact.entity == entity) {
            return &impacts.items[i];
        }
    }
    return NULL;
}

/* Returns how many entities the body meets. */
static size_t check_trace(sl_context *context, const sl_scene *scene, const sl_body *body,
                          const sl_leg *leg)
{
    const sl_filter filter = {0};
    sl_selector selector = sl_select(context, scene->entities, &filter);
    sl_obstacles all = {.scene = scene, .entities = &selector};
    sl_impacts impacts = sl_trace_all(context, &all, body, leg);
    for (size_t i = 0; i < scene->entities->count; i++) {
        const sl_entity *entity = &scene->entities->entities[i];
        sl_obstacles alone = {.scene = scene, .extra = entity};
        sl_impact expected;
        bool is_met = !entity->sensor && sl_trace(context, &alone, body, leg, &expected);
        const sl_impact *found = impact_with(impacts, entity);
        assert_int_equal(found != NULL, is_met);
        assert_true(!found || !is_met || found->fraction == expected.fraction);
    }
    return impacts.count;
}

static void a_trace_meets_what_it_would_meet_alone(void **state)
{
    size_t met = 0;
    for (size_t round = 0; round < rounds(60); round++) {
        sl_context_reset(*state);
        const field *ground = &FIELDS[round % FIELD_COUNT];
        const sl_scene *scene = mixed_scene(*state, ground);
        for (size_t i = 0; i < 10; i++) {
            field patch = random_patch(ground, ground->size / 4);
            sl_leg leg = {.from = random_point(&patch), .to = random_point(&patch)};
            leg.start_time = (double)random_below(3) / 4;
            leg.duration = (double)random_below(4) / 4;
            sl_body body = {.skin = random_below(2) ? 0 : ground->size / 50};
            met += check_trace(*state, scene, &body, &leg);
        }
    }
    assert_true(met > rounds(60));
}

static bool is_seen_from(sl_context *context, const sl_seeker *seeker, sl_entity entity)
{
    sl_entity missile = sl_entity_at(seeker->position);
    entity.position = sl_advance(entity.position, entity.velocity, seeker->time);
    sl_sighting sighting;
    assert_ok(sl_visible(context, seeker->scene, &missile, &entity, false, &sighting));
    return sighting.verdict == SL_SEEN;
}

static const sl_entity *target_by_scan(sl_context *context, const sl_seeker *seeker)
{
    const sl_entity_set *set = seeker->selector->set;
    const sl_entity *best = NULL;
    double least = INFINITY;
    for (uint32_t i = 0; i < set->count && !(best && seeker->acquire == SL_ACQUIRE_FIRST); i++) {
        const sl_entity *entity = &set->entities[i];
        sl_vec relative = sl_advance(seeker->position, entity->velocity, -seeker->time);
        double distance = sl_closest_on_entity(context, entity, relative).distance;
        if (distance < least && distance <= seeker->range &&
            sl_selects_index(context, seeker->selector, i) &&
            (!seeker->visible || is_seen_from(context, seeker, *entity))) {
            least = distance;
            best = entity;
        }
    }
    return best;
}

static const sl_scene *with_walls(sl_context *context, const sl_scene *scene, const field *ground)
{
    enum { WALL_COUNT = 30 };
    return scene_of(context, (sl_scene_parts){.walls = random_walls(context, ground, WALL_COUNT,
                                                                    ground->size / 5),
                                              .wall_count = WALL_COUNT,
                                              .entities = scene->entities->entities,
                                              .entity_count = scene->entities->count});
}

static void a_missile_acquires_what_a_scan_would(void **state)
{
    sl_id excluded[MIXED_COUNT];
    for (size_t i = 0; i < MIXED_COUNT; i++) {
        excluded[i] = sl_id_number(i);
    }
    const size_t excluded_counts[] = {0, 0, MIXED_COUNT / 2, MIXED_COUNT - 3, MIXED_COUNT};
    for (size_t round = 0; round < rounds(60); round++) {
        sl_context_reset(*state);
        const field *ground = &FIELDS[round % FIELD_COUNT];
        const sl_scene *scene = with_walls(*state, mixed_scene(*state, ground), ground);
        for (size_t i = 0; i < 20; i++) {
            sl_filter filter = {.exclude = {excluded, excluded_counts[i % COUNT(excluded_counts)]}};
            sl_selector selector = sl_select(*state, scene->entities, &filter);
            sl_vec point = random_point(ground);
            point.x += random_below(4) == 0 ? 3 * ground->size : 0;
            sl_seeker seeker = {.scene = scene, .selector = &selector, .position = point};
            seeker.time = (double)random_below(3) / 4;
            seeker.acquire = random_below(4) ? SL_ACQUIRE_NEAREST : SL_ACQUIRE_FIRST;
            seeker.range = random_below(2) ? INFINITY : ground->size / 24 * (double)random_below(6);
            seeker.visible = random_below(3) == 0;
            assert_ptr_equal(sl_acquire_target(*state, &seeker), target_by_scan(*state, &seeker));
        }
    }
}

typedef struct crowd {
    const sl_scene *scene;
    field ground;
} crowd;

/* Walkers at one density for any count. `per_speed` of them have each of the speeds instead. */
static crowd make_crowd(sl_context *context, size_t count, const double *speeds, size_t speed_count,
                        size_t per_speed)
{
    field ground = {.size = 41 * sqrt((double)count)};
    sl_entity *entities = sl_context_allocate(context, count, sizeof *entities);
    for (size_t i = 0; i < count; i++) {
        bool is_fast = i < speed_count * per_speed;
        entities[i] = sl_entity_at(random_point(&ground));
        entities[i].id = sl_id_number(i);
        entities[i].shape = sl_circle((sl_vec){0, 0}, 8);
        entities[i].layers = (sl_id_list){&LAYER, 1};
        entities[i].velocity = random_velocity(is_fast ? speeds[i % speed_count] : WALKING_SPEED);
    }
    sl_scene_parts parts = {.entities = entities, .entity_count = count};
    return (crowd){scene_of(context, parts), ground};
}

typedef void query_runner(sl_context *context, const sl_scene *scene, sl_vec position);

static void bounce_ball(sl_context *context, const sl_scene *scene, sl_vec position)
{
    sl_reflect_query query = {.position = position,
                              .velocity = random_velocity(100),
                              .dt = 0.25,
                              .radius = 1,
                              .restitution = 1,
                              .max_bounces = 64,
                              .filter = {.has_layers = true, .layers = {&LAYER, 1}}};
    sl_reflection reflection;
    assert_ok(sl_reflect(context, scene, &query, &reflection));
}

static void fly(sl_context *context, const sl_scene *scene, sl_missile missile, double dt)
{
    missile.heading = random_between(-180, 180);
    missile.speed = 100;
    missile.lifetime = INFINITY;
    sl_flight flight;
    assert_ok(sl_home(context, scene, &(sl_home_query){.missile = missile, .dt = dt}, &flight));
    assert_non_null(flight.target);
}

static void chase_target(sl_context *context, const sl_scene *scene, sl_vec position)
{
    sl_id target = sl_id_number(CROWD_COUNT - 1);
    fly(context, scene, (sl_missile){.position = position, .turn_rate = 180, .target = target},
        0.25);
}

static void acquire_after_delay(sl_context *context, const sl_scene *scene, sl_vec position)
{
    fly(context, scene, (sl_missile){.position = position, .lock_delay = 0.25}, 0.25);
}

static double work_of(sl_context *context, crowd among, query_runner *run)
{
    sl_context_set_work(context, UINT64_MAX);
    for (size_t i = 0; i < QUERY_COUNT; i++) {
        run(context, among.scene, random_point(&among.ground));
    }
    return (double)(UINT64_MAX - sl_context_work_left(context));
}

static void fast_entities_add_little_work(void **state)
{
    const double speeds[] = {900, 250, 60};
    const crowd walkers = make_crowd(*state, CROWD_COUNT, NULL, 0, 0);
    const crowd with_fast[] = {
        make_crowd(*state, CROWD_COUNT, speeds, 1, 1),
        make_crowd(*state, CROWD_COUNT, speeds, COUNT(speeds), 100),
    };
    query_runner *const runners[] = {bounce_ball, chase_target, acquire_after_delay};
    for (size_t i = 0; i < COUNT(runners); i++) {
        double usual = work_of(*state, walkers, runners[i]);
        for (size_t j = 0; j < COUNT(with_fast); j++) {
            assert_near(work_of(*state, with_fast[j], runners[i]) / usual, 1, 1);
        }
    }
}

/* Every search turns it up, though it is far away by then. */
static void an_extremely_fast_entity_does_not_widen_a_missiles_search(void **state)
{
    const double speed = 1e9;
    double usual =
        work_of(*state, make_crowd(*state, CROWD_COUNT, NULL, 0, 0), acquire_after_delay);
    double with_fast =
        work_of(*state, make_crowd(*state, CROWD_COUNT, &speed, 1, 1), acquire_after_delay);
    assert_near(with_fast / usual, 1, 1);
}

static void acquiring_takes_no_more_work_in_a_larger_crowd(void **state)
{
    double among_few = work_of(*state, make_crowd(*state, 200, NULL, 0, 0), acquire_after_delay);
    double among_many =
        work_of(*state, make_crowd(*state, CROWD_COUNT, NULL, 0, 0), acquire_after_delay);
    assert_near(among_many / among_few, 1, 0.5);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        context_test(a_trace_meets_what_it_would_meet_alone),
        context_test(a_missile_acquires_what_a_scan_would),
        context_test(fast_entities_add_little_work),
        context_test(an_extremely_fast_entity_does_not_widen_a_missiles_search),
        context_test(acquiring_takes_no_more_work_in_a_larger_crowd),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
