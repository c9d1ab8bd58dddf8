/*
 * Shares a stage of a tick among the crew's threads. How a stage is split into tasks depends only
 * on the world, so its results and the work that it takes are the same with any crew, or none.
 */
#ifndef SL_WORLD_TASKS_H
#define SL_WORLD_TASKS_H

#include "world/state.h"

/* What the task leaves in the context is taken back, so its results belong in the arena. */
typedef void sl_tick_task(void *job, size_t number, sl_context *context, sl_arena *arena);

/*
 * Runs the task for each number below `count`. `arenas` is in the new world's storage, and gets one
 * arena for each. A single task runs in the update's own context.
 */
bool sl_run_tasks(const sl_update *update, sl_task_arenas *arenas, size_t count, sl_tick_task *task,
                  void *job);

size_t sl_task_arenas_bytes(const sl_task_arenas *arenas);
void sl_task_arenas_release(sl_task_arenas *arenas);

#endif
