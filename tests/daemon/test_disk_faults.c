/*
 * Fails each system call of a change to the --data folder in turn: alone, with each later call, and
 * with all later calls. The reply, what is served and what a restart finds must always agree.
 */
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <limits.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cmocka.h>

#include "registry/instance.h"
#include "support/session.h"

/* Calls are numbered from 1, so a zeroed plan fails none. */
typedef struct fault_plan {
    size_t first, second;
    bool is_lasting; /* every call after the first fails too */
    int error;
} fault_plan;

static _Thread_local fault_plan plan;
static _Thread_local size_t calls;
static _Thread_local bool has_unsynced_name; /* of a stored file */

static bool must_fail(void)
{
    calls++;
    bool fails =
        calls == plan.first || calls == plan.second || (plan.is_lasting && calls > plan.first);
    if (fails) {
        errno = plan.error;
    }
    return fails;
}

static int note_change(int result, const char *file)
{
    has_unsynced_name |= result == 0 && strstr(file, ".stored");
    return result;
}

/* The linker sends the product's calls here. */
int __real_openat(int folder, const char *file, int flags, ...);
ssize_t __real_write(int file, const void *bytes, size_t length);
int __real_close(int file);
int __real_fstatat(int folder, const char *file, struct stat *status, int flags);
int __real_linkat(int from_folder, const char *from, int to_folder, const char *to, int flags);
int __real_renameat(int from_folder, const char *from, int to_folder, const char *to);
int __real_unlinkat(int folder, const char *file, int flags);

int __wrap_openat(int folder, const char *file, int flags, ...)
{
    return must_fail() ? -1 : __real_openat(folder, file, flags, S_IRUSR | S_IWUSR);
}

ssize_t __wrap_write(int file, const void *bytes, size_t length)
{
    return must_fail() ? -1 : __real_write(file, bytes, length);
}

int __wrap_close(int file)
{
    int result = __real_close(file);
    return must_fail() ? -1 : result;
}

/* Nothing here loses power, so no time is spent on a real sync. */
int __wrap_fsync(int file)
{
    if (must_fail()) {
        return -1;
    }
    struct stat status;
    if (fstat(file, &status) == 0 && S_ISDIR(status.st_mode)) {
        has_unsynced_name = false;
    }
    return 0;
}

int __wrap_fstatat(int folder, const char *file, struct stat *status, int flags)
{
    return must_fail() ? -1 : __real_fstatat(folder, file, status, flags);
}

int __wrap_linkat(int from_folder, const char *from, int to_folder, const char *to, int flags)
{
    return must_fail() ? -1 : __real_linkat(from_folder, from, to_folder, to, flags);
}

int __wrap_renameat(int from_folder, const char *from, int to_folder, const char *to)
{
    if (must_fail()) {
        return -1;
    }
    return note_change(note_change(__real_renameat(from_folder, from, to_folder, to), from), to);
}

int __wrap_unlinkat(int folder, const char *file, int flags)
{
    return must_fail() ? -1 : note_change(__real_unlinkat(folder, file, flags), file);
}

static char folder[PATH_MAX];
static const char damage[] = "not a stored file";
static size_t damaged_files;

static void arm(fault_plan faults)
{
    plan = faults;
    calls = 0;
}

/* Returns how many calls were made since arm. */
static size_t disarm(void)
{
    plan = (fault_plan){0};
    return calls;
}

static int remove_file(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    (void)status, (void)kind, (void)place;
    return remove(path);
}

static int count_damaged(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    (void)path, (void)place;
    damaged_files += kind == FTW_F && status->st_size == sizeof damage - 1;
    return 0;
}

static void remove_folder(void)
{
    assert_int_equal(nftw(folder, remove_file, 4, FTW_DEPTH | FTW_PHYS), 0);
}

static session start(void)
{
    enum { NEVER = 86400 };
    session opened = session_open(SESSION_FAST);
    error_info failure;
    opened.data = storage_open(opened.engine, folder, NEVER, &failure);
    assert_non_null(opened.data);
    return opened;
}

/* Like a crash, this saves nothing. */
static void restart(session *opened)
{
    session_close(opened);
    *opened = start();
}

static bool stop_cleanly(const session *opened)
{
    error_info failure;
    return storage_finish(opened->data, &failure);
}

typedef struct answer {
    unsigned status;
    char body[1024];
} answer;

static answer send(const session *opened, const char *request)
{
    engine_reply reply = session_send(opened, request, strlen(request));
    answer copy = {.status = reply.status};
    (void)snprintf(copy.body, sizeof copy.body, "%s", reply.body);
    free(reply.body);
    return copy;
}

static void require(const session *opened, const char *request)
{
    assert_in_range(send(opened, request).status, 200, 201);
}

static session start_with_map_and_world(void)
{
    (void)snprintf(folder, sizeof folder, "%s/sightline-faults-XXXXXX", P_tmpdir);
    assert_non_null(mkdtemp(folder));
    session opened = start();
    require(&opened, "PUT /maps/m\n{\"walls\": [[1, 1]]}");
    require(&opened, "PUT /maps/other\n{\"walls\": [[2, 2]]}");
    require(&opened, "PUT /worlds/w\n{\"map\": \"m\", \"epoch\": \"old\"}");
    return opened;
}

typedef struct scenario {
    const char *change, *read;
    const char *damaged_file; /* or NULL */
} scenario;

static session prepare(const scenario *test)
{
    session opened = start_with_map_and_world();
    if (test->damaged_file) {
        char path[2 * PATH_MAX];
        (void)snprintf(path, sizeof path, "%s/%s", folder, test->damaged_file);
        FILE *file = fopen(path, "w");
        assert_non_null(file);
        assert_true(fputs(damage, file) >= 0);
        assert_int_equal(fclose(file), 0);
        restart(&opened);
    }
    return opened;
}

/* Runs a scenario under one plan, and returns how many calls the plan could have failed. */
typedef size_t trial(const scenario *test, fault_plan faults);

static void try_every_fault(trial *run, const scenario *test)
{
    size_t usual_calls = run(test, (fault_plan){0});
    assert_true(usual_calls > 0);
    for (size_t first = 1; first <= usual_calls; first++) {
        run(test, (fault_plan){.first = first, .error = ENOSPC});
        run(test, (fault_plan){.first = first, .is_lasting = true, .error = EIO});
        size_t made = run(test, (fault_plan){.first = first, .error = EIO});
        for (size_t second = first + 1; second <= made; second++) {
            run(test, (fault_plan){.first = first, .second = second, .error = EIO});
        }
    }
}

static size_t refused, unconfirmed;

static size_t try_change(const scenario *test, fault_plan faults)
{
    session opened = prepare(test);
    answer before = send(&opened, test->read);
    arm(faults);
    answer reply = send(&opened, test->change);
    size_t made = disarm();

    answer served = send(&opened, test->read);
    if (reply.status == 500) {
        refused++;
        assert_string_equal(served.body, before.body);
    } else {
        assert_in_range(reply.status, 200, 201);
        assert_string_not_equal(served.body, before.body);
        assert_int_equal(strstr(reply.body, "\"stored\":false") != NULL, has_unsynced_name);
        unconfirmed += has_unsynced_name;
        /* One fault alone can always be undone. */
        assert_true(!has_unsynced_name || faults.second || faults.is_lasting);
    }
    restart(&opened);
    assert_string_equal(send(&opened, test->read).body, served.body);

    damaged_files = 0;
    assert_int_equal(nftw(folder, count_damaged, 4, FTW_PHYS), 0);
    assert_int_equal(damaged_files, test->damaged_file != NULL);
    session_close(&opened);
    remove_folder();
    return made;
}

static void the_reply_what_is_served_and_a_restart_agree(void **state)
{
    (void)state;
    static const scenario scenarios[] = {
        {"PUT /maps/new\n{\"walls\": [[3, 3]]}", "GET /maps/new\n", NULL},
        {"PUT /maps/m\n{\"walls\": [[3, 3]]}", "GET /maps/m\n", NULL},
        {"PUT /maps/bad\n{\"walls\": [[3, 3]]}", "GET /maps/bad\n", "maps/bad.stored"},
        {"DELETE /maps/m\n", "GET /maps/m\n", NULL},
        {"PUT /worlds/new\n{\"map\": \"m\"}", "GET /worlds/new\n", NULL},
        {"PUT /worlds/w\n{\"map\": \"other\"}", "GET /worlds/w\n", NULL},
        {"PUT /worlds/bad\n{}", "GET /worlds/bad\n", "worlds/bad.stored"},
        {"DELETE /worlds/w\n", "GET /worlds/w\n", NULL},
    };
    for (size_t i = 0; i < sizeof scenarios / sizeof *scenarios; i++) {
        refused = unconfirmed = 0;
        try_every_fault(try_change, &scenarios[i]);
        assert_true(refused > 0 && unconfirmed > 0);
    }
}

static size_t try_change_then_delete(const scenario *test, fault_plan faults)
{
    session opened = prepare(test);
    arm(faults);
    send(&opened, test->change);
    size_t made = disarm();
    require(&opened, "DELETE /maps/m\n");
    restart(&opened);
    assert_int_equal(send(&opened, test->read).status, 404);
    session_close(&opened);
    remove_folder();
    return made;
}

static void what_a_failure_leaves_behind_does_not_spoil_the_next_change(void **state)
{
    (void)state;
    try_every_fault(try_change_then_delete,
                    &(scenario){"PUT /maps/m\n{\"walls\": []}", "GET /maps/m\n", NULL});
}

/* The change is made on a sound disk, and the faults strike the checkpoint that follows. */
static size_t try_checkpoint(const scenario *test, fault_plan faults)
{
    session opened = prepare(test);
    require(&opened, test->change);
    answer served = send(&opened, test->read);
    arm(faults);
    bool saved = stop_cleanly(&opened);
    size_t made = disarm();
    if (!saved) {
        assert_true(stop_cleanly(&opened));
    }
    assert_false(has_unsynced_name);
    restart(&opened);
    assert_string_equal(send(&opened, test->read).body, served.body);
    session_close(&opened);
    remove_folder();
    return made;
}

static void a_checkpoint_succeeds_or_says_so_and_is_repeated(void **state)
{
    (void)state;
    try_every_fault(try_checkpoint,
                    &(scenario){"POST /worlds/w/tick\n{}", "GET /worlds/w\n", NULL});
}

static void an_expired_world_is_gone_after_a_clean_stop(void **state)
{
    (void)state;
    /* A restart would begin the ttl anew, so the registry is counted in place of a GET. */
    for (size_t first = 1, made = 1; first <= made; first++) {
        session opened = start_with_map_and_world();
        require(&opened, "PUT /worlds/w\n{\"ttl\": 1e-9}");
        assert_int_equal(send(&opened, "GET /worlds/w\n").status, 404);
        arm((fault_plan){.first = first, .error = EIO});
        bool saved = stop_cleanly(&opened);
        made = disarm();
        assert_true(saved || stop_cleanly(&opened));
        assert_false(has_unsynced_name);
        restart(&opened);
        assert_int_equal(registry_count(&opened.engine->worlds), 0);
        session_close(&opened);
        remove_folder();
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_reply_what_is_served_and_a_restart_agree),
        cmocka_unit_test(what_a_failure_leaves_behind_does_not_spoil_the_next_change),
        cmocka_unit_test(a_checkpoint_succeeds_or_says_so_and_is_repeated),
        cmocka_unit_test(an_expired_world_is_gone_after_a_clean_stop),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
