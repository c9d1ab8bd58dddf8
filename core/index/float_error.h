/*
 * The error bounds of the kernels, which work in floats. A kernel only filters: it allows for these
 * errors, and leaves what is within them to exact tests. One operation on floats errs by at most
 * 2^-24 of its result: a "rounding" below.
 */
#ifndef SL_INDEX_FLOAT_ERROR_H
#define SL_INDEX_FLOAT_ERROR_H

/* A share of the numbers that went into a short formula: 16 roundings. */
#define SL_FLOAT_ERROR 0x1p-20F

/* A length whose cube is still a normal float. Added to an error, it covers underflow. */
#define SL_FLOAT_TINY_LENGTH 0x1p-38F

/* A product below this may have lost bits to underflow, which begins at 2^-126. */
#define SL_FLOAT_SMALLEST_TRUSTED 0x1p-100F

/* The product of two lengths up to this is a finite float. */
#define SL_FLOAT_MAX_LENGTH 1e18

/* A radius that stands for infinity: sums with it stay finite, and its square overflows. */
#define SL_FLOAT_MAX_RADIUS 1e37

#endif
