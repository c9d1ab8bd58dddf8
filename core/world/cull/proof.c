/* Reads how each occluder lies in a bundle, then joins them into chains by union-find. */
#include "world/cull/proof.h"

#include "geometry/contain.h"

/* How one occluder lies in a bundle. Each field but the last is a set of legs. */
typedef struct occluder_reading {
    uint8_t meets, stops;
    uint8_t holds_a, holds_b;
    uint8_t crosses;  /* of the middle path */
    uint8_t stations; /* the eye's and the spot's, if it may meet their boxes */
} occluder_reading;

/* A node of the union-find. `is_odd` tells whether the chain from here to the parent crosses the
 * middle path an odd number of times. */
typedef struct chain_link {
    uint32_t parent;
    bool is_odd;
} chain_link;

typedef struct prover {
    const sl_occluders *occluders;
    const sl_bundle *bundle;
    occluder_reading *readings;
    chain_link *links; /* one for each occluder's `a`, then one for all that is outside */
} prover;

/* The part of the paths between two stations, which a chain may stop by itself. */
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

static uint8_t station_if_met(const sl_bundle *bundle, unsigned station,
                              const sl_occluder *occluder)
{
    sl_hull box = {.bounds = bundle->stations[station]};
    return (uint8_t)(sl_hull_may_meet(&box, occluder->a, occluder->b, occluder->slack) << station);
}

static occluder_reading read_occluder(const sl_corridor *corridor, const sl_bundle *bundle,
                                      const sl_occluder *occluder)
{
    occluder_reading reading = {.stops = (uint8_t)occluder->stops};
    for (unsigned leg = 0; leg < SL_LEGS; leg++) {
        const sl_hull *hull = &bundle->legs[leg];
        uint8_t bit = (uint8_t)(1U << leg);
        if (occluder->legs & bit &&
            sl_hull_may_meet(hull, occluder->a, occluder->b, occluder->slack)) {
            reading.meets |= bit;
            reading.holds_a |= sl_hull_may_hold(hull, occluder->a, occluder->slack) ? bit : 0;
            reading.holds_b |= sl_hull_may_hold(hull, occluder->b, occluder->slack) ? bit : 0;
            reading.crosses |=
                sl_shifted_path_crosses(bundle->path[leg], bundle->path[leg + 1], &occluder->edge)
                    ? bit
                    : 0;
        }
    }
    reading.holds_a &= (uint8_t)occluder->legs_at_a;
    reading.holds_b &= (uint8_t)occluder->legs_at_b;
    if (reading.meets & SL_VIEWER_LEG) {
        reading.stations |= station_if_met(bundle, SL_AT_EYE, occluder);
    }
    if (reading.meets & SL_TARGET_LEGS) {
        reading.stations |= station_if_met(bundle, SL_AT_SPOT, occluder);
    }
    if (occluder->edge.one_way &&
        !box_is_on_side(corridor, bundle->stations[SL_AT_EYE], &occluder->edge, 1) &&
        !box_is_on_side(corridor, bundle->stations[SL_AT_SPOT], &occluder->edge, -1)) {
        reading.stops &= (uint8_t)~SL_SIGHT_LEG;
    }
    return reading;
}

static bool stops_middle_path(const sl_bundle *bundle, const sl_occluder *occluder,
                              occluder_reading reading)
{
    bool is_seen_through = occluder->edge.one_way &&
                           sl_side(occluder->edge.a, occluder->edge.b, bundle->path[SL_AT_EYE]) < 0;
    return reading.crosses & occluder->stops & ~(is_seen_through ? (unsigned)SL_SIGHT_LEG : 0);
}

/* The stations at which a smaller box might let this occluder stop every path. */
static unsigned stations_to_shrink(occluder_reading reading)
{
    unsigned stopped = reading.crosses & reading.stops;
    bool is_passable = reading.meets & ~reading.stops;
    return (stopped & SL_SIGHT_LEG && is_passable ? reading.stations : 0U) |
           (stopped & SL_VIEWER_LEG ? 1U << SL_AT_EYE : 0) |
           (stopped & SL_TARGET_LEGS ? 1U << SL_AT_SPOT : 0);
}

/* A stretch's ends must not cross the occluder as they move. The viewer and the target do not move.
 */
static bool can_stop(occluder_reading reading, stretch part)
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

/* Flips `odd` for each crossing between the occluder's `a` and the joint. Returns false if rounding
 * leaves a crossing in doubt. */
static bool cross_to_joint(const prover *proof, uint32_t index, const sl_joint *joint,
                           unsigned legs, bool *odd)
{
    const sl_edge *edge = &proof->occluders->segments.items[index].edge;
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
    assert(part.first < part.last && part.last < SL_STATIONS);
    uint32_t outside = (uint32_t)proof->occluders->segments.count;
    unsigned legs = legs_of(part);
    for (uint32_t i = 0; i <= outside; i++) {
        proof->links[i] = (chain_link){i, false};
    }
    for (uint32_t i = 0; i < outside; i++) {
        occluder_reading reading = proof->readings[i];
        if (can_stop(reading, part) &&
            ((!(reading.holds_a & legs) && join(proof->links, i, outside, false)) ||
             (!(reading.holds_b & legs) &&
              join(proof->links, i, outside, is_odd(reading.crosses & legs))))) {
            return true;
        }
    }
    return false;
}

static bool has_chain(const prover *proof, stretch part)
{
    unsigned legs = legs_of(part);
    if (tie_loose_ends(proof, part)) {
        return true;
    }
    for (size_t i = 0; i < proof->occluders->joints.count; i++) {
        const sl_joint *joint = &proof->occluders->joints.items[i];
        uint32_t one = joint->segments[0];
        uint32_t other = joint->segments[1];
        bool odd = false;
        if (can_stop(proof->readings[one], part) && can_stop(proof->readings[other], part) &&
            cross_to_joint(proof, one, joint, legs, &odd) &&
            cross_to_joint(proof, other, joint, legs, &odd) &&
            join(proof->links, one, other, odd)) {
            return true;
        }
    }
    return false;
}

/* A convex wall's shadow is convex, so a wall between all the corners hides the whole boxes. */
static bool hides_all(const sl_edge *wall, const sl_vec eyes[4], const sl_vec spots[4])
{
    bool hides = true;
    for (size_t i = 0; hides && i < 16; i++) {
        sl_edge line = {.a = eyes[i % 4], .b = spots[(i + i / 4) % 4]};
        hides = sl_intersect_edges(&line, wall) == SL_OVERLAPPING;
    }
    return hides;
}

static bool is_in_round_shadow(sl_context *context, const sl_corridor *corridor,
                               sl_edges round_walls, const sl_bundle *bundle)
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
        if (hides_all(&round_walls.items[i], eyes, spots)) {
            return true;
        }
    }
    return false;
}

static bool has_chain_anywhere(const prover *proof, unsigned crossed)
{
    static const stretch parts[] = {
        {SL_AT_VIEWER, SL_AT_TARGET}, {SL_AT_EYE, SL_AT_SPOT},    {SL_AT_VIEWER, SL_AT_EYE},
        {SL_AT_SPOT, SL_AT_TARGET},   {SL_AT_VIEWER, SL_AT_SPOT}, {SL_AT_EYE, SL_AT_TARGET},
    };
    for (size_t i = 0; i < sizeof parts / sizeof *parts; i++) {
        if ((crossed & legs_of(parts[i])) && has_chain(proof, parts[i])) {
            return true;
        }
    }
    return false;
}

sl_passage sl_judge_bundle(sl_context *context, const sl_corridor *corridor,
                           const sl_occluders *occluders, const sl_bundle *bundle)
{
    size_t count = occluders->segments.count;
    prover proof = {occluders, bundle, SL_SCRATCH(context, occluder_reading, count),
                    SL_SCRATCH(context, chain_link, count + 1)};
    sl_passage passage = {.verdict = SL_OPEN};
    if (!proof.readings || !proof.links ||
        !sl_spend(context, 32 + 8 * count + 2 * occluders->joints.count)) {
        return passage;
    }
    unsigned crossed = 0;
    bool is_stopped = !bundle->ends_on_target;
    for (size_t i = 0; i < count; i++) {
        proof.readings[i] = read_occluder(corridor, bundle, &occluders->segments.items[i]);
        crossed |= proof.readings[i].crosses;
        passage.stations_to_shrink |= stations_to_shrink(proof.readings[i]);
        passage.legs_near_walls |= proof.readings[i].meets;
        is_stopped |= stops_middle_path(bundle, &occluders->segments.items[i], proof.readings[i]);
    }
    sl_edge sight = {.a = bundle->path[SL_AT_EYE], .b = bundle->path[SL_AT_SPOT]};
    for (size_t i = 0; i < occluders->round_walls.count && !is_stopped; i++) {
        is_stopped = sl_intersect_edges(&sight, &occluders->round_walls.items[i]) == SL_OVERLAPPING;
    }
    if (is_stopped) {
        bool is_proved = has_chain_anywhere(&proof, crossed) ||
                         is_in_round_shadow(context, corridor, occluders->round_walls, bundle);
        passage.verdict = is_proved ? SL_STOPPED : SL_UNSURE;
    }
    return passage;
}
