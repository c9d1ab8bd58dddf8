/* Keeps request counts and latency histograms in shards, and adds them up for /metrics. */
#include "http/metrics.h"

#include <inttypes.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "platform/machine.h"

static const double bucket_bounds[] = {25e-6, 50e-6, 100e-6, 250e-6, 500e-6, 1e-3, 2e-3, 4e-3,
                                       8e-3,  16e-3, 50e-3,  0.1,    0.25,   1,    5,    30};

enum {
    BUCKET_COUNT = sizeof bucket_bounds / sizeof *bucket_bounds,
    MAX_SERIES = 256, /* far more than there are pairs of a route and a status that it can give */
};

/* The requests to one route that ended with one status. Labels never come from a client. */
typedef struct series {
    const char *route;
    unsigned status;
    uint64_t requests, queries, errors;
    double seconds;
    uint64_t buckets[BUCKET_COUNT]; /* each counts only what is above the bound before it */
} series;

typedef struct series_table {
    size_t count;
    series rows[MAX_SERIES];
} series_table;

typedef struct shard {
    pthread_mutex_t lock;
    series_table table;
} shard;

struct http_metrics {
    time_t started;
    size_t shard_count;
    shard shards[];
};

http_metrics *metrics_create(size_t shard_count)
{
    http_metrics *metrics = calloc(1, sizeof *metrics + shard_count * sizeof *metrics->shards);
    if (metrics) {
        metrics->started = time(NULL);
        metrics->shard_count = shard_count;
        for (size_t i = 0; i < shard_count; i++) {
            pthread_mutex_init(&metrics->shards[i].lock, NULL);
        }
    }
    return metrics;
}

void metrics_destroy(http_metrics *metrics)
{
    for (size_t i = 0; metrics && i < metrics->shard_count; i++) {
        pthread_mutex_destroy(&metrics->shards[i].lock);
    }
    free(metrics);
}

static series *find_or_add(series_table *table, const char *route, unsigned status)
{
    for (series *row = table->rows; row < table->rows + table->count; row++) {
        if (row->status == status && (row->route == route || strcmp(row->route, route) == 0)) {
            return row;
        }
    }
    if (table->count < MAX_SERIES) {
        table->rows[table->count++] = (series){.route = route, .status = status};
    }
    return &table->rows[table->count - 1];
}

void metrics_record(http_metrics *metrics, size_t shard_index, const engine_reply *reply,
                    double seconds)
{
    size_t bucket = 0;
    while (bucket < BUCKET_COUNT && seconds > bucket_bounds[bucket]) {
        bucket++;
    }
    shard *own = &metrics->shards[shard_index];
    pthread_mutex_lock(&own->lock);
    series *row = find_or_add(&own->table, reply->route, reply->status);
    row->requests++;
    row->queries += reply->query_count;
    row->errors += reply->error_count;
    row->seconds += seconds;
    if (bucket < BUCKET_COUNT) {
        row->buckets[bucket]++;
    }
    pthread_mutex_unlock(&own->lock);
}

static void add_series(series *sum, const series *row)
{
    sum->requests += row->requests;
    sum->queries += row->queries;
    sum->errors += row->errors;
    sum->seconds += row->seconds;
    for (size_t i = 0; i < BUCKET_COUNT; i++) {
        sum->buckets[i] += row->buckets[i];
    }
}

static void add_shard(shard *source, series_table *by_status, series_table *by_route)
{
    pthread_mutex_lock(&source->lock);
    for (size_t i = 0; i < source->table.count; i++) {
        const series *row = &source->table.rows[i];
        add_series(find_or_add(by_status, row->route, row->status), row);
        add_series(find_or_add(by_route, row->route, 0), row);
    }
    pthread_mutex_unlock(&source->lock);
}

static void describe(FILE *out, const char *name, const char *type, const char *help)
{
    fprintf(out, "# HELP sightline_%s %s\n# TYPE sightline_%s %s\n", name, help, name, type);
}

static void write_single(FILE *out, const char *name, const char *type, size_t value,
                         const char *help)
{
    describe(out, name, type, help);
    fprintf(out, "sightline_%s %zu\n", name, value);
}

static void write_for_route(FILE *out, const char *name, const series *row, uint64_t value)
{
    fprintf(out, "sightline_%s{route=\"%s\"} %" PRIu64 "\n", name, row->route, value);
}

static void write_counters(FILE *out, const series_table *by_status, const series_table *by_route)
{
    describe(out, "requests_total", "counter", "Requests answered.");
    for (const series *row = by_status->rows; row < by_status->rows + by_status->count; row++) {
        fprintf(out, "sightline_requests_total{route=\"%s\",status=\"%u\"} %" PRIu64 "\n",
                row->route, row->status, row->requests);
    }
    describe(out, "queries_total", "counter", "Queries run, counting each item of a batch.");
    for (const series *row = by_route->rows; row < by_route->rows + by_route->count; row++) {
        write_for_route(out, "queries_total", row, row->queries);
    }
    describe(out, "errors_total", "counter", "Errors returned, counting each item of a batch.");
    for (const series *row = by_route->rows; row < by_route->rows + by_route->count; row++) {
        write_for_route(out, "errors_total", row, row->errors);
    }
}

static void write_histogram(FILE *out, const series *row)
{
    static const char name[] = "sightline_request_duration_seconds";
    uint64_t so_far = 0;
    for (size_t i = 0; i < BUCKET_COUNT; i++) {
        so_far += row->buckets[i];
        fprintf(out, "%s_bucket{route=\"%s\",le=\"%g\"} %" PRIu64 "\n", name, row->route,
                bucket_bounds[i], so_far);
    }
    fprintf(out, "%s_bucket{route=\"%s\",le=\"+Inf\"} %" PRIu64 "\n", name, row->route,
            row->requests);
    fprintf(out, "%s_sum{route=\"%s\"} %.9f\n", name, row->route, row->seconds);
    write_for_route(out, "request_duration_seconds_count", row, row->requests);
}

static void write_requests(http_metrics *metrics, FILE *out)
{
    series_table by_status;
    series_table by_route;
    by_status.count = by_route.count = 0;
    for (size_t i = 0; i < metrics->shard_count; i++) {
        add_shard(&metrics->shards[i], &by_status, &by_route);
    }
    write_counters(out, &by_status, &by_route);
    describe(out, "request_duration_seconds", "histogram",
             "Time from a request's first line until its reply is ready.");
    for (size_t i = 0; i < by_route.count; i++) {
        write_histogram(out, &by_route.rows[i]);
    }
}

static void write_readings(const http_metrics *metrics, const metrics_readings *readings, FILE *out)
{
    write_single(out, "maps", "gauge", readings->maps, "Stored maps.");
    write_single(out, "worlds", "gauge", readings->worlds, "Live worlds.");
    write_single(out, "connections", "gauge", readings->connections, "Open connections.");
    write_single(out, "queued_requests", "gauge", readings->queued,
                 "Large requests waiting for a thread.");
    write_single(out, "timeouts_total", "counter", readings->timeouts,
                 "Connections closed for sending a request or reading a reply too slowly.");
    write_single(out, "evictions_total", "counter", readings->evictions,
                 "Bodies and replies dropped because newer requests needed their memory.");
    write_single(out, "memory_bytes", "gauge", readings->memory_in_use,
                 "Memory of maps, worlds and requests, as counted against the limit.");
    write_single(out, "memory_limit_bytes", "gauge", readings->memory_limit,
                 "The limit on counted memory.");
    write_single(out, "resident_memory_bytes", "gauge", machine_resident_bytes(),
                 "Memory of the whole process, as the system sees it.");
    write_single(out, "start_time_seconds", "gauge", (size_t)metrics->started,
                 "When the daemon started, in Unix time.");
    describe(out, "build_info", "gauge", "The daemon's version.");
    fprintf(out, "sightline_build_info{version=\"%s\"} 1\n", SIGHTLINE_VERSION);
}

/* The text is outside the memory budget, so that a full daemon can still be scraped. */
char *metrics_text(http_metrics *metrics, const metrics_readings *readings, size_t *length)
{
    char *text = NULL;
    FILE *out = open_memstream(&text, length);
    if (!out) {
        return NULL;
    }
    write_requests(metrics, out);
    write_readings(metrics, readings, out);
    bool failed = ferror(out);
    if (fclose(out) != 0 || failed) {
        free(text);
        return NULL;
    }
    return text;
}
