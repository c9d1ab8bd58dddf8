/* For the path benchmark's two programs: their input files, which hold doubles, and their clock. */
#ifndef BENCH_NUMBER_FILE_H
#define BENCH_NUMBER_FILE_H

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#define RADIUS 0.4

typedef struct numbers {
    const double *items;
    size_t count;
} numbers;

static inline void insist(bool condition, const char *step)
{
    if (!condition) {
        fprintf(stderr, "could not %s\n", step);
        exit(EXIT_FAILURE);
    }
}

/* The numbers last until the program ends. */
static inline numbers load_numbers(const char *path)
{
    FILE *file = fopen(path, "rb");
    insist(file && fseek(file, 0, SEEK_END) == 0, "open an input file");
    size_t count = (size_t)ftell(file) / sizeof(double);
    double *items = (double *)calloc(count + 1, sizeof(double));
    rewind(file);
    insist(items && fread(items, sizeof(double), count, file) == count, "read an input file");
    fclose(file);
    numbers loaded = {items, count};
    return loaded;
}

static inline double processor_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

#endif
