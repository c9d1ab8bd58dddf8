/* One service of each kind, which must answer every request with the same bytes. */
#ifndef TESTS_SUPPORT_TRIPLETS_H
#define TESTS_SUPPORT_TRIPLETS_H

#include "support/session.h"

typedef struct triplets {
    session fast, spread, oracle;
    bool oracle_differs; /* it has been sent what jansson's tree cannot hold */
} triplets;

triplets triplets_open(void);
void triplets_close(triplets *three);

/* Sends a request, as session_send takes it, to all three. Returns the reply's status. */
unsigned triplets_send(triplets *three, const char *text, size_t length);

#endif
