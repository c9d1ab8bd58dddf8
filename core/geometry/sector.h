/* The part of a disc that two half planes through its centre mark out: what an eye can see. */
#ifndef SL_GEOMETRY_SECTOR_H
#define SL_GEOMETRY_SECTOR_H

#include "geometry/axes.h"

typedef struct sl_sector {
    sl_vec center;
    double radius;     /* may be INFINITY */
    sl_vec normals[2]; /* pointing inwards; zero for no limit */
    bool is_reflex;    /* it is what lies in either half plane, not in both */
} sl_sector;

/* A sector made ready to be cut into many strips, without a branch or a division for each. Each
 * pair of numbers is for how far a slice reaches from the centre: to the left, and to the right. */
typedef struct sl_sector_slicer {
    sl_vec center;
    double radius;
    sl_axes slopes[2]; /* each side's reach for a unit of y */
    sl_axes frees[2];  /* 0 in the direction that the side limits, otherwise infinite */
} sl_sector_slicer;

static inline sl_sector_slicer sl_slicer_of(const sl_sector *sector)
{
    sl_sector_slicer slicer = {.center = sector->center, .radius = sector->radius};
    for (int i = 0; i < 2; i++) {
        sl_vec normal = sector->normals[i];
        if (sector->is_reflex || fabs(normal.x) < 0x1p-100) {
            slicer.frees[i] = (sl_axes){INFINITY, INFINITY};
        } else {
            sl_axis_bits is_free = (sl_axes){-normal.x, normal.x} > 0;
            slicer.slopes[i] = (sl_axes){normal.y, -normal.y} / normal.x;
            slicer.frees[i] = (sl_axes)(is_free & (sl_axis_bits)(sl_axes){INFINITY, INFINITY});
        }
    }
    return slicer;
}

/* The least and the most x that the sector may cover between two values of y, give or take
 * rounding. */
static inline sl_axes sl_slice(const sl_sector_slicer *slicer, sl_range y)
{
    y = (sl_range){y.low - slicer->center.y, y.high - slicer->center.y};
    double gap = sl_max(y.low, -y.high);
    double nearest = (gap + fabs(gap)) / 2; /* 0 if the strip holds the centre */
    double half = sqrt(fabs((slicer->radius - nearest) * (slicer->radius + nearest)));
    sl_axes reach = {half, half};
    for (int i = 0; i < 2; i++) {
        sl_axes by_side = sl_axes_max(slicer->slopes[i] * y.low, slicer->slopes[i] * y.high);
        reach = sl_axes_min(reach, by_side + slicer->frees[i]);
    }
    return slicer->center.x + reach * (sl_axes){-1, 1};
}

#endif
