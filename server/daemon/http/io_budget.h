/*
 * The memory budget for network buffers: bodies that are arriving or queued, and replies that are
 * being sent. A slow client can hold a buffer for long, so each has a reservation that can be
 * evicted when other requests need the room. Ordinary reservations may hold a quarter of the memory
 * budget, and bulk reservations a half. Any thread may call these.
 */
#ifndef DAEMON_HTTP_IO_BUDGET_H
#define DAEMON_HTTP_IO_BUDGET_H

#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>

#include "base/error.h"
#include "base/memory.h"
#include "platform/linked_list.h"

enum {
    /* Each connection may use this much without a reservation, so small requests take no lock. */
    IO_UNCOUNTED_BYTES = 16 * 1024,
    /* Larger than a tick of ten thousand entities. */
    IO_BULK_BYTES = 1024 * 1024,
};

typedef enum reservation_state {
    RESERVATION_WITH_CLIENT, /* the client is sending or reading */
    RESERVATION_QUEUED,
    RESERVATION_IN_USE, /* by a running request, so it cannot be evicted */
} reservation_state;

typedef struct io_budget io_budget;

/* The memory of one body or reply. Its owner sets the first three fields, and zeroes the rest. */
typedef struct io_reservation {
    io_budget *budget;
    /*
     * Set when the reservation is evicted. The bytes then no longer count, so the owner frees them.
     */
    atomic_bool *eviction_notice;
    bool is_established; /* the connection has completed an earlier request */

    size_t size;
    double since;
    reservation_state state;
    atomic_bool is_evicted;
    list_link link;
} io_reservation;

struct io_budget {
    memory_budget *memory;
    pthread_mutex_t lock;
    linked_list reservations; /* oldest first */
    size_t ordinary_bytes, bulk_bytes;
    atomic_size_t evictions;
};

void io_budget_init(io_budget *budget, memory_budget *memory);

/*
 * Frees some of the budget for a request that first ran out of memory at `since`. Any request
 * may displace slow clients, and a tick may also displace every reservation that was open by then.
 * Returns false if there is nothing to evict.
 */
bool io_budget_evict(io_budget *budget, bool is_tick, double since);

/* Whether a tick could get this much memory now, by evicting reservations and trimming history. */
bool io_budget_can_spare(io_budget *budget, size_t bytes);

/* Grows a reservation for memory that is about to be allocated. */
bool reservation_grow(io_reservation *reservation, size_t size, bool is_tick, error_info *failure);

/* Opens a reservation for a reply of more than IO_UNCOUNTED_BYTES. For a tick's reply this never
 * fails. */
bool reservation_charge(io_reservation *reservation, size_t size, bool is_tick,
                        error_info *failure);

/* Fails if the reservation has been evicted. */
bool reservation_set_state(io_reservation *reservation, reservation_state state,
                           error_info *failure);
bool reservation_check(const io_reservation *reservation, error_info *failure);

/* Leaves the reservation empty and ready for another use. */
void reservation_release(io_reservation *reservation);

#endif
