/* Makes one revision at a time, and keeps the last few. */
#include "navigation/revision.h"

enum {
    /* Walls that are missing for only a few searches cost nothing more. */
    SEARCHES_BEFORE_REVISING = 8,
    /* A world that keeps losing walls never finishes revising, so a search adds little to its work.
     */
    SEARCH_WORK_PER_REVISING_WORK = 2,
    MAX_REVISIONS = 4,
};

static bool omits_only(const void *object, const void *key)
{
    sl_indices omitted = ((const sl_roadmap *)object)->omitted;
    const sl_indices *missing = key;
    size_t found = 0;
    for (size_t i = 0; i < missing->count && found < omitted.count; i++) {
        found += missing->items[i] == omitted.items[found];
    }
    return found == omitted.count;
}

static bool omits_exactly(const void *object, const void *key)
{
    return ((const sl_roadmap *)object)->omitted.count == ((const sl_indices *)key)->count &&
           omits_only(object, key);
}

static bool is_anything(const void *object, const void *key)
{
    (void)object;
    (void)key;
    return true;
}

sl_roadmap *sl_find_revision(sl_roadmap *roadmap, sl_indices missing)
{
    sl_roadmap *revision = sl_cache_find(&roadmap->revisions, omits_exactly, &missing);
    return revision ? revision : sl_cache_find(&roadmap->revisions, omits_only, &missing);
}

void sl_advance_revision(sl_context *context, sl_roadmap *roadmap, const sl_scene *scene,
                         const sl_wall_group *group, sl_indices missing, uint64_t search_work)
{
    sl_roadmap *draft = sl_cache_find(&roadmap->draft_revision, is_anything, NULL);
    if (!draft) {
        if (++roadmap->slow_searches % SEARCHES_BEFORE_REVISING == 0) {
            draft = sl_create_revision(context, roadmap, scene, group, missing);
        }
        if (draft) {
            sl_cache_add(&roadmap->draft_revision, draft, is_anything, NULL);
        }
    } else if (sl_advance_roadmap_by(context, draft, search_work / SEARCH_WORK_PER_REVISING_WORK)) {
        sl_cache_trim(&roadmap->revisions, MAX_REVISIONS - 1);
        sl_cache_add(&roadmap->revisions, draft, omits_exactly, &draft->omitted);
        sl_cache_clear(&roadmap->draft_revision);
    }
    sl_shared_release(draft);
}
