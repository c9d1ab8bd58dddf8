/* sl_home in open space: the guidance laws, the size of steps, and taking a lock. */
#include "support/harness.h"
#include "support/random.h"

static sl_flight home(sl_context *context, sl_missile missile, const sl_entity *target, double dt)
{
    sl_context_reset(context);
    sl_context_set_work(context, 10000000);
    sl_home_query query = {.missile = missile, .dt = dt, .target = target};
    sl_flight flight;
    assert_ok(sl_home(context, scene_of(context, (sl_scene_parts){0}), &query, &flight));
    return flight;
}

static sl_missile random_missile(const field *ground)
{
    sl_missile missile = {.position = random_point(ground), .speed = 10, .lifetime = INFINITY};
    missile.heading = ground->step > 0 ? 45 * (double)random_below(8) : random_between(-180, 180);
    /* Turning circles of whole radius put lattice points exactly on them. */
    double radius = ground->size / 6 * (double)random_below(5);
    missile.turn_rate = missile.speed / radius / SL_RADIANS_PER_DEGREE;
    missile.hit_radius = random_below(2) ? 0 : ground->size / 30;
    missile.guidance = (sl_guidance)random_below(3);
    return missile;
}

/* Out of the turning circle, once round it, and straight there, with room for the gentler laws. */
static double time_to_reach(const sl_missile *missile, const sl_entity *target)
{
    double radius = missile->speed / (missile->turn_rate * SL_RADIANS_PER_DEGREE);
    double distance = sl_distance(missile->position, target->position);
    return ((2 + 2 * SL_PI) * radius + 1.5 * distance + 1e-3) / missile->speed;
}

static void describe(const sl_missile *missile, const sl_entity *target)
{
    print_error("guidance %d, heading %.17g, turn rate %.17g, hit radius %g, target at [%.17g, "
                "%.17g] from it with velocity [%.17g, %.17g]\n",
                (int)missile->guidance, missile->heading, missile->turn_rate, missile->hit_radius,
                target->position.x - missile->position.x, target->position.y - missile->position.y,
                target->velocity.x, target->velocity.y);
}

static sl_flight fly_in_steps(sl_context *context, sl_missile missile, sl_entity target, double dt,
                              size_t steps)
{
    sl_flight flight = {.missile = missile, .status = SL_FLYING};
    for (size_t step = 0; step < steps && flight.status <= SL_TRACKING; step++) {
        flight = home(context, flight.missile, &target, dt / (double)steps);
        target.position = sl_advance(target.position, target.velocity, dt / (double)steps);
    }
    return flight;
}

static void it_hits_every_still_target_that_it_has_the_lifetime_to_reach(void **state)
{
    for (size_t round = 0; round < rounds(6000); round++) {
        const field *ground = &FIELDS[round % FIELD_COUNT];
        sl_missile missile = random_missile(ground);
        sl_entity target = sl_entity_at(random_point(ground));
        missile.lifetime = time_to_reach(&missile, &target);
        sl_flight flight =
            fly_in_steps(*state, missile, target, missile.lifetime, random_below(2) ? 1 : 77);
        if (flight.status != SL_HIT_TARGET) {
            describe(&missile, &target);
            fail();
        }
        double slack = 2e-9 + 1e-13 * sl_magnitude(ground->origin);
        assert_true(sl_distance(flight.missile.position, target.position) <=
                    missile.hit_radius + slack);
    }
}

static sl_entity slower_target(const field *ground)
{
    sl_entity target = sl_entity_at(random_point(ground));
    sl_vec direction = sl_direction(random_between(0, 360));
    target.velocity = sl_scale(direction, random_between(0, 7));
    return target;
}

static void it_hits_every_slower_target_without_orbiting(void **state)
{
    for (size_t round = 0; round < rounds(3000); round++) {
        sl_missile missile = random_missile(&FIELDS[4]);
        sl_entity target = slower_target(&FIELDS[4]);
        if (home(*state, missile, &target, 4 * time_to_reach(&missile, &target)).status !=
            SL_HIT_TARGET) {
            describe(&missile, &target);
            fail();
        }
    }
}

typedef struct split_flight {
    sl_missile missile;
    double dt;
    sl_vec end;     /* after many short steps */
    double allowed; /* 1% of the path */
} split_flight;

static split_flight fly_split(sl_context *context, sl_missile missile, sl_entity target)
{
    missile.lock_delay = random_below(2) ? 0 : 0.2;
    double dt = random_between(0.1, 1) * time_to_reach(&missile, &target);
    sl_flight parts = fly_in_steps(context, missile, target, dt, 2 + random_below(500));
    double path = home(context, missile, &target, dt).time * missile.speed;
    return (split_flight){missile, dt, parts.missile.position, path / 100};
}

static bool one_step_agrees(sl_context *context, const split_flight *split, sl_entity target)
{
    sl_flight whole = home(context, split->missile, &target, split->dt);
    return sl_distance(whole.missile.position, split->end) <= split->allowed;
}

static void one_long_step_and_many_short_ones_agree(void **state)
{
    for (size_t round = 0; round < rounds(600); round++) {
        sl_missile missile = random_missile(&FIELDS[4]);
        sl_entity target = slower_target(&FIELDS[4]);
        if (round % 2) {
            target.velocity = (sl_vec){0, 0};
        } else {
            target.position =
                sl_advance(missile.position, sl_unit(target.position), random_between(30, 90));
        }
        split_flight split = fly_split(*state, missile, target);
        if (!one_step_agrees(*state, &split, target)) {
            describe(&missile, &target);
            fail();
        }
    }
}

/* Whether one long step agrees for some target that is within one chord of this one. */
static bool agrees_with_a_nudge(sl_context *context, const split_flight *split, sl_entity target)
{
    double chord = split->missile.speed * 0.2 / split->missile.turn_rate;
    for (int halvings = 0; halvings < 12; halvings++) {
        for (int degrees = 0; degrees < 360; degrees += 10) {
            sl_entity nudged = target;
            nudged.position =
                sl_advance(target.position, sl_direction(degrees), ldexp(chord, -halvings));
            if (one_step_agrees(context, split, nudged)) {
                return true;
            }
        }
    }
    return false;
}

/* Whether to turn or to fly out first is a sharp choice for any law that does not orbit. Steps may
 * tip it only where the least change to the target's position does too. */
static void in_a_dogfight_they_differ_only_where_the_outcome_is_on_a_knife_edge(void **state)
{
    size_t disagreements = 0;
    for (size_t round = 0; round < rounds(3000); round++) {
        sl_missile missile = random_missile(&FIELDS[4]);
        sl_entity target = slower_target(&FIELDS[4]);
        split_flight split = fly_split(*state, missile, target);
        if (!one_step_agrees(*state, &split, target)) {
            disagreements++;
            assert_true(agrees_with_a_nudge(*state, &split, target));
        }
    }
    assert_in_range(disagreements, 0, 1 + rounds(3000) / 500);
}

/* Flies in steps of equal length among entities that move, and returns the last step. */
static sl_flight seek_in_steps(sl_context *context, sl_home_query query, sl_wall wall,
                               sl_entity target, size_t steps)
{
    sl_flight flight = {.missile = query.missile};
    query.dt /= (double)steps;
    for (size_t step = 0; step < steps && flight.status <= SL_TRACKING; step++) {
        sl_context_reset(context);
        sl_scene_parts parts = {
            .walls = &wall, .wall_count = 1, .entities = &target, .entity_count = 1};
        query.missile = flight.missile;
        assert_ok(sl_home(context, scene_of(context, parts), &query, &flight));
        target.position = sl_advance(target.position, target.velocity, query.dt);
    }
    return flight;
}

static void a_target_is_locked_at_the_same_moment_whatever_the_steps(void **state)
{
    sl_wall screen = sl_wall_of(sl_segment((sl_vec){-50, 5}, (sl_vec){10, 5}));
    screen.blocks = SL_SIGHT;
    for (size_t round = 0; round < rounds(200); round++) {
        sl_entity target = sl_entity_at((sl_vec){random_between(12, 20), random_between(8, 12)});
        target.id = sl_id_number(1);
        target.velocity = (sl_vec){random_between(-1, 1), 0};
        target.shape = sl_circle((sl_vec){0, 0}, (double)random_below(2));
        sl_home_query query = sl_default_home_query();
        query.missile = (sl_missile){
            .position = {-20, 0}, .speed = 10, .turn_rate = INFINITY, .lifetime = INFINITY};
        query.missile.guidance = SL_LEAD;
        query.dt = 10;
        query.visible = round % 3 != 0;
        query.has_range = round % 3 != 1;
        query.range = random_between(13, 25);
        sl_flight whole = seek_in_steps(*state, query, screen, target, 1);
        sl_flight parts = seek_in_steps(*state, query, screen, target, 2 + random_below(600));
        assert_int_equal(whole.status, SL_HIT_TARGET);
        assert_int_equal(parts.status, SL_HIT_TARGET);
        assert_near(parts.missile.age, whole.missile.age, 1e-6);
    }
}

static void the_laws_take_their_textbook_times(void **state)
{
    /* A crossing target: pursuit takes d * v / (v^2 - u^2), and lead d / sqrt(v^2 - u^2). */
    sl_entity target = sl_entity_at((sl_vec){100, 0});
    target.velocity = (sl_vec){0, 6};
    sl_missile missile = {.speed = 10, .turn_rate = INFINITY, .lifetime = INFINITY};
    double pursuit = home(*state, missile, &target, 99).time;
    assert_near(pursuit, 1000.0 / 64, 0.005);
    missile.guidance = SL_LEAD;
    sl_flight lead = home(*state, missile, &target, 99);
    assert_near(lead.time, 12.5, 1e-6);
    assert_near(lead.intercept.time, 12.5, 1e-12);
    missile.guidance = SL_PROPORTIONAL;
    double proportional = home(*state, missile, &target, 99).time;
    assert_true(proportional > lead.time + 0.1 && proportional < pursuit - 0.1);
}

static void it_never_turns_faster_than_its_rate(void **state)
{
    for (size_t round = 0; round < rounds(5000); round++) {
        sl_missile missile = random_missile(&FIELDS[4]);
        sl_entity target = slower_target(&FIELDS[4]);
        sl_flight flight = home(*state, missile, &target, 0.1);
        double turned = fabs(remainder(flight.missile.heading - missile.heading, 360));
        assert_true(missile.turn_rate == INFINITY ||
                    turned <= missile.turn_rate * flight.time + 1e-9);
        assert_true(sl_distance(missile.position, flight.missile.position) <=
                    10 * flight.time + 1e-9);
    }
}

static void a_flight_counts_its_work(void **state)
{
    sl_entity target = sl_entity_at((sl_vec){0, 5});
    target.velocity = (sl_vec){1, 0};
    sl_home_query query = {.missile = {.speed = 10, .turn_rate = 60, .lifetime = INFINITY},
                           .dt = 1e15,
                           .target = &target};
    sl_flight flight;
    sl_context_set_work(*state, 1000);
    assert_int_equal(sl_home(*state, scene_of(*state, (sl_scene_parts){0}), &query, &flight),
                     SL_TOO_EXPENSIVE);
}

static void a_flight_past_the_largest_coordinate_is_refused(void **state)
{
    sl_home_query query = {.missile = {.speed = 10, .turn_rate = 60, .lifetime = INFINITY},
                           .dt = 1e15};
    sl_flight flight;
    assert_int_equal(sl_home(*state, scene_of(*state, (sl_scene_parts){0}), &query, &flight),
                     SL_TOO_EXPENSIVE);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        context_test(it_hits_every_still_target_that_it_has_the_lifetime_to_reach),
        context_test(it_hits_every_slower_target_without_orbiting),
        context_test(one_long_step_and_many_short_ones_agree),
        context_test(in_a_dogfight_they_differ_only_where_the_outcome_is_on_a_knife_edge),
        context_test(a_target_is_locked_at_the_same_moment_whatever_the_steps),
        context_test(the_laws_take_their_textbook_times),
        context_test(it_never_turns_faster_than_its_rate),
        context_test(a_flight_counts_its_work),
        context_test(a_flight_past_the_largest_coordinate_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
