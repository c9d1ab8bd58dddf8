/* The part of a disc that two half planes through its centre mark out: a field of view. */
#ifndef SL_GEOMETRY_SECTOR_H
#define SL_GEOMETRY_SECTOR_H

#include "base/simd_f64x2.h"
#include "geometry/vector.h"

typedef struct sl_sector {
    sl_vec center;
    double radius;     /* may be INFINITY */
    sl_vec normals[2]; /* pointing inwards; zero for no limit */
    bool is_reflex;    /* the sector is the union of the half planes, not their intersection */
} sl_sector;

/* A sector made ready to be cut into many strips, without a branch or a division for each. Each
 * pair of numbers is for how far a slice reaches from the centre: to the left, and to the right. */
typedef struct sl_sector_slicer {
    sl_vec center;
    double radius;
    sl_f64x2 slopes[2]; /* each side's reach for a unit of y */
    sl_f64x2 frees[2];  /* 0 in the direction that the side limits, otherwise infinite */
} sl_sector_slicer;

/* A side whose normal has a smaller x than this limits no slice: its slope could overflow. */
#define SL_LEVEL_SIDE 0x1p-100

static inline sl_sector_slicer sl_slicer_of(const sl_sector *sector)
{
    sl_sector_slicer slicer = {.center = sector->center, .radius = sector->radius};
    for (int i = 0; i < 2; i++) {
        sl_vec normal = sector->normals[i];
        if (sector->is_reflex || fabs(normal.x) < SL_LEVEL_SIDE) {
            slicer.frees[i] = (sl_f64x2){INFINITY, INFINITY};
        } else {
            sl_i64x2 is_free = (sl_f64x2){-normal.x, normal.x} > 0;
            slicer.slopes[i] = (sl_f64x2){normal.y, -normal.y} / normal.x;
            slicer.frees[i] = (sl_f64x2)(is_free & (sl_i64x2)(sl_f64x2){INFINITY, INFINITY});
        }
    }
    return slicer;
}

/* The least and the most x that the sector may cover between two values of y, give or take
 * rounding. */
static inline sl_f64x2 sl_slice(const sl_sector_slicer *slicer, sl_range y)
{
    y = (sl_range){y.low - slicer->center.y, y.high - slicer->center.y};
    double gap = sl_max(y.low, -y.high);
    double nearest = (gap + fabs(gap)) / 2; /* 0 if the strip holds the centre */
    double half = sqrt(fabs((slicer->radius - nearest) * (slicer->radius + nearest)));
    sl_f64x2 reach = {half, half};
    for (int i = 0; i < 2; i++) {
        sl_f64x2 by_side = sl_f64x2_max(slicer->slopes[i] * y.low, slicer->slopes[i] * y.high);
        reach = sl_f64x2_min(reach, by_side + slicer->frees[i]);
    }
    return slicer->center.x + reach * (sl_f64x2){-1, 1};
}

#endif
