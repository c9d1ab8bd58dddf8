/* Random bodies for the tests of motion, and the exact overlap test that judges where they end. */
#ifndef TESTS_SUPPORT_BODIES_H
#define TESTS_SUPPORT_BODIES_H

#include "random.h"

/* A shape of any kind around the origin, up to a third of the field across. */
sl_shape random_body(sl_context *context, const field *ground);

/* A point, disc, capsule, box or diamond up to 1 high, whose lowest point is at its position. */
enum { RESTING_BODY_KINDS = 5 };
sl_shape body_resting_on_its_position(sl_context *context, size_t kind);

/* More than rounding can amount to in this field. */
double rounding_in(const field *ground);

sl_relation relate_at(sl_context *context, const sl_shape *body, sl_vec position,
                      const sl_shape *wall);

/* Whether they overlap however the body is nudged by `rounding`, and a solid one when thinned by
 * that. */
bool penetrates(sl_context *context, const sl_shape *body, sl_vec position, const sl_shape *wall,
                double rounding);

/* sl_move, which must succeed. */
sl_movement move(sl_context *context, const sl_scene *scene, sl_move_query query);

/* Fails the test unless `holds`, printing what is needed to repeat the move. */
void require_of_move(bool holds, const char *what, const sl_move_query *query,
                     const sl_movement *movement, const sl_wall *walls, size_t wall_count);

#endif
