/*
 * Memory in transit: bodies that are arriving or waiting for a thread, and replies that are being
 * sent. Clients decide how long that lasts, so it is only lent, and the oldest loans are revoked
 * when others need the room. Ordinary loans may hold a quarter of the memory budget, and bulk loans
 * a half. Any thread may call these.
 */
#ifndef DAEMON_HTTP_TRANSIT_H
#define DAEMON_HTTP_TRANSIT_H

#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>

#include "base/error.h"
#include "base/memory.h"
#include "platform/linked_list.h"

enum {
    /* So much goes with each connection, uncounted, so that small requests share no lock. */
    TRANSIT_FREE_BYTES = 16 * 1024,
    /* Larger than a tick of ten thousand entities. */
    TRANSIT_BULK_BYTES = 1024 * 1024,
};

typedef enum loan_state {
    LOAN_WITH_CLIENT, /* the client is sending or reading */
    LOAN_QUEUED,
    LOAN_IN_USE, /* by a running request, so it cannot be revoked */
} loan_state;

typedef struct transit_ledger transit_ledger;

/* The memory of one body or reply. Its owner sets the first three fields, and zeroes the rest. */
typedef struct transit_loan {
    transit_ledger *ledger;
    /* Set when the loan is revoked. The bytes then no longer count, so the owner frees them. */
    atomic_bool *revocation_notice;
    bool is_established; /* the connection has completed an earlier request */

    size_t size;
    double since;
    loan_state state;
    atomic_bool is_revoked;
    list_link link;
} transit_loan;

struct transit_ledger {
    memory_budget *budget;
    pthread_mutex_t lock;
    linked_list loans; /* oldest first */
    size_t ordinary_bytes, bulk_bytes;
    atomic_size_t revocations;
};

void transit_init(transit_ledger *ledger, memory_budget *budget);

/*
 * Frees some of the budget for a request that first ran out of memory at `since`. Any request
 * may displace slow clients, and a tick may also displace every loan that was open by then.
 * Returns false if there is nothing to revoke.
 */
bool transit_relieve(transit_ledger *ledger, bool is_tick, double since);

/* Whether a tick could get this much memory now, by revoking loans and trimming history. */
bool transit_can_spare(transit_ledger *ledger, size_t bytes);

/* Grows a loan for memory that is about to be allocated. */
bool loan_reserve(transit_loan *loan, size_t size, bool is_tick, error_info *failure);

/* Opens a loan for a reply of more than TRANSIT_FREE_BYTES. For a tick's reply this never fails. */
bool loan_charge(transit_loan *loan, size_t size, bool is_tick, error_info *failure);

/* Fails if the loan has been revoked. */
bool loan_set_state(transit_loan *loan, loan_state state, error_info *failure);
bool loan_check(const transit_loan *loan, error_info *failure);

/* Leaves the loan empty and ready for another use. */
void loan_repay(transit_loan *loan);

#endif
