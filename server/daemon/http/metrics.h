/* Counts requests, and writes the metrics in Prometheus's text format. Any thread may record and
 * write. */
#ifndef DAEMON_HTTP_METRICS_H
#define DAEMON_HTTP_METRICS_H

#include <stddef.h>

#include "engine.h"

typedef struct http_metrics http_metrics;

/* The values that are read at the moment of a scrape. */
typedef struct metrics_readings {
    size_t maps, worlds;
    size_t connections, queued, timeouts, evictions;
    size_t memory_in_use, memory_limit;
} metrics_readings;

/* Threads that record to different shards never wait for each other. NULL when out of memory. */
http_metrics *metrics_create(size_t shard_count);
void metrics_destroy(http_metrics *metrics);

void metrics_record(http_metrics *metrics, size_t shard_index, const engine_reply *reply,
                    double seconds);

/* The text of a scrape, for the caller to free. NULL when out of memory. */
char *metrics_text(http_metrics *metrics, const metrics_readings *readings, size_t *length);

#endif
