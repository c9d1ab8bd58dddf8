/*
 * Times sl_home in process, for missiles.py. It uses only the installed headers, and only what the
 * first release had, so the same source measures any build of the library.
 *
 * Standard input holds numbers: the map's polygons, and then the missiles. The program prints where
 * each flight ends. Then for each further number that it reads, it flies them all so many times
 * and prints the processor seconds that this took.
 */
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include <sightline/sightline.h>

typedef struct shot {
    sl_home_query query;
    sl_entity target;
} shot;

static void require(bool condition, const char *problem)
{
    if (!condition) {
        fprintf(stderr, "missiles: %s\n", problem);
        exit(EXIT_FAILURE);
    }
}

/* Ends the program at the end of its input. */
static double read_number(void)
{
    char word[64];
    if (scanf("%63s", word) != 1) {
        exit(EXIT_SUCCESS);
    }
    return strtod(word, NULL);
}

static sl_vec read_vector(void)
{
    double x = read_number();
    return (sl_vec){x, read_number()};
}

/* Reads a count, and makes room for that many items. */
static void *read_list(sl_context *context, size_t *count, size_t size)
{
    *count = (size_t)read_number();
    void *items = sl_context_allocate(context, *count, size);
    require(items != NULL, "out of memory");
    return items;
}

static sl_wall read_polygon(sl_context *context)
{
    size_t ring_count = 0;
    sl_ring *rings = read_list(context, &ring_count, sizeof *rings);
    for (size_t i = 0; i < ring_count; i++) {
        sl_vec *points = read_list(context, &rings[i].count, sizeof *points);
        for (size_t j = 0; j < rings[i].count; j++) {
            points[j] = read_vector();
        }
        rings[i].points = points;
    }
    sl_shape polygon;
    require(sl_polygon(context, rings, ring_count, &polygon) == SL_OK, "a polygon is not valid");
    return sl_wall_of(polygon);
}

static const sl_scene *read_scene(sl_context *context)
{
    size_t count = 0;
    sl_wall *walls = read_list(context, &count, sizeof *walls);
    for (size_t i = 0; i < count; i++) {
        walls[i] = read_polygon(context);
    }
    sl_map *map = NULL;
    const sl_scene *scene = NULL;
    require(sl_map_create(context, walls, count, &map) == SL_OK &&
                sl_scene_create(context, &(sl_scene_parts){.map = map}, &scene) == SL_OK,
            "the map is not valid");
    return scene;
}

static void read_shot(shot *next)
{
    sl_missile missile = {.position = read_vector(), .lifetime = SL_MAX_MAGNITUDE};
    missile.heading = read_number();
    missile.speed = read_number();
    missile.turn_rate = read_number();
    missile.hit_radius = read_number();
    missile.guidance = (sl_guidance)read_number();
    next->target = sl_entity_at(read_vector());
    next->target.velocity = read_vector();
    next->query = (sl_home_query){.missile = missile, .dt = read_number(), .target = &next->target};
}

static sl_vec fly(sl_context *context, const sl_scene *scene, const shot *next)
{
    sl_flight flight;
    require(sl_home(context, scene, &next->query, &flight) == SL_OK, "a flight failed");
    return flight.missile.position;
}

int main(void)
{
    sl_context *inputs = sl_context_create();
    sl_context *context = sl_context_create();
    require(inputs && context, "out of memory");
    const sl_scene *scene = read_scene(inputs);
    size_t count = 0;
    shot *shots = read_list(inputs, &count, sizeof *shots);
    require(count > 0, "there are no missiles");
    for (size_t i = 0; i < count; i++) {
        read_shot(&shots[i]);
    }
    for (size_t i = 0; i < count; i++) {
        sl_vec end = fly(context, scene, &shots[i]);
        printf("%.17g %.17g ", end.x, end.y);
    }
    putchar('\n');
    while (fflush(stdout) == 0) {
        size_t flights = (size_t)read_number() * count;
        clock_t started = clock();
        for (size_t i = 0; i < flights; i++) {
            fly(context, scene, &shots[i % count]);
        }
        printf("%.9f\n", (double)(clock() - started) / CLOCKS_PER_SEC);
        sl_context_reset(context);
    }
    return EXIT_FAILURE;
}
