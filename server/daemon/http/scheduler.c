/* Chooses a lane for each heavy request, and makes the ticks of one world take turns. */
#include "http/scheduler.h"

#include <pthread.h>
#include <stdlib.h>

#include "http/io_budget.h"
#include "platform/clock.h"
#include "platform/machine.h"
#include "platform/thread.h"

enum { TICK_LANE, TRIAL_LANE, LONG_LANE, LANE_COUNT };

/* In units of work, of which a million take a few milliseconds. */
enum {
    SMALL_WORK = 4 * 1000 * 1000,
    LARGE_TRIAL_WORK = 32 * 1000 * 1000,
    MAX_TICK_LANE_WORK = 64 * 1000 * 1000,
    SPARE_TICK_WORK = 1000 * 1000,
};

/* A prime, since the keys are addresses. */
enum { TICK_BUCKET_COUNT = 251 };

struct request_scheduler {
    const memory_budget *budget;
    heavy_pool *lanes[LANE_COUNT];
    size_t max_queue_length;

    pthread_mutex_t lock; /* guards the rest, and the scheduler's part of each request */
    linked_list ticks[TICK_BUCKET_COUNT]; /* the unfinished ones, by world, in order of arrival */
    size_t ticks_waiting_for_turn;
};

typedef struct placement {
    heavy_pool *lane;
    bool is_large;
    uint64_t work_allowance;
} placement;

static placement choose_lane(const request_scheduler *scheduler, const heavy_request *request)
{
    heavy_pool *const *lanes = scheduler->lanes;
    uint64_t tried = request->work_allowance;
    uint64_t expected = request->forecast.previous_work + request->body_length;
    if (request->forecast.world && tried == 0 && expected <= MAX_TICK_LANE_WORK) {
        return (placement){lanes[TICK_LANE], expected > SMALL_WORK, 2 * expected + SPARE_TICK_WORK};
    }
    /* An allowance does not bound the time that a bulk body takes to read. */
    bool is_bulk = request->body_length > IO_BULK_BYTES;
    if (is_bulk || tried >= LARGE_TRIAL_WORK || pool_has_free_thread(lanes[LONG_LANE], false)) {
        return (placement){lanes[LONG_LANE], is_bulk, 0};
    }
    bool is_large = tried >= SMALL_WORK;
    return (placement){lanes[TRIAL_LANE], is_large, is_large ? LARGE_TRIAL_WORK : SMALL_WORK};
}

static void enter_lane(heavy_request *request, placement place)
{
    request->lane = place.lane;
    request->work_allowance = place.work_allowance;
    request->job.is_large = place.is_large;
    pool_submit(place.lane, &request->job);
}

static bool enter_lane_with_room(request_scheduler *scheduler, heavy_request *request)
{
    placement place = choose_lane(scheduler, request);
    if (pool_queue_length(place.lane, place.is_large) >= scheduler->max_queue_length) {
        return false;
    }
    enter_lane(request, place);
    return true;
}

static linked_list *bucket_of(request_scheduler *scheduler, uintptr_t world)
{
    return &scheduler->ticks[world % TICK_BUCKET_COUNT];
}

/* The first tick of the world at or after `tick`, or NULL. */
static heavy_request *find_tick(heavy_request *tick, uintptr_t world)
{
    while (tick && tick->forecast.world != world) {
        tick = linked_list_next(&tick->link);
    }
    return tick;
}

static size_t count_ticks(request_scheduler *scheduler, uintptr_t world)
{
    size_t count = 0;
    for (const heavy_request *tick = linked_list_first(bucket_of(scheduler, world)); tick;
         tick = linked_list_next(&tick->link)) {
        count += tick->forecast.world == world;
    }
    return count;
}

static void set_waiting_for_turn(request_scheduler *scheduler, heavy_request *tick, bool is_waiting)
{
    scheduler->ticks_waiting_for_turn -= tick->is_waiting_for_turn;
    scheduler->ticks_waiting_for_turn += is_waiting;
    tick->is_waiting_for_turn = is_waiting;
}

static bool admit_tick(request_scheduler *scheduler, heavy_request *tick)
{
    size_t ahead = count_ticks(scheduler, tick->forecast.world);
    if (ahead > scheduler->max_queue_length ||
        (ahead == 0 && !enter_lane_with_room(scheduler, tick))) {
        return false;
    }
    set_waiting_for_turn(scheduler, tick, ahead > 0);
    linked_list_append(bucket_of(scheduler, tick->forecast.world), &tick->link, tick);
    return true;
}

/* Forgets the request, and if it had its world's turn, passes that to the world's next tick. */
static void retire(request_scheduler *scheduler, heavy_request *request)
{
    uintptr_t world = request->forecast.world;
    request->lane = NULL;
    if (!world) {
        return;
    }
    heavy_request *next = find_tick(linked_list_next(&request->link), world);
    if (next && !request->is_waiting_for_turn) {
        set_waiting_for_turn(scheduler, next, false);
        enter_lane(next, choose_lane(scheduler, next));
    }
    set_waiting_for_turn(scheduler, request, false);
    linked_list_remove(bucket_of(scheduler, world), &request->link);
}

/*
 * malloc keeps what a thread frees for that thread alone, so the budget would be spent once for
 * each of them. A request that took no time cannot have used much.
 */
static void return_freed_memory(const memory_budget *budget, double seconds_worked)
{
    if (seconds_worked > 0.01) {
        machine_return_memory(atomic_load(&budget->in_use) + atomic_load(&budget->limit) / 8);
    }
}

static void run_request(void *subject, engine_workspace *workspace)
{
    heavy_request *request = subject;
    request_scheduler *scheduler = request->scheduler;
    double began = clock_now();
    bool is_answered = request->attempt(request->subject, workspace, request->work_allowance);

    pthread_mutex_lock(&scheduler->lock);
    bool has_ended = is_answered || !enter_lane_with_room(scheduler, request);
    if (has_ended) {
        retire(scheduler, request);
    }
    pthread_mutex_unlock(&scheduler->lock);
    if (has_ended) {
        request->finish(request->subject, is_answered);
    }
    return_freed_memory(scheduler->budget, clock_now() - began);
}

request_scheduler *scheduler_create(engine_instance *engine, const http_settings *settings)
{
    request_scheduler *scheduler = calloc(1, sizeof *scheduler);
    if (!scheduler) {
        return NULL;
    }
    scheduler->budget = engine_budget(engine);
    scheduler->max_queue_length = settings->queue_length;
    pthread_mutex_init(&scheduler->lock, NULL);
    /* Five more niceness is about a third of the weight. When every core is busy, the long lane
     * still gets 1.5% of one, so it is slowed but never starved. */
    size_t threads = (settings->heavy_threads + LANE_COUNT - 1) / LANE_COUNT;
    size_t helpers = settings->threads - 1;
    const pool_settings lanes[LANE_COUNT] = {
        [TICK_LANE] = {.name = "ticks", .threads = threads, .helpers = helpers, .niceness = 2},
        [TRIAL_LANE] = {.name = "trials", .threads = threads, .niceness = 7},
        [LONG_LANE] = {.name = "long",
                       .threads = threads,
                       .helpers = helpers,
                       .niceness = THREAD_LOWEST_PRIORITY},
    };
    for (size_t i = 0; i < LANE_COUNT; i++) {
        scheduler->lanes[i] = pool_create(engine, &lanes[i]);
        if (!scheduler->lanes[i]) {
            scheduler_destroy(scheduler);
            return NULL;
        }
    }
    return scheduler;
}

void scheduler_destroy(request_scheduler *scheduler)
{
    if (!scheduler) {
        return;
    }
    for (size_t i = 0; i < LANE_COUNT; i++) {
        pool_destroy(scheduler->lanes[i]);
    }
    pthread_mutex_destroy(&scheduler->lock);
    free(scheduler);
}

bool scheduler_submit(request_scheduler *scheduler, heavy_request *request)
{
    request->scheduler = scheduler;
    request->job = (heavy_job){.run = run_request, .subject = request};
    pthread_mutex_lock(&scheduler->lock);
    bool accepted = request->forecast.world ? admit_tick(scheduler, request)
                                            : enter_lane_with_room(scheduler, request);
    pthread_mutex_unlock(&scheduler->lock);
    return accepted;
}

bool scheduler_withdraw(request_scheduler *scheduler, heavy_request *request)
{
    pthread_mutex_lock(&scheduler->lock);
    bool was_waiting = request->is_waiting_for_turn ||
                       (request->lane && pool_withdraw(request->lane, &request->job));
    if (was_waiting) {
        retire(scheduler, request);
    }
    pthread_mutex_unlock(&scheduler->lock);
    return was_waiting;
}

size_t scheduler_waiting_count(request_scheduler *scheduler)
{
    pthread_mutex_lock(&scheduler->lock);
    size_t count = scheduler->ticks_waiting_for_turn;
    for (size_t i = 0; i < LANE_COUNT; i++) {
        count += pool_queue_length(scheduler->lanes[i], true) +
                 pool_queue_length(scheduler->lanes[i], false);
    }
    pthread_mutex_unlock(&scheduler->lock);
    return count;
}
