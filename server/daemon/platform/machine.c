/* Finds the cores and memory that control groups allow, and tunes the process's limits. */
#include "platform/machine.h"

#include <limits.h>
#include <malloc.h>
#include <math.h>
#include <sched.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

/* Reads the limit that one control group sets. INFINITY means none. */
typedef double limit_reader(const char *group);

/* The number at `position` in a file of one line. "max", -1 and a missing file give INFINITY. */
static double read_number(const char *group, const char *name, int position)
{
    char path[2 * PATH_MAX];
    char line[64] = "";
    snprintf(path, sizeof path, "%s/%s", group, name);
    FILE *file = fopen(path, "re");
    if (!file) {
        return INFINITY;
    }
    char *next = fgets(line, sizeof line, file);
    fclose(file);

    double number = 0;
    for (int i = 0; next && i <= position; i++) {
        number = strtod(next, &next);
    }
    return number > 0 ? number : INFINITY;
}

static double share(double quota, double period)
{
    return isfinite(quota) && isfinite(period) ? quota / period : INFINITY;
}

/* Here and below, the first name is that of cgroup version 2 and the second that of version 1. */
static double core_quota(const char *group)
{
    return fmin(share(read_number(group, "cpu.max", 0), read_number(group, "cpu.max", 1)),
                share(read_number(group, "cpu.cfs_quota_us", 0),
                      read_number(group, "cpu.cfs_period_us", 0)));
}

static double memory_limit(const char *group)
{
    return fmin(read_number(group, "memory.max", 0),
                read_number(group, "memory.limit_in_bytes", 0));
}

/* A group is bound by all its ancestors. In a container only the topmost may be there to read. */
static double least_along(const char *controllers, const char *path, limit_reader *read_limit)
{
    static const char root[] = "/sys/fs/cgroup";
    char group[PATH_MAX];
    snprintf(group, sizeof group, "%s/%s%s", root, controllers, path);
    double least = INFINITY;
    while (strlen(group) >= strlen(root)) {
        least = fmin(least, read_limit(group));
        *strrchr(group, '/') = '\0';
    }
    return least;
}

static double control_group_limit(limit_reader *read_limit)
{
    double least = INFINITY;
    FILE *file = fopen("/proc/self/cgroup", "re");
    if (!file) {
        return least;
    }
    char line[PATH_MAX / 2];
    while (fgets(line, sizeof line, file)) {
        char *rest = line; /* "number:controllers:path" */
        strsep(&rest, ":");
        const char *controllers = strsep(&rest, ":");
        const char *path = strsep(&rest, "\n");
        if (path) {
            least = fmin(least, least_along(controllers, path, read_limit));
        }
    }
    fclose(file);
    return least;
}

size_t machine_cores(void)
{
    cpu_set_t allowed;
    bool known = sched_getaffinity(0, sizeof allowed, &allowed) == 0;
    long cores = known ? CPU_COUNT(&allowed) : sysconf(_SC_NPROCESSORS_ONLN);
    return (size_t)fmax(1, fmin((double)cores, ceil(control_group_limit(core_quota))));
}

size_t machine_memory(void)
{
    double bytes = (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE);
    struct rlimit address_space;
    if (getrlimit(RLIMIT_AS, &address_space) == 0) {
        bytes = fmin(bytes, (double)address_space.rlim_cur);
    }
    return (size_t)fmin(bytes, control_group_limit(memory_limit));
}

size_t machine_raise_file_limit(size_t wanted)
{
    struct rlimit files;
    if (getrlimit(RLIMIT_NOFILE, &files) != 0 || files.rlim_cur >= wanted) {
        return wanted;
    }
    struct rlimit raised = {wanted < files.rlim_max ? wanted : files.rlim_max, files.rlim_max};
    return setrlimit(RLIMIT_NOFILE, &raised) == 0 ? raised.rlim_cur : files.rlim_cur;
}

void machine_tune_allocator(void)
{
#ifdef __GLIBC__
    /* Larger blocks go straight back to the system, so they cannot fragment the heap. */
    mallopt(M_MMAP_THRESHOLD, 8 * 1024 * 1024);
    mallopt(M_TRIM_THRESHOLD, 16 * 1024 * 1024);
#endif
}

size_t machine_resident_bytes(void)
{
    char line[128];
    FILE *file = fopen("/proc/self/statm", "re");
    if (!file) {
        return 0;
    }
    const char *second_field = fgets(line, sizeof line, file) ? strchr(line, ' ') : NULL;
    fclose(file);
    return second_field ? strtoul(second_field, NULL, 10) * (size_t)sysconf(_SC_PAGESIZE) : 0;
}

void machine_return_memory(size_t resident_bytes_allowed)
{
    if (machine_resident_bytes() > resident_bytes_allowed) {
#ifdef __GLIBC__
        malloc_trim(0);
#endif
    }
}
