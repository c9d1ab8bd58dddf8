/*
 * A frame is what history keeps of one tick. Its members are cut into pages, in the order of their
 * serial numbers, and a frame shares with the frame before it every page that did not change.
 */
#ifndef SL_WORLD_FRAME_H
#define SL_WORLD_FRAME_H

#include "world/state.h"

typedef struct sl_page_entry {
    uint64_t serial;
    const sl_entity_config *config;
} sl_page_entry;

/* Who is on a page. This changes less often than their poses, so it is shared apart from them. */
typedef struct sl_config_page {
    sl_shared shared;
    sl_page_entry *items;
    uint32_t count;
    double reach; /* of the largest shape, from its position */
} sl_config_page;

typedef struct sl_pose {
    sl_vec velocity;
    double angle;
    bool has_jumped; /* since the frame before */
} sl_pose;

typedef struct sl_page {
    sl_shared shared;
    const sl_config_page *members;
    sl_vec *positions; /* apart from the poses, because a search reads only these */
    sl_pose *poses;
} sl_page;

struct sl_frame {
    sl_shared shared;
    double time;
    const sl_overlay *overlay;
    const sl_page **pages;
    size_t page_count;
    /* For each page of the frame before: the furthest that a member has moved along either axis,
     * jumps aside. */
    double *steps;
    size_t own_bytes;   /* of the frame and its pages */
    size_t total_bytes; /* with the walls and config that it holds */
    size_t new_bytes;   /* the part of the total that the frame before does not hold */
};

/* The frame of the update's world. In a new world's update, `before` is NULL. NULL fails the call.
 */
const sl_frame *sl_frame_create(const sl_update *update);

#endif
