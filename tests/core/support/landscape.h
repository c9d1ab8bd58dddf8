/* Scenes that are hard on an index. */
#ifndef TESTS_SUPPORT_LANDSCAPE_H
#define TESTS_SUPPORT_LANDSCAPE_H

#include "support/random.h"

typedef struct landscape {
    field ground;
    field crowd; /* a small part of the ground, which holds half of everything */
    sl_wall *walls;
    size_t wall_count;
    sl_entity *entities;
    size_t entity_count;
    const sl_scene *scene;
    double unit; /* the size of an ordinary wall */
} landscape;

/* Each variant takes the next of FIELDS. Some walls span the map, and some entities are huge. */
landscape random_landscape(sl_context *context, size_t variant, size_t walls, size_t entities);

/* In the crowd half the time, and now and then far outside the map. */
sl_vec landscape_point(const landscape *land);

/* A point within a few units of another. */
sl_vec landscape_point_near(const landscape *land, sl_vec point);

#endif
