/* A random world, and ticks for it, that use every feature. Their lists live in the context. */
#ifndef TESTS_SUPPORT_BUSY_WORLD_H
#define TESTS_SUPPORT_BUSY_WORLD_H

#include <sightline/sightline.h>

sl_world_setup busy_setup(sl_context *context, size_t member_count);
sl_tick busy_tick(sl_context *context, const sl_world *world);

/* Differs if any list or position in the report does. */
uint64_t busy_digest(const sl_tick *tick, const sl_tick_report *report);

/* Replaces the world with the one after a busy tick, and returns the digest. */
uint64_t busy_step(sl_context *context, sl_world **world, sl_crew crew);

#endif
