/* Seeded random numbers, points and shapes. Each thread has its own sequence. */
#ifndef TESTS_SUPPORT_RANDOM_H
#define TESTS_SUPPORT_RANDOM_H

#include <sightline/sightline.h>

void random_seed(uint64_t seed);
uint64_t random_bits(void);
size_t random_below(size_t limit);
double random_between(double low, double high);

/* A square to draw points from. On a lattice nearly everything is degenerate. */
typedef struct field {
    sl_vec origin;
    double size;
    double step; /* of the lattice, or 0 for none */
} field;

/* Lattices of integers and of tenths (which are nearly but not quite collinear), and open ground,
 * each at the origin and far from it. */
enum { FIELD_COUNT = 6 };
extern const field FIELDS[FIELD_COUNT];

sl_vec random_point(const field *ground);

/* A part of the field, of the given size. */
field random_patch(const field *ground, double size);

/* A point, segment, polyline, box or polygon; some are concave and some have holes. */
sl_shape random_straight_shape(sl_context *context, const field *ground);

/* The same, or a circle or a capsule. */
sl_shape random_shape(sl_context *context, const field *ground);

/* Walls no larger than `wall_size`, in the context's memory. */
sl_wall *random_walls(sl_context *context, const field *ground, size_t count, double wall_size);

/* Entities with ids from 0, of every shape up to `size` across. */
sl_entity *random_entities(sl_context *context, const field *ground, size_t count, double size);

#endif
