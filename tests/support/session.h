/* The service without HTTP, driven as the HTTP layer drives it. A broken promise aborts. */
#ifndef TESTS_SUPPORT_SESSION_H
#define TESTS_SUPPORT_SESSION_H

#include "engine.h"
#include "platform/parallel.h"
#include "storage/storage.h"

/* Small enough that no request takes long. */
extern const engine_limits test_limits;

typedef enum session_kind {
    SESSION_FAST,   /* quickly if possible, otherwise again at leisure */
    SESSION_SPREAD, /* always at leisure and with helper threads */
    SESSION_ORACLE, /* jansson parses each body whole */
} session_kind;

typedef struct session {
    engine_instance *engine;
    engine_workspace *workspace;
    session_kind kind;
    storage *data;          /* NULL unless a test opens it */
    parallel_pool *threads; /* these two are NULL unless it is SESSION_SPREAD */
    engine_helpers *helpers;
} session;

session session_open(session_kind kind);

/* Also checks that all the memory which the engine counted has been given back. */
void session_close(session *opened);

/*
 * `text` is a line such as "POST /visible?plane=xz", then the body. The method PACKED is a POST of
 * a packed body. The caller frees the reply's body.
 */
engine_reply session_send(const session *opened, const char *text, size_t length);

void expect(bool condition, const char *promise);

#endif
