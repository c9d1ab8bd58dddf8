#include "http/transit.h"

#include <math.h>

#include "platform/clock.h"

/* A client is slow once it has taken this long, plus the time that its bytes need at this rate. */
static const double SLOW_SECONDS = 2;
static const double SLOW_BYTES_PER_SECOND = 8 * 1024 * 1024;

/* Which loans may be revoked. Those of slow clients always may. */
typedef struct revocation_rule {
    const size_t *account; /* only the loans in this total of the ledger; NULL for all */
    double begun_before;   /* loans that are older than this may, even if they are not slow */
    const transit_loan *spared;
    bool spares_established;
} revocation_rule;

static size_t counted_bytes(size_t size)
{
    return size > TRANSIT_FREE_BYTES ? size - TRANSIT_FREE_BYTES : 0;
}

static bool is_bulk(size_t size)
{
    return size > TRANSIT_BULK_BYTES;
}

static size_t *account_for(transit_ledger *ledger, size_t size)
{
    return is_bulk(size) ? &ledger->bulk_bytes : &ledger->ordinary_bytes;
}

static void remove_loan(transit_loan *loan)
{
    linked_list_remove(&loan->ledger->loans, &loan->link);
    *account_for(loan->ledger, loan->size) -= counted_bytes(loan->size);
    memory_release(loan->ledger->budget, counted_bytes(loan->size));
}

static bool is_slow(const transit_loan *loan, double now)
{
    return loan->state == LOAN_WITH_CLIENT &&
           now - loan->since > SLOW_SECONDS + (double)loan->size / SLOW_BYTES_PER_SECOND;
}

static bool may_revoke(const transit_loan *loan, revocation_rule rule, double now)
{
    if (loan == rule.spared || loan->state == LOAN_IN_USE ||
        (rule.account && rule.account != account_for(loan->ledger, loan->size))) {
        return false;
    }
    return is_slow(loan, now) ||
           (loan->since < rule.begun_before && !(rule.spares_established && loan->is_established));
}

/* Revokes loans, oldest first, until `wanted` bytes are free. Returns the bytes freed. */
static size_t revoke_oldest(transit_ledger *ledger, size_t wanted, revocation_rule rule)
{
    double now = clock_now();
    size_t freed = 0;
    transit_loan *next = NULL;
    for (transit_loan *loan = linked_list_first(&ledger->loans); loan && freed < wanted;
         loan = next) {
        next = linked_list_next(&loan->link);
        if (may_revoke(loan, rule, now)) {
            freed += counted_bytes(loan->size);
            remove_loan(loan);
            atomic_store(&loan->is_revoked, true);
            atomic_store(loan->revocation_notice, true);
            atomic_fetch_add(&ledger->revocations, 1);
        }
    }
    return freed;
}

/* Established connections lose their loans last, so a flood of new ones cannot evict a match. */
static size_t revoke_loans(transit_ledger *ledger, size_t wanted, revocation_rule rule)
{
    rule.spares_established = true;
    size_t freed = revoke_oldest(ledger, wanted, rule);
    rule.spares_established = false;
    return freed < wanted ? freed + revoke_oldest(ledger, wanted - freed, rule) : freed;
}

/*
 * Brings the others in the loan's account within their share. An urgent loan is granted whatever
 * comes of that. Other bulk loans displace only slow clients, or under overload none would finish.
 */
static bool make_room(transit_loan *loan, size_t size, bool is_urgent)
{
    size_t *account = account_for(loan->ledger, size);
    size_t own = is_bulk(loan->size) == is_bulk(size) ? counted_bytes(loan->size) : 0;
    size_t others = *account - own;
    size_t share = atomic_load(&loan->ledger->budget->limit) / (is_bulk(size) ? 2 : 4);
    if (others <= share) {
        return true;
    }
    revocation_rule rule = {
        .account = account, .begun_before = is_urgent ? INFINITY : -INFINITY, .spared = loan};
    return revoke_loans(loan->ledger, others - share, rule) >= others - share || is_urgent;
}

static void record_size(transit_loan *loan, size_t size)
{
    transit_ledger *ledger = loan->ledger;
    if (loan->size == 0) {
        loan->since = clock_now();
        linked_list_append(&ledger->loans, &loan->link, loan);
    }
    *account_for(ledger, loan->size) -= counted_bytes(loan->size);
    *account_for(ledger, size) += counted_bytes(size);
    loan->size = size;
}

/* The loan takes over bytes that the caller has counted in the budget, unless this fails. */
static bool grow_loan(transit_loan *loan, size_t size, bool is_tick, error_info *failure)
{
    pthread_mutex_lock(&loan->ledger->lock);
    bool granted = loan_check(loan, failure) &&
                   (make_room(loan, size, is_tick || !is_bulk(size)) ||
                    error_set(failure, ERROR_BUSY,
                              "other large requests hold half of the daemon's memory; try "
                              "again, or raise --max-memory"));
    if (granted) {
        record_size(loan, size);
    }
    pthread_mutex_unlock(&loan->ledger->lock);
    if (!granted) {
        memory_release(loan->ledger->budget, counted_bytes(size) - counted_bytes(loan->size));
    }
    return granted;
}

void transit_init(transit_ledger *ledger, memory_budget *budget)
{
    *ledger = (transit_ledger){.budget = budget, .lock = PTHREAD_MUTEX_INITIALIZER};
}

/* How much the request lacks is not known, so each round frees half of what is lent. */
static bool relieve(transit_ledger *ledger, bool is_tick, double since, const transit_loan *spared)
{
    revocation_rule rule = {.begun_before = is_tick ? since : -INFINITY, .spared = spared};
    pthread_mutex_lock(&ledger->lock);
    size_t wanted = (ledger->ordinary_bytes + ledger->bulk_bytes) / 2 + 1;
    size_t freed = revoke_loans(ledger, wanted, rule);
    pthread_mutex_unlock(&ledger->lock);
    return freed > 0;
}

bool transit_relieve(transit_ledger *ledger, bool is_tick, double since)
{
    return relieve(ledger, is_tick, since, NULL);
}

bool transit_can_spare(transit_ledger *ledger, size_t bytes)
{
    size_t revocable = 0;
    pthread_mutex_lock(&ledger->lock);
    for (const transit_loan *loan = linked_list_first(&ledger->loans); loan && revocable < bytes;
         loan = linked_list_next(&loan->link)) {
        revocable += loan->state == LOAN_IN_USE ? 0 : counted_bytes(loan->size);
    }
    pthread_mutex_unlock(&ledger->lock);
    size_t used = atomic_load(&ledger->budget->in_use);
    size_t spare = revocable + atomic_load(&ledger->budget->reclaimable);
    size_t needed = used > spare ? used - spare : 0;
    return needed + bytes <= atomic_load(&ledger->budget->limit);
}

bool loan_reserve(transit_loan *loan, size_t size, bool is_tick, error_info *failure)
{
    if (size <= TRANSIT_FREE_BYTES) {
        return true;
    }
    while (!memory_reserve(loan->ledger->budget, counted_bytes(size) - counted_bytes(loan->size))) {
        if (!relieve(loan->ledger, is_tick, clock_now(), loan)) {
            return error_out_of_memory(failure);
        }
    }
    return grow_loan(loan, size, is_tick, failure);
}

bool loan_charge(transit_loan *loan, size_t size, bool is_tick, error_info *failure)
{
    memory_charge(loan->ledger->budget, counted_bytes(size));
    return grow_loan(loan, size, is_tick, failure);
}

bool loan_check(const transit_loan *loan, error_info *failure)
{
    return !atomic_load(&loan->is_revoked) ||
           error_set(failure, ERROR_BUSY,
                     "newer requests needed the memory that this one held while it arrived or "
                     "waited; try again, or raise --max-memory");
}

bool loan_set_state(transit_loan *loan, loan_state state, error_info *failure)
{
    if (loan->size == 0) {
        return true;
    }
    pthread_mutex_lock(&loan->ledger->lock);
    loan->state = state;
    bool is_held = loan_check(loan, failure);
    pthread_mutex_unlock(&loan->ledger->lock);
    return is_held;
}

void loan_repay(transit_loan *loan)
{
    if (loan->size == 0) {
        return;
    }
    pthread_mutex_lock(&loan->ledger->lock);
    if (!atomic_exchange(&loan->is_revoked, false)) {
        remove_loan(loan);
    }
    loan->size = 0;
    loan->state = LOAN_WITH_CLIENT;
    pthread_mutex_unlock(&loan->ledger->lock);
}
