/* The part of a disc that lies between two half planes through its centre: what an eye can see. */
#ifndef SL_GEOMETRY_SECTOR_H
#define SL_GEOMETRY_SECTOR_H

#include "geometry/vector.h"

typedef struct sl_sector {
    sl_vec center;
    double radius;     /* may be INFINITY */
    sl_vec normals[2]; /* pointing inwards; zero for no limit */
} sl_sector;

/* Narrows `x` to what the sector may cover between two values of y, give or take rounding. */
static inline sl_range sl_sector_across(const sl_sector *sector, sl_range x, sl_range y)
{
    y = (sl_range){y.low - sector->center.y, y.high - sector->center.y};
    double nearest = sl_clamp(0, y.low, y.high);
    double half = sqrt(sl_max((sector->radius - nearest) * (sector->radius + nearest), 0));
    sl_range across = {-half, half};
    for (int i = 0; i < 2; i++) {
        sl_vec normal = sector->normals[i];
        double limit = -sl_max(normal.y * y.low, normal.y * y.high) / normal.x;
        across.low = normal.x > 0 ? sl_max(across.low, limit) : across.low;
        across.high = normal.x < 0 ? sl_min(across.high, limit) : across.high;
    }
    return (sl_range){sl_max(x.low, sector->center.x + across.low),
                      sl_min(x.high, sector->center.x + across.high)};
}

#endif
