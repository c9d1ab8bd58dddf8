/*
 * A corridor: the space between a viewer and one target, in which culling looks for a way to see.
 * Every such way is a path. The viewer moves its eye by up to the margin, and looks at a spot on
 * the target, which has moved by up to the margin too. The eye stays in a disc around the viewer,
 * and the spot in a disc around the target.
 *
 * In the corridor's frame the viewer is at the origin, and the target lies along +x.
 */
#ifndef SL_WORLD_CULL_CORRIDOR_H
#define SL_WORLD_CULL_CORRIDOR_H

#include "world/cull/junctions.h"
#include "world/cull/wall_graph.h"

/* A share of the coordinates' size: 512 roundings. A point takes fewer than 16 to enter the frame,
 * and the rest covers the short formulas that use it there. */
#define SL_FRAME_ERROR (8 * SL_ROUNDING)

/* What all of one viewer's corridors share. It borrows scratch memory. */
typedef struct sl_viewer {
    sl_context *context;
    const sl_scene *scene;
    sl_vec position;
    double margin;
    bool is_free;      /* the eye lies outside the body, so no wall holds the eye back */
    sl_indices around; /* the polygons that block motion but already contain the viewer */
    sl_junction_cache *junctions;
    const sl_wall_graph *graph; /* or NULL */
} sl_viewer;

/* `junctions` is room for the viewer's cache. */
sl_viewer sl_make_viewer(sl_context *context, const sl_scene *scene, const sl_entity *entity,
                         double margin, sl_junction_cache *junctions);

typedef struct sl_corridor {
    const sl_viewer *viewer;
    const sl_entity *target;
    sl_vec center;        /* of the target's disc */
    sl_vec origin, along; /* the frame */
    double length;
    double slack;  /* more than any rounding in the frame */
    double margin; /* with the slack */
    double reach;  /* of the target's shape from `center`, with the slack */
    bool is_disc;
    /* The rest is costly and seldom needed, so it is set by sl_place_target. */
    sl_edges body;            /* the target's shape where it stands */
    sl_vec anchor;            /* a point of the body */
    sl_bounds extent;         /* of the body in the frame, relative to `center` */
    sl_indices around_target; /* as for the viewer */
} sl_corridor;

/*
 * The entity index has a disc around each target's position. For a shape that lies far from its
 * position, such as a level's zone, that is far too wide a corridor, so this gives a closer one.
 */
sl_disc sl_target_disc(const sl_viewer *viewer, const sl_disc *indexed);

/* The centre of the target's disc, in its shape's own coordinates. */
sl_vec sl_local_center(const sl_corridor *corridor);

/* `disc` is from sl_target_disc. */
void sl_lay_corridor(sl_corridor *corridor, const sl_viewer *viewer, const sl_disc *disc);

/* Sets the corridor's last fields, in scratch memory. A second call does nothing. */
void sl_place_target(sl_corridor *corridor);

static inline sl_vec sl_to_corridor(const sl_corridor *corridor, sl_vec point)
{
    sl_vec offset = sl_sub(point, corridor->origin);
    return (sl_vec){sl_dot(corridor->along, offset), sl_cross(corridor->along, offset)};
}

static inline sl_vec sl_from_corridor(const sl_corridor *corridor, sl_vec point)
{
    return sl_add(corridor->origin, sl_rotate(point, corridor->along));
}

/* Half the length of a disc's chord at this offset from its centre, or 0 if there is none. */
static inline double sl_half_chord(double radius, double offset)
{
    return sqrt(sl_max((radius - offset) * (radius + offset), 0));
}

/* The radii of the eye's disc and the spot's, added together. */
static inline double sl_corridor_width(const sl_corridor *corridor)
{
    return 2 * corridor->margin + corridor->reach;
}

/*
 * Whether the viewer's move, or the target's, cannot cross this edge. An edge that blocks motion
 * still does not hold back one who already overlaps it, or is behind it if it is one-way. These are
 * exact, and the second needs sl_place_target.
 */
bool sl_holds_viewer(const sl_viewer *viewer, const sl_edge *wall);
bool sl_holds_target(const sl_corridor *corridor, const sl_edge *wall);

/* The part of those two tests that does not depend on how close the edge is. `around` lists the
 * polygons that contain the point. */
bool sl_may_hold(const sl_edge *wall, sl_vec point, sl_indices around);

#endif
