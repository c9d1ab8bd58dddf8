/*
 * Times paths and hearing in process, for paths.py: engine_paths WORK POLYGONS PAIRS [MORE].
 *
 * It prints the seconds and bytes of the preparation, the seconds for each query, and then a number
 * for each query: the path's length or -1, or the count of those who hear.
 */
#include <string.h>

#include <sightline/sightline.h>

#include "number_file.h"

#define HEARING_RANGE 40

enum { PASSES = 3, FIRST_DOOR_ID = 1 << 30 };

typedef struct trial {
    sl_context *context;
    const char *work;
    sl_world *world;
    numbers pairs;
    size_t door_count;
} trial;

static bool count_bytes(void *total, ptrdiff_t bytes)
{
    *(ptrdiff_t *)total += bytes;
    return true;
}

static const sl_vec *points_at(const double *first)
{
    return (const sl_vec *)first;
}

/* The file holds a count of polygons; each is a count of rings, and each ring a count of points. */
static sl_map *make_map(sl_context *context, numbers polygons, numbers doors)
{
    const double *next = polygons.items;
    size_t count = (size_t)*next++;
    sl_wall *walls = sl_context_allocate(context, count + doors.count / 4, sizeof *walls);
    sl_ring *rings = sl_context_allocate(context, polygons.count, sizeof *rings);
    insist(walls && rings, "allocate");
    for (size_t i = 0; i < count; i++) {
        size_t ring_count = (size_t)*next++;
        for (size_t ring = 0; ring < ring_count; ring++) {
            rings[ring] = (sl_ring){points_at(next + 1), (size_t)*next};
            next += 1 + 2 * rings[ring].count;
        }
        walls[i] = sl_wall_of((sl_shape){0});
        insist(sl_polygon(context, rings, ring_count, &walls[i].shape) == SL_OK, "make a polygon");
    }
    for (size_t i = 0; i < doors.count / 4; i++) {
        const sl_vec *ends = points_at(&doors.items[4 * i]);
        walls[count] = sl_wall_of(sl_segment(ends[0], ends[1]));
        walls[count++].id = sl_id_number(FIRST_DOOR_ID + i);
    }
    sl_map *map = NULL;
    insist(sl_map_create(context, walls, count, &map) == SL_OK, "make the map");
    return map;
}

static sl_world *make_world(sl_context *context, sl_map *map, numbers positions)
{
    size_t count = positions.count / 2;
    sl_member *members = sl_context_allocate(context, count, sizeof *members);
    insist(members, "allocate");
    for (size_t i = 0; i < count; i++) {
        members[i] = (sl_member){.entity = sl_entity_at(points_at(positions.items)[i])};
        members[i].entity.id = sl_id_number(i);
    }
    sl_world_setup setup = {.map = map, .members = members, .member_count = count};
    sl_world *world = NULL;
    insist(sl_world_create(context, &setup, &world) == SL_OK, "make the world");
    return world;
}

static void set_door(trial *run, size_t door, bool is_open)
{
    sl_wall_change change = {{sl_id_number(FIRST_DOOR_ID + door), .open = is_open},
                             SL_SET_WALL_OPEN};
    sl_tick tick = {.upsert_walls = &change, .upsert_wall_count = 1};
    sl_world *next = NULL;
    sl_tick_report report;
    insist(sl_world_tick(run->context, run->world, &tick, &next, &report) == SL_OK, "tick");
    sl_world_release(run->world);
    run->world = next;
}

static double answer(const trial *run, const sl_vec *ends)
{
    const sl_scene *scene = sl_world_scene(run->world);
    if (strcmp(run->work, "hear") == 0) {
        sl_hearing_query query = {ends[0], {.radius = RADIUS}, .range = HEARING_RANGE};
        sl_listener_list reached;
        insist(sl_hear(run->context, scene, &query, &reached) == SL_OK, "hear");
        return (double)reached.count;
    }
    sl_path_query query = sl_default_path_query();
    query.from = ends[0];
    query.to = ends[1];
    query.traveler.radius = RADIUS;
    sl_path path;
    insist(sl_find_path(run->context, scene, &query, &path) == SL_OK, "find a path");
    return path.outcome == SL_PATH_FOUND ? path.length : -1;
}

/* Returns the seconds for each query. A door that changes is changed back, and neither is timed. */
static double run_pass(trial *run, double *answers)
{
    size_t count = run->pairs.count / 4;
    bool changes_doors = strcmp(run->work, "change-doors") == 0;
    double seconds = -processor_seconds();
    for (size_t i = 0; i < count; i++) {
        if (run->door_count > 0) {
            seconds += processor_seconds();
            size_t door = i / 2 % run->door_count;
            if (changes_doors) {
                set_door(run, door, door % 2 != i % 2);
            }
            seconds -= processor_seconds();
        }
        answers[i] = answer(run, points_at(&run->pairs.items[4 * i]));
        sl_context_reset(run->context);
    }
    return (seconds + processor_seconds()) / (double)count;
}

int main(int count, char **arguments)
{
    insist(count >= 4, "find the arguments");
    trial run = {sl_context_create(), arguments[1], .pairs = load_numbers(arguments[3])};
    ptrdiff_t bytes = 0;
    sl_budget budget = {count_bytes, &bytes};
    sl_context_set_cache_budget(run.context, &budget);
    numbers none = {0};
    numbers more = count > 4 ? load_numbers(arguments[4]) : none;
    bool has_doors = strstr(run.work, "doors") != NULL;
    sl_map *map = make_map(run.context, load_numbers(arguments[2]), has_doors ? more : none);
    run.world = make_world(run.context, map, has_doors ? none : more);
    run.door_count = has_doors ? more.count / 4 : 0;
    for (size_t door = 0; door < run.door_count; door += 2) {
        set_door(&run, door, true);
    }
    if (strstr(run.work, "remove")) {
        size_t wall_count = 0;
        const sl_wall *walls = sl_map_walls(map, &wall_count);
        sl_world_setup setup = {.map = map, .remove_walls = {&walls[wall_count / 2].id, 1}};
        sl_world_release(run.world);
        insist(sl_world_create(run.context, &setup, &run.world) == SL_OK, "remove a wall");
    }

    sl_traveler traveler = {.radius = RADIUS};
    double start = processor_seconds();
    insist(sl_prepare_paths(run.context, sl_world_scene(run.world), &traveler) == SL_OK, "prepare");
    printf("%g %td\n", processor_seconds() - start, bytes);

    double *answers = calloc(run.pairs.count / 4 + 1, sizeof *answers);
    insist(answers, "allocate");
    double best = run_pass(&run, answers);
    /* Searches prepare again for a removed wall, so only the first pass shows the cost of that. */
    int passes = strcmp(run.work, "remove") == 0 ? 1 : PASSES;
    for (int pass = 1; pass < passes; pass++) {
        double seconds = run_pass(&run, answers);
        best = seconds < best ? seconds : best;
    }
    printf("%g\n", best);
    for (size_t i = 0; i < run.pairs.count / 4; i++) {
        printf("%.17g\n", answers[i]);
    }
    free(answers);
    return 0;
}
