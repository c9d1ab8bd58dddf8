/* Each query over a large scene must agree with asking about one wall or entity at a time. */
#include "scene/walls.h"
#include "support/harness.h"
#include "support/landscape.h"

#include "geometry/ray.h"

enum { WALLS = 600, ENTITIES = 400 };

typedef struct fixture {
    sl_context *context;
    landscape land;
    const sl_scene *alone[WALLS]; /* each wall in a scene of its own */
} fixture;

static void check_landscapes(sl_context *context, size_t queries, void (*check)(const fixture *))
{
    for (size_t variant = 0; variant < (size_t)2 * FIELD_COUNT; variant++) {
        sl_context_reset(context);
        sl_context_use_simd(context, variant < FIELD_COUNT);
        fixture made = {context, random_landscape(context, variant, WALLS, ENTITIES), {0}};
        for (size_t i = 0; i < WALLS; i++) {
            made.alone[i] =
                scene_of(context, (sl_scene_parts){.walls = &made.land.walls[i], .wall_count = 1});
        }
        for (size_t round = 0; round < rounds(queries); round++) {
            check(&made);
        }
    }
}

static sl_relation relate(const fixture *made, const sl_shape *a, const sl_shape *b)
{
    sl_relation relation;
    assert_ok(sl_relate(made->context, a, b, &relation));
    return relation;
}

static sl_shape shape_of(const fixture *made, const sl_entity *entity)
{
    sl_shape placed;
    assert_ok(
        sl_shape_place(made->context, &entity->shape, entity->position, entity->angle, &placed));
    return placed;
}

/* Uses no index and no kernel. */
static bool blocks_line(const fixture *made, const sl_wall *wall, const sl_ray *ray)
{
    if (wall->open || !(wall->blocks & SL_SIGHT) || sl_vec_equal(ray->from, ray->to) ||
        !sl_bounds_intersect(sl_shape_bounds(&wall->shape), sl_bounds_of(ray->from, ray->to))) {
        return false;
    }
    sl_edge edges[32];
    sl_write_edges(&wall->shape, (sl_edge){.one_way = wall->one_way}, edges);
    for (size_t i = 0; i < sl_shape_edge_count(&wall->shape); i++) {
        if (sl_ray_test_edge(ray, &edges[i]) != SL_MISS) {
            return true;
        }
    }
    sl_shape line = sl_segment(ray->from, ray->to);
    return wall->shape.kind == SL_POLYGON && relate(made, &line, &wall->shape).overlap;
}

static sl_ray random_ray(const landscape *land)
{
    sl_vec from = landscape_point(land);
    return (sl_ray){
        from, random_below(3) ? landscape_point_near(land, from) : landscape_point(land), false};
}

static void check_line(const fixture *made)
{
    sl_ray ray = random_ray(&made->land);
    bool expected = true;
    for (size_t i = 0; i < WALLS && expected; i++) {
        expected = !blocks_line(made, &made->land.walls[i], &ray);
    }
    uint8_t visible = 2;
    const double line[] = {ray.from.x, ray.from.y, ray.to.x, ray.to.y};
    assert_ok(sl_visible_lines(made->context, made->land.scene, line, 1, &visible));
    assert_int_equal(visible, expected);
}

static sl_hit_list cast(const fixture *made, const sl_scene *scene, const sl_cast_query *query)
{
    sl_hit_list hits;
    assert_ok(sl_cast(made->context, scene, query, &hits));
    return hits;
}

static void check_cast(const fixture *made)
{
    sl_ray ray = random_ray(&made->land);
    sl_cast_query query = {ray.from, ray.to, .channel = SL_SHOTS, .filter.has_layers = true};
    bool is_ray = random_below(3) > 0;
    if (!is_ray) {
        field around = {{0, 0}, made->land.unit / 2, made->land.ground.step};
        do { /* a line is first settled against every wall, so one wall alone cannot tell */
            query.shape = random_shape(made->context, &around);
        } while (!sl_shape_is_solid(&query.shape));
    }
    double first = 2;
    size_t count = 0;
    for (size_t i = 0; i < WALLS; i++) {
        sl_hit_list hit = cast(made, made->alone[i], &query);
        first = hit.count ? sl_min(first, hit.items[0].fraction) : first;
        count += hit.count;
    }
    double tolerance = is_ray ? 1e-12 : 1e-4;
    sl_hit_list hits = cast(made, made->land.scene, &query);
    assert_near(hits.count ? hits.items[0].fraction : 2, first, tolerance);
    query.all = true;
    hits = cast(made, made->land.scene, &query);
    assert_int_equal(hits.count, count);
    assert_near(hits.count ? hits.items[0].fraction : 2, first, tolerance);
    if (is_ray) {
        double fraction = 0;
        const double line[] = {ray.from.x, ray.from.y, ray.to.x, ray.to.y};
        assert_ok(sl_cast_rays(made->context, made->land.scene, SL_SHOTS, line, 1, &fraction));
        assert_near(fraction, count ? first : -1, tolerance);
    }
}

static void check_overlap(const fixture *made)
{
    const landscape *land = &made->land;
    field patch = {landscape_point(land), land->unit * 2, land->ground.step};
    sl_shape shape = random_shape(made->context, &patch);
    sl_wall_list walls;
    sl_entity_list entities;
    assert_ok(sl_overlapping_walls(made->context, land->scene, &shape, &walls));
    assert_ok(
        sl_overlapping_entities(made->context, land->scene, &shape, &(sl_filter){0}, &entities));
    size_t found = 0;
    for (size_t i = 0; i < WALLS; i++) {
        if (!land->walls[i].open && relate(made, &shape, &land->walls[i].shape).overlap) {
            assert_true(found < walls.count && walls.items[found++]->id.number == i);
        }
    }
    assert_int_equal(found, walls.count);
    found = 0;
    for (size_t i = 0; i < ENTITIES; i++) {
        sl_shape placed = shape_of(made, &land->entities[i]);
        if (!land->entities[i].sensor && relate(made, &shape, &placed).overlap) {
            assert_true(found < entities.count && entities.items[found++]->id.number == i);
        }
    }
    assert_int_equal(found, entities.count);
}

static void check_pairs(const fixture *made)
{
    const landscape *land = &made->land;
    static bool listed[ENTITIES][ENTITIES];
    memset(listed, 0, sizeof listed);
    sl_pair_list pairs;
    assert_ok(sl_overlapping_pairs(made->context, land->scene, &(sl_filter){0}, &pairs));
    for (size_t i = 0; i < pairs.count; i++) {
        bool *entry = &listed[pairs.items[i].first->id.number][pairs.items[i].second->id.number];
        assert_false(*entry);
        *entry = true;
    }
    sl_shape shapes[ENTITIES];
    size_t expected = 0;
    for (size_t i = 0; i < ENTITIES; i++) {
        shapes[i] = shape_of(made, &land->entities[i]);
        for (size_t j = 0; j < i; j++) {
            bool overlap =
                !land->entities[i].sensor && !land->entities[j].sensor &&
                sl_bounds_intersect(sl_shape_bounds(&shapes[i]), sl_shape_bounds(&shapes[j])) &&
                relate(made, &shapes[j], &shapes[i]).overlap;
            assert_int_equal(listed[j][i], overlap);
            expected += overlap;
        }
    }
    assert_int_equal(pairs.count, expected);
}

static double distance_to(const fixture *made, const sl_nearest_query *query, size_t index)
{
    const landscape *land = &made->land;
    if (query->of_walls ? land->walls[index].open : land->entities[index].sensor) {
        return INFINITY;
    }
    sl_shape shape =
        query->of_walls ? land->walls[index].shape : shape_of(made, &land->entities[index]);
    sl_closest closest;
    assert_ok(sl_closest_point(made->context, query->point, &shape, &closest));
    return closest.distance <= query->range ? closest.distance : INFINITY;
}

static void check_nearest(const fixture *made)
{
    sl_nearest_query query = {.point = landscape_point(&made->land), .range = INFINITY};
    query.count = random_below(8) ? 1 + random_below(10) : 100;
    query.of_walls = random_below(2);
    query.range = random_below(2) ? INFINITY : made->land.unit * 3;
    sl_neighbor_list nearest;
    assert_ok(sl_nearest(made->context, made->land.scene, &query, &nearest));
    size_t total = query.of_walls ? WALLS : ENTITIES;
    double distances[WALLS];
    for (size_t i = 0; i < total; i++) {
        distances[i] = distance_to(made, &query, i);
    }
    for (size_t place = 0; place < query.count; place++) {
        size_t best = 0;
        for (size_t i = 1; i < total; i++) {
            best = distances[i] < distances[best] ? i : best;
        }
        assert_int_equal(place < nearest.count, distances[best] < INFINITY);
        if (place < nearest.count) {
            assert_int_equal(nearest.items[place].id.number, best);
            assert_near(nearest.items[place].distance, distances[best], 0);
        }
        distances[best] = INFINITY;
    }
}

static void check_seen(const fixture *made)
{
    const landscape *land = &made->land;
    sl_entity observer = land->entities[random_below(ENTITIES)];
    observer.facing = sl_direction(15 * (double)random_below(24));
    observer.fov = 30 * (double)random_below(13);
    observer.range = random_below(8) ? land->unit * (double)random_below(16) : INFINITY;
    observer.near = random_below(4) ? 0 : land->unit;
    observer.quadrant = random_below(8) == 0;
    sl_entity_list seen;
    assert_ok(sl_seen(made->context, land->scene, &observer, &(sl_filter){0}, &seen));
    size_t found = 0;
    for (size_t i = 0; i < ENTITIES; i++) {
        const sl_entity *target = &land->entities[i];
        sl_sighting sighting;
        assert_ok(sl_visible(made->context, land->scene, &observer, target, false, &sighting));
        bool expected = sighting.verdict == SL_SEEN && !target->sensor && i != observer.id.number;
        bool listed = found < seen.count && seen.items[found] == target;
        assert_int_equal(listed, expected);
        found += listed;
    }
    assert_int_equal(found, seen.count);
}

/* Ordinary levels, of straight walls and round entities, go through the quickest filters. */
static void check_plain_levels(sl_context *context, size_t queries, void (*check)(const fixture *))
{
    for (size_t variant = 0; variant < (size_t)2 * FIELD_COUNT; variant++) {
        sl_context_reset(context);
        sl_context_use_simd(context, variant < FIELD_COUNT);
        fixture made = {context, random_landscape(context, variant, WALLS, ENTITIES), {0}};
        landscape *land = &made.land;
        for (size_t i = 0; i < WALLS; i++) {
            field patch = random_patch(i % 4 ? &land->ground : &land->crowd, land->unit);
            land->walls[i] = sl_wall_of(random_straight_shape(context, &patch));
        }
        for (size_t i = 0; i < ENTITIES; i++) {
            land->entities[i].shape =
                sl_circle((sl_vec){0, 0}, land->unit / 6 * (double)random_below(4));
        }
        land->scene =
            scene_of(context, (sl_scene_parts){NULL, land->walls, WALLS, land->entities, ENTITIES});
        for (size_t round = 0; round < rounds(queries); round++) {
            check(&made);
        }
    }
}

static void check_columns(const fixture *made)
{
    enum { RAYS = 100 };
    sl_vec ends[RAYS][2];
    for (size_t i = 0; i < RAYS; i++) {
        sl_ray ray = random_ray(&made->land);
        ends[i][0] = ray.from;
        ends[i][1] = ray.to;
    }
    uint8_t visible[RAYS];
    double fractions[RAYS];
    double numbers[4 * RAYS];
    memcpy(numbers, ends, sizeof numbers);
    assert_ok(sl_visible_lines(made->context, made->land.scene, numbers, RAYS, visible));
    assert_ok(sl_cast_rays(made->context, made->land.scene, SL_SHOTS, numbers, RAYS, fractions));
    for (size_t i = 0; i < RAYS; i++) {
        sl_entity observer = sl_entity_at(ends[i][0]);
        sl_entity target = sl_entity_at(ends[i][1]);
        sl_sighting sighting;
        assert_ok(
            sl_visible(made->context, made->land.scene, &observer, &target, false, &sighting));
        assert_int_equal(visible[i], sighting.verdict == SL_SEEN);
        sl_cast_query query = {ends[i][0], ends[i][1], .channel = SL_SHOTS,
                               .filter.has_layers = true};
        sl_hit_list hits = cast(made, made->land.scene, &query);
        assert_near(fractions[i], hits.count ? hits.items[0].fraction : -1, 1e-12);
    }
}

static void check_packet(const fixture *made)
{
    sl_ray rays[SL_PACKET_RAYS];
    const sl_edge *edges[SL_PACKET_RAYS];
    for (size_t i = 0; i < SL_PACKET_RAYS; i++) {
        rays[i] = random_ray(&made->land);
    }
    sl_raycast_packet(made->context, made->land.scene, SL_SIGHT, rays, SL_PACKET_RAYS, edges);
    for (size_t i = 0; i < SL_PACKET_RAYS; i++) {
        sl_first_ray_hit alone =
            sl_raycast_first(made->context, made->land.scene, SL_SIGHT, &rays[i]);
        bool has_length = !sl_vec_equal(rays[i].from, rays[i].to);
        assert_ptr_equal(edges[i], has_length ? alone.exposed.edge : NULL);
    }
}

static void packets_of_rays(void **state)
{
    check_landscapes(*state, 20, check_packet);
    check_plain_levels(*state, 20, check_packet);
}

static void columns_of_rays(void **state)
{
    check_landscapes(*state, 50, check_columns);
    check_plain_levels(*state, 100, check_columns);
}

static void everything_seen_in_plain_levels(void **state)
{
    check_plain_levels(*state, 200, check_seen);
}

static void lines_of_sight(void **state)
{
    check_landscapes(*state, 3000, check_line);
}

static void casts(void **state)
{
    check_landscapes(*state, 200, check_cast);
}

static void overlaps(void **state)
{
    check_landscapes(*state, 30, check_overlap);
}

static void pairs_of_entities(void **state)
{
    check_landscapes(*state, 1, check_pairs);
}

static void nearest_things(void **state)
{
    check_landscapes(*state, 100, check_nearest);
}

static void everything_seen(void **state)
{
    check_landscapes(*state, 100, check_seen);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        context_test(lines_of_sight),
        context_test(casts),
        context_test(overlaps),
        context_test(pairs_of_entities),
        context_test(nearest_things),
        context_test(everything_seen),
        context_test(columns_of_rays),
        context_test(packets_of_rays),
        context_test(everything_seen_in_plain_levels),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
