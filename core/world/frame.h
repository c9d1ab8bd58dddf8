/*
 * A frame is what history keeps of one tick. Its entities are split into pages, in the order of
 * their serial numbers, and each page that did not change is shared with the previous frame.
 */
#ifndef SL_WORLD_FRAME_H
#define SL_WORLD_FRAME_H

#include "world/flight_log.h"

typedef struct sl_page_entry {
    uint64_t serial;
    const sl_entity_config *config;
} sl_page_entry;

/*
 * The configurations of a page's entities. They change less often than the poses, so they are
 * shared separately.
 */
typedef struct sl_config_page {
    sl_shared shared;
    sl_page_entry *items;
    uint32_t count;
    double reach; /* of the largest shape, from its position */
} sl_config_page;

typedef struct sl_pose {
    sl_vec velocity;
    double angle;
    bool has_jumped; /* it was added or teleported since the previous frame */
} sl_pose;

typedef struct sl_page {
    sl_shared shared;
    const sl_config_page *configs;
    sl_vec *positions; /* apart from the poses, because a search reads only these */
    sl_pose *poses;
} sl_page;

struct sl_frame {
    sl_shared shared;
    double time;
    const sl_overlay *overlay;
    const sl_config_store *store; /* keeps alive the configs on its pages and in its log */
    const sl_page **pages;
    size_t page_count;
    /*
     * For each page of the previous frame: the furthest that any of its entities has moved along
     * either axis, not counting teleports.
     */
    double *max_moves;
    sl_flight_log flights; /* since the previous frame */
    size_t own_bytes;      /* of the frame and its pages */
    size_t total_bytes;    /* with the walls and configurations that it holds */
    size_t new_bytes;      /* the part of the total that the previous frame does not hold */
};

/*
 * Records the update's new world. For a world's first frame, `before` is NULL. NULL fails the call.
 */
const sl_frame *sl_frame_create(const sl_update *update);

#endif
