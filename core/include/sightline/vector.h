/* Vectors and angles. Angles are degrees from +x towards +y. Any thread may call these. */
#ifndef SIGHTLINE_VECTOR_H
#define SIGHTLINE_VECTOR_H

#ifdef __cplusplus
extern "C" {
#endif

/* The greatest size of any number in the input. */
#define SL_MAX_MAGNITUDE 1e15

typedef struct sl_vec {
    double x, y;
} sl_vec;

typedef struct sl_bounds {
    sl_vec min, max;
} sl_bounds;

/* The unit vector at an angle: exact at multiples of 90, and the same bits on every processor. */
sl_vec sl_direction(double degrees);

/* A vector's angle, above -180 and up to 180; 0 for the zero vector. */
double sl_angle(sl_vec vector);

#ifdef __cplusplus
}
#endif

#endif
