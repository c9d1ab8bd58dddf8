/*
 * A contender in the engine benchmarks is a program made of driver.c and one table of jobs. A
 * process runs one job on one scene, so a contender keeps its state in static variables.
 */
#ifndef BENCH_ENGINE_H
#define BENCH_ENGINE_H

#include <stdbool.h>
#include <stddef.h>

typedef struct point {
    double x, y;
} point;

typedef struct segment {
    point a, b;
} segment;

enum { NEIGHBOR_COUNT = 8 };

/* Every coordinate is exact in a float, so all contenders are given the same scene. */
typedef struct bench_scene {
    double side; /* everything lies in or close to the square from 0 to this */
    double radius, range, fov;
    size_t wall_count, line_count, entity_count;
    size_t watcher_count; /* the first of the entities */
    const segment *walls, *lines;
    const point *starts, *velocities, *facings;
    point *positions; /* at the present tick */
} bench_scene;

/*
 * What each job writes to its answer:
 *   lines    1 or 0 for each line: whether it is clear
 *   rays     for each line, the fraction at which it first hits, or -1
 *   sight    a pair_key for each watcher and target that it sees
 *   pairs    a pair_key for each overlapping pair, the earlier entity first
 *   nearest  for each line's start, the distances to its nearest entities, closest first
 */
typedef struct bench_answer {
    double *numbers;
    size_t count, capacity;
    bool wanted; /* if not, a job with a result list of its own need not copy that here */
} bench_answer;

typedef struct bench_job {
    const char *name;
    void (*prepare)(const bench_scene *scene); /* not timed */
    void (*run)(const bench_scene *scene, bench_answer *answer);
} bench_job;

/* Each contender defines this. A job without a name ends it. */
extern const bench_job bench_jobs[];

/* The value of a NAME=VALUE argument. */
double bench_setting(const char *name);

__attribute__((noreturn)) void bench_fail(const char *message);

/* As realloc and calloc, but failure ends the program. */
void *bench_resize(void *items, size_t count, size_t size);
void *bench_allocate(size_t count, size_t size);

/* Adds room for `count` numbers to the answer, and returns it. */
static inline double *answer_extend(bench_answer *answer, size_t count)
{
    answer->count += count;
    if (answer->count > answer->capacity) {
        answer->capacity = 2 * answer->count;
        answer->numbers = (double *)bench_resize(answer->numbers, answer->capacity, sizeof(double));
    }
    return answer->numbers + answer->count - count;
}

static inline void answer_add(bench_answer *answer, double number)
{
    *answer_extend(answer, 1) = number;
}

static inline double pair_key(const bench_scene *scene, size_t first, size_t second)
{
    return (double)(first * scene->entity_count + second);
}

#endif
