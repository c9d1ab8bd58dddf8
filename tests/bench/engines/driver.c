/*
 * Usage: CONTENDER JOB SCENE [NAME=VALUE]...
 *
 * Each line of standard input, "COUNT [FILE]", runs the job on the next COUNT ticks and prints the
 * processor seconds that they took. With a file, the last tick's answer is written to it.
 */
#include "engine.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { TICKS_BEFORE_TURNING = 32 };

static char **settings;

void bench_fail(const char *message)
{
    fprintf(stderr, "%s: %s\n", program_invocation_short_name, message);
    exit(EXIT_FAILURE);
}

void *bench_resize(void *items, size_t count, size_t size)
{
    void *resized = reallocarray(items, count + 1, size);
    if (!resized) {
        bench_fail("out of memory");
    }
    return resized;
}

void *bench_allocate(size_t count, size_t size)
{
    return memset(bench_resize(NULL, count, size), 0, count * size);
}

double bench_setting(const char *name)
{
    size_t length = strlen(name);
    for (char **setting = settings; *setting; setting++) {
        if (strncmp(*setting, name, length) == 0 && (*setting)[length] == '=') {
            return strtod(*setting + length + 1, NULL);
        }
    }
    bench_fail("a setting is missing");
}

static void *read_items(FILE *file, size_t count, size_t size)
{
    void *items = bench_allocate(count, size);
    if (fread(items, size, count, file) != count) {
        bench_fail("the scene's file is too short");
    }
    return items;
}

/* scenes.py writes the file. */
static void read_scene(const char *path, bench_scene *scene)
{
    struct {
        double side, radius, range, fov, walls, lines, entities;
    } header;
    FILE *file = fopen(path, "rb");
    if (!file || fread(&header, sizeof header, 1, file) != 1) {
        bench_fail("cannot read the scene");
    }
    double share = bench_setting("share");
    *scene = (bench_scene){
        .side = header.side,
        .radius = header.radius,
        .range = header.range,
        .fov = header.fov,
        .wall_count = (size_t)header.walls,
        .line_count = (size_t)(header.lines * share),
        .entity_count = (size_t)header.entities,
        .watcher_count = (size_t)(header.entities * share),
    };
    scene->walls = read_items(file, scene->wall_count, sizeof(segment));
    scene->lines = read_items(file, (size_t)header.lines, sizeof(segment));
    scene->starts = read_items(file, scene->entity_count, sizeof(point));
    scene->velocities = read_items(file, scene->entity_count, sizeof(point));
    scene->facings = read_items(file, scene->entity_count, sizeof(point));
    scene->positions = bench_allocate(scene->entity_count, sizeof(point));
    fclose(file);
}

/* Entities go to and fro, so that a scene keeps its character however long it runs. */
static void move_entities(bench_scene *scene, int tick)
{
    double travel = abs(tick % (2 * TICKS_BEFORE_TURNING) - TICKS_BEFORE_TURNING);
    travel = TICKS_BEFORE_TURNING - travel;
    for (size_t i = 0; i < scene->entity_count; i++) {
        scene->positions[i].x = scene->starts[i].x + scene->velocities[i].x * travel;
        scene->positions[i].y = scene->starts[i].y + scene->velocities[i].y * travel;
    }
}

static double processor_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

static void write_answer(const char *path, const bench_answer *answer)
{
    FILE *file = fopen(path, "wb");
    if (!file || fwrite(answer->numbers, sizeof(double), answer->count, file) != answer->count ||
        fclose(file) != 0) {
        bench_fail("cannot write the answer");
    }
}

static const bench_job *find_job(const char *name)
{
    for (const bench_job *job = bench_jobs; job->name; job++) {
        if (strcmp(job->name, name) == 0) {
            return job;
        }
    }
    bench_fail("no such job");
}

static void obey_commands(const bench_job *job, bench_scene *scene)
{
    static bench_answer answer;
    bool moving = strcmp(job->name, "nearest") != 0;
    int tick = 0;
    char command[4096];
    while (fgets(command, sizeof command, stdin)) {
        command[strcspn(command, "\n")] = '\0';
        char *rest = NULL;
        double seconds = 0;
        for (long count = strtol(command, &rest, 10); count > 0; count--) {
            move_entities(scene, moving ? ++tick : 0);
            answer.count = 0;
            answer.wanted = *rest == ' ';
            double started = processor_seconds();
            job->run(scene, &answer);
            seconds += processor_seconds() - started;
        }
        if (answer.wanted) {
            write_answer(rest + 1, &answer);
        }
        printf("%.9f\n", seconds);
        fflush(stdout);
    }
}

int main(int argc, char **argv)
{
    static bench_scene scene;
    if (argc < 3) {
        bench_fail("give a job and a scene; tests/bench/run does");
    }
    settings = argv + 3;
    const bench_job *job = find_job(argv[1]);
    read_scene(argv[2], &scene);
    move_entities(&scene, 0);
    job->prepare(&scene);
    obey_commands(job, &scene);
    return EXIT_SUCCESS;
}
