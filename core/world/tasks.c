/* Runs a stage's tasks within the tick's limits on work and memory, and reports any failure. */
#include "world/tasks.h"

typedef struct stage {
    sl_tick_task *task;
    void *job;
    sl_arena *arenas;
    uint64_t allowance;
    atomic_uint_least64_t spent;
    size_t memory_limit; /* for the arenas of all the tasks together */
    atomic_size_t bytes_kept;
    atomic_flag has_failed;
    sl_error error; /* of the task that set `has_failed` */
} stage;

/* Whether the work runs out depends only on the sum over all tasks, not on their order in time. */
static void run_task(void *subject, size_t number, sl_context *context)
{
    stage *shared = subject;
    if (atomic_load(&shared->bytes_kept) > shared->memory_limit) {
        return;
    }
    uint64_t spent = atomic_load(&shared->spent);
    uint64_t allowance = spent < shared->allowance ? shared->allowance - spent : 0;
    sl_context_set_work(context, allowance);
    sl_arena_mark mark = sl_begin(context);
    sl_arena_mark results = sl_arena_save(&context->results);
    shared->task(shared->job, number, context, &shared->arenas[number]);
    sl_arena_rewind(&context->results, results);
    atomic_fetch_add(&shared->spent, allowance - sl_context_work_left(context));
    atomic_fetch_add(&shared->bytes_kept, shared->arenas[number].bytes);
    if (sl_end(context, mark) != SL_OK && !atomic_flag_test_and_set(&shared->has_failed)) {
        shared->error = context->error;
    }
}

static bool create_arenas(const sl_update *update, sl_task_arenas *arenas, size_t count)
{
    sl_arena *owner = &update->world->storage->shared.arena;
    arenas->items = sl_allocate(update->context, owner, count, sizeof *arenas->items);
    while (arenas->items && arenas->count < count) {
        arenas->items[arenas->count++] = (sl_arena){.meter = owner->meter};
    }
    return !sl_failed(update->context);
}

bool sl_run_tasks(const sl_update *update, sl_task_arenas *arenas, size_t count, sl_tick_task *task,
                  void *job)
{
    sl_context *context = update->context;
    const sl_crew *crew = &update->tick->crew;
    if (!create_arenas(update, arenas, count)) {
        return false;
    }
    stage shared = {.task = task,
                    .job = job,
                    .arenas = arenas->items,
                    .allowance = sl_context_work_left(context),
                    .memory_limit = context->memory_limit,
                    .has_failed = ATOMIC_FLAG_INIT};
    if (crew->run && count > 1) {
        crew->run(crew->threads, count, run_task, &shared);
    } else {
        for (size_t number = 0; number < count; number++) {
            run_task(&shared, number, context);
        }
    }
    sl_context_set_work(context, shared.allowance);
    if (atomic_load(&shared.bytes_kept) > shared.memory_limit) {
        return sl_exceed_memory(context);
    }
    if (atomic_flag_test_and_set(&shared.has_failed)) {
        sl_fail(context, shared.error.status, "%s", shared.error.message);
    }
    return sl_spend(context, atomic_load(&shared.spent));
}

size_t sl_task_arenas_bytes(const sl_task_arenas *arenas)
{
    size_t bytes = 0;
    for (size_t i = 0; i < arenas->count; i++) {
        bytes += arenas->items[i].bytes;
    }
    return bytes;
}

void sl_task_arenas_release(sl_task_arenas *arenas)
{
    for (size_t i = 0; i < arenas->count; i++) {
        sl_arena_clear(&arenas->items[i], 0);
    }
}
