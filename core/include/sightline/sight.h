/*
 * Who sees whom. A wall hides a point if it shares any point with the open segment from the eye to
 * it; a target with a size is seen if any point of it is. Lists live in the context.
 */
#ifndef SIGHTLINE_SIGHT_H
#define SIGHTLINE_SIGHT_H

#include <sightline/scene.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The first that applies. */
typedef enum sl_verdict { SL_SEEN, SL_OUT_OF_RANGE, SL_OUT_OF_FOV, SL_BEHIND_WALL } sl_verdict;

typedef struct sl_sighting {
    sl_verdict verdict;
    double distance;           /* to the target's position */
    double angle;              /* from the facing to that position: above -180, up to 180 */
    double exposure;           /* if asked for: the seen share of the target's angular width */
    const sl_wall *blocked_by; /* with SL_BEHIND_WALL: the nearest wall in the way */
} sl_sighting;

sl_status sl_visible(sl_context *context, const sl_scene *scene, const sl_entity *observer,
                     const sl_entity *target, bool want_exposure, sl_sighting *sighting);

/* The scene's entities that the observer sees, never one with the observer's own id. For a blast,
 * ask sl_visible for the exposure of each, in a view of the scene with the channel SL_SHOTS. */
sl_status sl_seen(sl_context *context, const sl_scene *scene, const sl_entity *observer,
                  const sl_filter *filter, sl_entity_list *seen);

/* For each line (x0, y0, x1, y1), writes 1 if no wall hides its end from its start, else 0. */
sl_status sl_visible_lines(sl_context *context, const sl_scene *scene, const double *lines,
                           size_t line_count, uint8_t *visible);

typedef struct sl_region {
    const sl_vec *points; /* a polygon, by increasing angle; empty if nothing is seen */
    size_t point_count;
    double area; /* that of the true arcs */
} sl_region;

/* The region seen by an observer with a finite range. Arcs are drawn to within `tolerance`; 0
 * means a thousandth of the range. */
sl_status sl_view(sl_context *context, const sl_scene *scene, const sl_entity *observer,
                  double tolerance, sl_region *region);

/* The most cells that a grid may have: 2,048 by 2,048. */
#define SL_MAX_FOG_CELLS 4194304

typedef struct sl_fog_query {
    sl_entity_list observers; /* see sl_team_members */
    size_t columns, rows;
    sl_vec origin; /* the corner of the first cell that has the least x and y */
    sl_vec cell;   /* the size of a cell */
    bool any; /* a cell is lit if any point of its closed square is seen, not only its centre */
} sl_fog_query;

/* Cells of size 1, from (0, 0). Set `observers`, `columns` and `rows`. */
sl_fog_query sl_default_fog_query(void);

/* Fog of war. Gives 1 for each cell that some observer sees and 0 for each other, row by row from
 * the least y. The cells live in the context. */
sl_status sl_fog(sl_context *context, const sl_scene *scene, const sl_fog_query *query,
                 const uint8_t **cells);

#ifdef __cplusplus
}
#endif

#endif
