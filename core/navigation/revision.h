/*
 * A revision is a roadmap without some fixed walls that a scene lacks. Searches near such walls are
 * slow, so they share out the making of one, and its roadmap keeps it for every scene that fits.
 */
#ifndef SL_NAVIGATION_REVISION_H
#define SL_NAVIGATION_REVISION_H

#include "navigation/roadmap.h"

/*
 * A new reference to a finished revision that omits all of these walls, or else only some of them.
 * NULL if there is none. The slots are in order.
 */
sl_roadmap *sl_find_revision(sl_roadmap *roadmap, sl_indices missing);

/* Works on a revision, after a search that the missing walls slowed. This never fails the call. */
void sl_advance_revision(sl_context *context, sl_roadmap *roadmap, const sl_scene *scene,
                         const sl_wall_group *group, sl_indices missing, uint64_t search_work);

#endif
