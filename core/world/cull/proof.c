#include "world/cull/proof.h"

#include "geometry/contain.h"

/* How one bar lies in a bundle. Each is a set of legs, but for `stations`. */
typedef struct bar_reading {
    uint8_t meets, stops;
    uint8_t holds_a, holds_b;
    uint8_t crosses;  /* of the middle path */
    uint8_t stations; /* the eye's and the spot's, if it may meet their boxes */
} bar_reading;

/* Sets of joined bars, in which each knows whether the way to its root crosses the path oddly. */
typedef struct chain_link {
    uint32_t parent;
    bool is_odd;
} chain_link;

typedef struct prover {
    const sl_bars *bars;
    const sl_bundle *bundle;
    bar_reading *readings;
    chain_link *links; /* one for each bar, which stands for its `a`; then one for all outside */
} prover;

/* The part of the paths between two stations, which may be barred by itself. */
typedef struct stretch {
    unsigned first, last;
} stretch;

static unsigned legs_of(stretch part)
{
    return (1U << part.last) - (1U << part.first);
}

static bool is_odd(unsigned legs)
{
    return __builtin_parity(legs);
}

static bool box_is_on_side(const sl_corridor *corridor, sl_bounds box, const sl_edge *edge,
                           int side)
{
    sl_vec corners[4];
    sl_corridor_corners(corridor, box, corners);
    bool is_on_side = true;
    for (size_t i = 0; i < 4; i++) {
        is_on_side &= sl_side(edge->a, edge->b, corners[i]) == side;
    }
    return is_on_side;
}

static uint8_t station_if_met(const sl_bundle *bundle, unsigned station, const sl_bar *bar)
{
    sl_hull box = {.bounds = bundle->stations[station]};
    return (uint8_t)(sl_hull_may_meet(&box, bar->a, bar->b, bar->slack) << station);
}

static bar_reading read_bar(const sl_corridor *corridor, const sl_bundle *bundle, const sl_bar *bar)
{
    bar_reading reading = {.stops = (uint8_t)bar->stops};
    for (unsigned leg = 0; leg < SL_LEGS; leg++) {
        const sl_hull *hull = &bundle->legs[leg];
        uint8_t bit = (uint8_t)(1U << leg);
        if (bar->legs & bit && sl_hull_may_meet(hull, bar->a, bar->b, bar->slack)) {
            reading.meets |= bit;
            reading.holds_a |= sl_hull_may_hold(hull, bar->a, bar->slack) ? bit : 0;
            reading.holds_b |= sl_hull_may_hold(hull, bar->b, bar->slack) ? bit : 0;
            reading.crosses |=
                sl_shifted_path_crosses(bundle->path[leg], bundle->path[leg + 1], &bar->edge) ? bit
                                                                                              : 0;
        }
    }
    if (reading.meets & SL_VIEWER_LEG) {
        reading.stations |= station_if_met(bundle, SL_AT_EYE, bar);
    }
    if (reading.meets & SL_TARGET_LEGS) {
        reading.stations |= station_if_met(bundle, SL_AT_SPOT, bar);
    }
    if (bar->edge.one_way &&
        !box_is_on_side(corridor, bundle->stations[SL_AT_EYE], &bar->edge, 1) &&
        !box_is_on_side(corridor, bundle->stations[SL_AT_SPOT], &bar->edge, -1)) {
        reading.stops &= (uint8_t)~SL_SIGHT_LEG;
    }
    return reading;
}

static bool stops_middle_path(const sl_bundle *bundle, const sl_bar *bar, bar_reading reading)
{
    bool is_seen_through =
        bar->edge.one_way && sl_side(bar->edge.a, bar->edge.b, bundle->path[SL_AT_EYE]) < 0;
    return reading.crosses & bar->stops & ~(is_seen_through ? (unsigned)SL_SIGHT_LEG : 0);
}

/* The bar stops the middle path, and might stop all if the box at this end were smaller. */
static unsigned stations_to_shrink(bar_reading reading)
{
    unsigned stopped = reading.crosses & reading.stops;
    bool is_passable = reading.meets & ~reading.stops;
    return (stopped & SL_SIGHT_LEG && is_passable ? reading.stations : 0U) |
           (stopped & SL_VIEWER_LEG ? 1U << SL_AT_EYE : 0) |
           (stopped & SL_TARGET_LEGS ? 1U << SL_AT_SPOT : 0);
}

/* A stretch's ends must not cross the bar as they move. The viewer and the target do not move. */
static bool can_bar(bar_reading reading, stretch part)
{
    unsigned near = reading.meets & legs_of(part);
    return near && !(near & ~reading.stops) &&
           !(reading.stations & (1U << part.first | 1U << part.last));
}

static uint32_t find_root(chain_link *links, uint32_t index, bool *odd)
{
    while (links[index].parent != index) {
        chain_link *link = &links[index];
        link->is_odd ^= links[link->parent].is_odd;
        link->parent = links[link->parent].parent;
        *odd ^= link->is_odd;
        index = link->parent;
    }
    return index;
}

/* Returns whether the join closes a chain with an odd number of crossings. */
static bool join(chain_link *links, uint32_t one, uint32_t other, bool odd)
{
    one = find_root(links, one, &odd);
    other = find_root(links, other, &odd);
    if (one == other) {
        return odd;
    }
    links[one] = (chain_link){other, odd};
    return false;
}

/* Counts into `odd` the crossings between the bar's `a` and the joint. False if that is unsure. */
static bool cross_to_joint(const prover *proof, uint32_t index, const sl_joint *joint,
                           unsigned legs, bool *odd)
{
    const sl_edge *edge = &proof->bars->bars.items[index].edge;
    for (legs &= proof->readings[index].crosses; legs; legs &= legs - 1) {
        const sl_vec *leg = &proof->bundle->path[__builtin_ctz(legs)];
        if (joint->error == 0) {
            *odd ^= sl_shifted_path_crosses(leg[0], leg[1],
                                            &(sl_edge){.a = edge->a, .b = joint->point});
            continue;
        }
        double height = sl_accurate_cross(leg[0], leg[1], leg[0], joint->point);
        if (fabs(height) <= joint->error * sl_distance(leg[0], leg[1])) {
            return false;
        }
        int a_side = sl_side(leg[0], leg[1], edge->a);
        *odd ^= sl_sign(height) != (a_side ? a_side : -sl_side(leg[0], leg[1], edge->b));
    }
    return true;
}

static bool tie_loose_ends(const prover *proof, stretch part)
{
    uint32_t outside = (uint32_t)proof->bars->bars.count;
    unsigned legs = legs_of(part);
    for (uint32_t i = 0; i <= outside; i++) {
        proof->links[i] = (chain_link){i, false};
    }
    for (uint32_t i = 0; i < outside; i++) {
        bar_reading reading = proof->readings[i];
        if (can_bar(reading, part) &&
            ((!(reading.holds_a & legs) && join(proof->links, i, outside, false)) ||
             (!(reading.holds_b & legs) &&
              join(proof->links, i, outside, is_odd(reading.crosses & legs))))) {
            return true;
        }
    }
    return false;
}

static bool is_barred(const prover *proof, stretch part)
{
    unsigned legs = legs_of(part);
    if (tie_loose_ends(proof, part)) {
        return true;
    }
    for (size_t i = 0; i < proof->bars->joints.count; i++) {
        const sl_joint *joint = &proof->bars->joints.items[i];
        uint32_t one = joint->bars[0];
        uint32_t other = joint->bars[1];
        bool odd = false;
        if (can_bar(proof->readings[one], part) && can_bar(proof->readings[other], part) &&
            cross_to_joint(proof, one, joint, legs, &odd) &&
            cross_to_joint(proof, other, joint, legs, &odd) &&
            join(proof->links, one, other, odd)) {
            return true;
        }
    }
    return false;
}

/* A convex wall's shadow is convex, so if it parts the boxes' corners it parts the whole boxes. */
static bool shades(const sl_edge *wall, const sl_vec eyes[4], const sl_vec spots[4])
{
    bool hides = true;
    for (size_t i = 0; hides && i < 16; i++) {
        sl_edge line = {.a = eyes[i % 4], .b = spots[(i + i / 4) % 4]};
        hides = sl_intersect_edges(&line, wall) == SL_OVERLAPPING;
    }
    return hides;
}

static bool is_shaded(sl_context *context, const sl_corridor *corridor, sl_edges round_walls,
                      const sl_bundle *bundle)
{
    /* An eye within a wall still sees a target at its very position. */
    if (round_walls.count == 0 ||
        sl_bounds_intersect(bundle->stations[SL_AT_EYE], bundle->stations[SL_AT_SPOT])) {
        return false;
    }
    sl_vec eyes[4];
    sl_vec spots[4];
    sl_corridor_corners(corridor, bundle->stations[SL_AT_EYE], eyes);
    sl_corridor_corners(corridor, bundle->stations[SL_AT_SPOT], spots);
    for (size_t i = 0; i < round_walls.count && sl_spend(context, 16); i++) {
        if (shades(&round_walls.items[i], eyes, spots)) {
            return true;
        }
    }
    return false;
}

static bool is_barred_anywhere(const prover *proof, unsigned crossed)
{
    static const stretch parts[] = {
        {SL_AT_VIEWER, SL_AT_TARGET}, {SL_AT_EYE, SL_AT_SPOT},    {SL_AT_VIEWER, SL_AT_EYE},
        {SL_AT_SPOT, SL_AT_TARGET},   {SL_AT_VIEWER, SL_AT_SPOT}, {SL_AT_EYE, SL_AT_TARGET},
    };
    for (size_t i = 0; i < sizeof parts / sizeof *parts; i++) {
        if ((crossed & legs_of(parts[i])) && is_barred(proof, parts[i])) {
            return true;
        }
    }
    return false;
}

sl_passage sl_judge_bundle(sl_context *context, const sl_corridor *corridor, const sl_bars *bars,
                           const sl_bundle *bundle)
{
    size_t count = bars->bars.count;
    prover proof = {bars, bundle, SL_SCRATCH(context, bar_reading, count),
                    SL_SCRATCH(context, chain_link, count + 1)};
    sl_passage passage = {.verdict = SL_OPEN};
    if (!proof.readings || !proof.links ||
        !sl_spend(context, 32 + 8 * count + 2 * bars->joints.count)) {
        return passage;
    }
    unsigned crossed = 0;
    bool is_stopped = !bundle->ends_on_target;
    for (size_t i = 0; i < count; i++) {
        proof.readings[i] = read_bar(corridor, bundle, &bars->bars.items[i]);
        crossed |= proof.readings[i].crosses;
        passage.stations_to_shrink |= stations_to_shrink(proof.readings[i]);
        passage.legs_near_bars |= proof.readings[i].meets;
        is_stopped |= stops_middle_path(bundle, &bars->bars.items[i], proof.readings[i]);
    }
    sl_edge sight = {.a = bundle->path[SL_AT_EYE], .b = bundle->path[SL_AT_SPOT]};
    for (size_t i = 0; i < bars->round_walls.count && !is_stopped; i++) {
        is_stopped = sl_intersect_edges(&sight, &bars->round_walls.items[i]) == SL_OVERLAPPING;
    }
    if (is_stopped) {
        bool is_proved = is_barred_anywhere(&proof, crossed) ||
                         is_shaded(context, corridor, bars->round_walls, bundle);
        passage.verdict = is_proved ? SL_BARRED : SL_UNSURE;
    }
    return passage;
}
