/* The part of a disc that lies between two half planes through its centre: what an eye can see. */
#ifndef SL_GEOMETRY_SECTOR_H
#define SL_GEOMETRY_SECTOR_H

#include "geometry/vector.h"

typedef struct sl_sector {
    sl_vec center;
    double radius;     /* may be INFINITY */
    sl_vec normals[2]; /* pointing inwards; zero for no limit */
    bool is_reflex;    /* it is what lies in either half plane, not in both */
} sl_sector;

/* A sector made ready to be cut into many strips, without a branch or a division for each. */
typedef struct sl_sector_slicer {
    sl_vec center;
    double radius;
    sl_range x; /* no slice goes beyond this */
    struct {
        double slope;  /* x over y */
        sl_range free; /* 0 for the end of a slice that the side limits, otherwise infinite */
    } sides[2];
} sl_sector_slicer;

static inline sl_sector_slicer sl_slicer_of(const sl_sector *sector, sl_range x)
{
    sl_sector_slicer slicer = {.center = sector->center, .radius = sector->radius, .x = x};
    for (int i = 0; i < 2; i++) {
        sl_vec normal = sector->normals[i];
        bool limits = !sector->is_reflex & (fabs(normal.x) > 0x1p-100);
        slicer.sides[i].slope = limits ? -normal.y / normal.x : 0;
        slicer.sides[i].free.low = limits & (normal.x > 0) ? 0 : -INFINITY;
        slicer.sides[i].free.high = limits & (normal.x < 0) ? 0 : INFINITY;
    }
    return slicer;
}

/* What the sector may cover between two values of y, give or take rounding. */
static inline sl_range sl_slice(const sl_sector_slicer *slicer, sl_range y)
{
    y = (sl_range){y.low - slicer->center.y, y.high - slicer->center.y};
    double gap = sl_max(y.low, -y.high);
    double nearest = (gap + fabs(gap)) / 2; /* 0 if the strip holds the centre */
    double half = sqrt(fabs((slicer->radius - nearest) * (slicer->radius + nearest)));
    sl_range across = {-half, half};
    for (int i = 0; i < 2; i++) {
        double bottom = slicer->sides[i].slope * y.low;
        double top = slicer->sides[i].slope * y.high;
        across.low = sl_max(across.low, sl_min(bottom, top) + slicer->sides[i].free.low);
        across.high = sl_min(across.high, sl_max(bottom, top) + slicer->sides[i].free.high);
    }
    return (sl_range){sl_max(slicer->x.low, slicer->center.x + across.low),
                      sl_min(slicer->x.high, slicer->center.x + across.high)};
}

#endif
