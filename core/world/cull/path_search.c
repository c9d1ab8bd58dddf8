/*
 * Halves the paths again and again, until every bundle is proved stopped, or one has an open path,
 * or the search has used its share of work.
 */
#include "world/cull/path_search.h"

#include "world/cull/proof.h"

enum {
    SHARE_OF_A_PAIR = 32768, /* in tests of one occluder against one bundle */
    TESTS_PER_BUNDLE = 16,   /* what a bundle costs besides its occluders */
    FINEST = 2048,           /* no box is cut finer than the corridor's width over this */
    DEEPEST = 64,
};

typedef struct box_pair {
    sl_bounds boxes[2]; /* of the eye and of the spot */
} box_pair;

/*
 * Halves the side of the eye's or the spot's box that matters most. With no wall near a box, moving
 * along the corridor there shifts the line of sight only a little, so that side counts for less.
 * Returns false if the bundle is too fine to be worth halving.
 */
static bool halve(const sl_corridor *corridor, const sl_bundle *bundle, const sl_passage *passage,
                  box_pair halves[2])
{
    enum { PREFERENCE = 16 };
    static const unsigned own_legs[] = {SL_VIEWER_LEG, SL_TARGET_LEGS};
    double tilt = sl_min(2 * sl_corridor_width(corridor) / (corridor->length + corridor->slack), 1);
    box_pair pair = {{bundle->stations[SL_AT_EYE], bundle->stations[SL_AT_SPOT]}};
    double sizes[4];
    double merits[4];
    size_t best = 0;
    for (size_t i = 0; i < 4; i++) {
        sl_vec size = sl_sub(pair.boxes[i / 2].max, pair.boxes[i / 2].min);
        sizes[i] =
            i % 2 ? size.y : size.x * (passage->legs_near_walls & own_legs[i / 2] ? 0.75 : tilt);
        merits[i] =
            sizes[i] * (passage->stations_to_shrink >> (SL_AT_EYE + i / 2) & 1 ? PREFERENCE : 1);
        best = merits[i] > merits[best] ? i : best;
    }
    halves[0] = halves[1] = pair;
    sl_vec middle = sl_bounds_center(pair.boxes[best / 2]);
    if (best % 2) {
        halves[0].boxes[best / 2].max.y = halves[1].boxes[best / 2].min.y = middle.y;
    } else {
        halves[0].boxes[best / 2].max.x = halves[1].boxes[best / 2].min.x = middle.x;
    }
    return sizes[best] > sl_corridor_width(corridor) / FINEST + 8 * corridor->slack;
}

bool sl_all_paths_are_stopped(const sl_corridor *corridor)
{
    static const sl_bounds anywhere = {{-INFINITY, -INFINITY}, {INFINITY, INFINITY}};
    sl_context *context = corridor->viewer->context;
    assert(corridor->body.count > 0);
    sl_bundle bundle;
    if (!sl_bundle_between(context, corridor, anywhere, anywhere, &bundle)) {
        return false;
    }
    sl_swept_box swept =
        sl_swept_box_along(corridor->origin, corridor->center, corridor->margin + corridor->reach);
    sl_edges walls = sl_walls_near(context, corridor->viewer->scene, SL_SIGHT | SL_MOTION, &swept);
    sl_occluders occluders = sl_find_occluders_in(context, corridor, &bundle, walls);
    size_t share = SHARE_OF_A_PAIR / (TESTS_PER_BUNDLE + occluders.segments.count) + 1;
    box_pair pending[DEEPEST] = {{{bundle.stations[SL_AT_EYE], bundle.stations[SL_AT_SPOT]}}};
    size_t count = 1;
    sl_arena_mark mark = sl_arena_save(&context->scratch);
    for (; count > 0 && count < DEEPEST && share > 0; share--) {
        const sl_bounds *boxes = pending[--count].boxes;
        if (!sl_bundle_between(context, corridor, boxes[0], boxes[1], &bundle)) {
            continue;
        }
        sl_passage passage = sl_judge_bundle(context, corridor, &occluders, &bundle);
        sl_arena_rewind(&context->scratch, mark);
        if (passage.verdict == SL_STOPPED) {
            continue;
        }
        if (passage.verdict == SL_OPEN || !halve(corridor, &bundle, &passage, &pending[count])) {
            return false;
        }
        count += 2;
    }
    return count == 0;
}
