/* Counts the memory of network buffers, and chooses which reservations to evict. */
#include "http/io_budget.h"

#include <math.h>

#include "platform/clock.h"

/* A client is slow once it has taken this long, plus the time that its bytes need at this rate. */
static const double SLOW_SECONDS = 2;
static const double SLOW_BYTES_PER_SECOND = 8 * 1024 * 1024;

/* Says which reservations may be evicted. A slow client's always may. */
typedef struct eviction_rule {
    const size_t *account; /* only the reservations in this total of the budget; NULL for all */
    double begun_before;   /* reservations older than this may be evicted even if not slow */
    const io_reservation *spared;
    bool spares_established;
} eviction_rule;

static size_t counted_bytes(size_t size)
{
    return size > IO_UNCOUNTED_BYTES ? size - IO_UNCOUNTED_BYTES : 0;
}

static bool is_bulk(size_t size)
{
    return size > IO_BULK_BYTES;
}

static size_t *account_for(io_budget *budget, size_t size)
{
    return is_bulk(size) ? &budget->bulk_bytes : &budget->ordinary_bytes;
}

static void remove_reservation(io_reservation *reservation)
{
    linked_list_remove(&reservation->budget->reservations, &reservation->link);
    *account_for(reservation->budget, reservation->size) -= counted_bytes(reservation->size);
    memory_release(reservation->budget->memory, counted_bytes(reservation->size));
}

static bool is_slow(const io_reservation *reservation, double now)
{
    return reservation->state == RESERVATION_WITH_CLIENT &&
           now - reservation->since >
               SLOW_SECONDS + (double)reservation->size / SLOW_BYTES_PER_SECOND;
}

static bool may_evict(const io_reservation *reservation, eviction_rule rule, double now)
{
    if (reservation == rule.spared || reservation->state == RESERVATION_IN_USE ||
        (rule.account && rule.account != account_for(reservation->budget, reservation->size))) {
        return false;
    }
    return is_slow(reservation, now) || (reservation->since < rule.begun_before &&
                                         !(rule.spares_established && reservation->is_established));
}

/* Evicts reservations, oldest first, until `wanted` bytes are free. Returns the bytes freed. */
static size_t evict_oldest(io_budget *budget, size_t wanted, eviction_rule rule)
{
    double now = clock_now();
    size_t freed = 0;
    io_reservation *next = NULL;
    for (io_reservation *reservation = linked_list_first(&budget->reservations);
         reservation && freed < wanted; reservation = next) {
        next = linked_list_next(&reservation->link);
        if (may_evict(reservation, rule, now)) {
            freed += counted_bytes(reservation->size);
            remove_reservation(reservation);
            atomic_store(&reservation->is_evicted, true);
            atomic_store(reservation->eviction_notice, true);
            atomic_fetch_add(&budget->evictions, 1);
        }
    }
    return freed;
}

/* Established connections lose their reservations last, so a flood of new ones cannot evict a
 * match. */
static size_t evict_reservations(io_budget *budget, size_t wanted, eviction_rule rule)
{
    rule.spares_established = true;
    size_t freed = evict_oldest(budget, wanted, rule);
    rule.spares_established = false;
    return freed < wanted ? freed + evict_oldest(budget, wanted - freed, rule) : freed;
}

/*
 * Evicts until the other reservations of the same size class fit their share. An urgent reservation
 * is granted even if they do not. Other bulk reservations displace only slow clients, or under
 * overload none would finish.
 */
static bool make_room(io_reservation *reservation, size_t size, bool is_urgent)
{
    size_t *account = account_for(reservation->budget, size);
    size_t own = is_bulk(reservation->size) == is_bulk(size) ? counted_bytes(reservation->size) : 0;
    size_t others = *account - own;
    size_t share = atomic_load(&reservation->budget->memory->limit) / (is_bulk(size) ? 2 : 4);
    if (others <= share) {
        return true;
    }
    eviction_rule rule = {.account = account,
                          .begun_before = is_urgent ? INFINITY : -INFINITY,
                          .spared = reservation};
    return evict_reservations(reservation->budget, others - share, rule) >= others - share ||
           is_urgent;
}

static void record_size(io_reservation *reservation, size_t size)
{
    io_budget *budget = reservation->budget;
    if (reservation->size == 0) {
        reservation->since = clock_now();
        linked_list_append(&budget->reservations, &reservation->link, reservation);
    }
    *account_for(budget, reservation->size) -= counted_bytes(reservation->size);
    *account_for(budget, size) += counted_bytes(size);
    reservation->size = size;
}

/* The reservation takes over bytes that the caller has counted in the budget, unless this fails. */
static bool add_counted_bytes(io_reservation *reservation, size_t size, bool is_tick,
                              error_info *failure)
{
    pthread_mutex_lock(&reservation->budget->lock);
    bool granted = reservation_check(reservation, failure) &&
                   (make_room(reservation, size, is_tick || !is_bulk(size)) ||
                    error_set(failure, ERROR_BUSY,
                              "other large requests hold half of the daemon's memory; try "
                              "again, or raise --max-memory"));
    if (granted) {
        record_size(reservation, size);
    }
    pthread_mutex_unlock(&reservation->budget->lock);
    if (!granted) {
        memory_release(reservation->budget->memory,
                       counted_bytes(size) - counted_bytes(reservation->size));
    }
    return granted;
}

void io_budget_init(io_budget *budget, memory_budget *memory)
{
    *budget = (io_budget){.memory = memory, .lock = PTHREAD_MUTEX_INITIALIZER};
}

/* How much the request lacks is not known, so each round frees half of what is reserved. */
static bool evict_half(io_budget *budget, bool is_tick, double since, const io_reservation *spared)
{
    eviction_rule rule = {.begun_before = is_tick ? since : -INFINITY, .spared = spared};
    pthread_mutex_lock(&budget->lock);
    size_t wanted = (budget->ordinary_bytes + budget->bulk_bytes) / 2 + 1;
    size_t freed = evict_reservations(budget, wanted, rule);
    pthread_mutex_unlock(&budget->lock);
    return freed > 0;
}

bool io_budget_evict(io_budget *budget, bool is_tick, double since)
{
    return evict_half(budget, is_tick, since, NULL);
}

bool io_budget_can_spare(io_budget *budget, size_t bytes)
{
    size_t evictable = 0;
    pthread_mutex_lock(&budget->lock);
    for (const io_reservation *reservation = linked_list_first(&budget->reservations);
         reservation && evictable < bytes; reservation = linked_list_next(&reservation->link)) {
        evictable +=
            reservation->state == RESERVATION_IN_USE ? 0 : counted_bytes(reservation->size);
    }
    pthread_mutex_unlock(&budget->lock);
    size_t used = atomic_load(&budget->memory->in_use);
    size_t spare = evictable + atomic_load(&budget->memory->reclaimable) +
                   atomic_load(&budget->memory->cached);
    size_t needed = used > spare ? used - spare : 0;
    return needed + bytes <= atomic_load(&budget->memory->limit);
}

bool reservation_grow(io_reservation *reservation, size_t size, bool is_tick, error_info *failure)
{
    if (size <= IO_UNCOUNTED_BYTES) {
        return true;
    }
    while (!memory_reserve(reservation->budget->memory,
                           counted_bytes(size) - counted_bytes(reservation->size))) {
        if (!evict_half(reservation->budget, is_tick, clock_now(), reservation)) {
            return error_out_of_memory(failure);
        }
    }
    return add_counted_bytes(reservation, size, is_tick, failure);
}

bool reservation_charge(io_reservation *reservation, size_t size, bool is_tick, error_info *failure)
{
    memory_charge(reservation->budget->memory, counted_bytes(size));
    return add_counted_bytes(reservation, size, is_tick, failure);
}

bool reservation_check(const io_reservation *reservation, error_info *failure)
{
    return !atomic_load(&reservation->is_evicted) ||
           error_set(failure, ERROR_BUSY,
                     "newer requests needed the memory that this one held while it arrived or "
                     "waited; try again, or raise --max-memory");
}

bool reservation_set_state(io_reservation *reservation, reservation_state state,
                           error_info *failure)
{
    if (reservation->size == 0) {
        return true;
    }
    pthread_mutex_lock(&reservation->budget->lock);
    reservation->state = state;
    bool is_held = reservation_check(reservation, failure);
    pthread_mutex_unlock(&reservation->budget->lock);
    return is_held;
}

void reservation_release(io_reservation *reservation)
{
    if (reservation->size == 0) {
        return;
    }
    pthread_mutex_lock(&reservation->budget->lock);
    if (!atomic_exchange(&reservation->is_evicted, false)) {
        remove_reservation(reservation);
    }
    reservation->size = 0;
    reservation->state = RESERVATION_WITH_CLIENT;
    pthread_mutex_unlock(&reservation->budget->lock);
}
