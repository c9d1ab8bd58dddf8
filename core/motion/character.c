/*
 * A move has three phases. The body slides along `by`; once it meets a floor, the rest of its fall
 * waits, so that gravity cannot drag it down a slope. Then it falls. Then it snaps to the floor.
 *
 * A round body meets the corner of a ledge with a steep normal, and would roll off. So a corner
 * that is no higher above its feet than it can step or snap counts as a floor.
 */
#include "motion/character.h"

#include "motion/one_way.h"
#include "motion/safe_position.h"

#define DEFAULT_MAX_SLOPE 45.0

/* In a cosine. A slope of exactly `max_slope` is still a floor after its ends are rounded to
 * floats. */
#define SLOPE_SLACK 0x1p-16

/* To tell a ledge from a slope, a ray of this share of the body's extent is cast over the corner.
 */
#define LEDGE_PROBE (1.0 / 64)

/* A body that has landed is nudged clear by a few tolerances. Within this many it is on the floor.
 */
enum { TOUCH_TOLERANCES = 64 };

/* A step tries at most this many strides, each half as long as the last. */
enum { STRIDE_TRIES = 4 };

typedef struct character {
    sl_mover *mover;
    sl_vec up, side;  /* unit */
    sl_vec max_slope; /* its cosine and sine */
    double step, snap;
    double slop;  /* gaps and differences of height within this are rounding */
    double reach; /* of the body from its position */
    double probe; /* how far down it looks for the floor: too far for any sweep to call a graze */
} character;

/* What is left of a move, along `side` and `up`. */
typedef struct intent {
    double across, rise;
    double fall; /* what has been put off until after the slide */
} intent;

static double height_of(const character *walker, sl_vec point)
{
    return sl_dot(point, walker->up);
}

/* The height of the body's lowest point. */
static double feet_height(const character *walker)
{
    const sl_mover *mover = walker->mover;
    sl_edges body = sl_body_edges(mover->context, mover->body, mover->position);
    return height_of(walker, mover->position) + sl_height_above(body, mover->position, walker->up);
}

static bool is_floor(const character *walker, sl_vec normal)
{
    return sl_dot(normal, walker->up) >= sl_max(walker->max_slope.x - SLOPE_SLACK, SL_NEAR_TIE);
}

/* Whether the impact is with the end of a straight edge, and not with its face. */
static bool is_at_corner(const sl_impact *impact)
{
    const sl_edge *edge = &impact->edge;
    sl_vec along = sl_unit(sl_sub(edge->b, edge->a));
    return edge->radius == 0 && !impact->inside && !edge->one_way &&
           (sl_vec_equal(edge->a, edge->b) ||
            fabs(sl_dot(along, impact->contact.normal)) > SL_NEAR_TIE);
}

/* Whether the impact is with a corner, at most `reach` above the feet, with no steep face beyond.
 */
static bool is_ledge(const character *walker, const sl_impact *impact, double reach)
{
    const sl_mover *mover = walker->mover;
    const sl_contact *contact = &impact->contact;
    if (reach == 0 || sl_dot(contact->normal, walker->up) < SL_NEAR_TIE || !is_at_corner(impact) ||
        height_of(walker, contact->point) > feet_height(walker) + reach + walker->slop) {
        return false;
    }
    double length = sl_body_extent(mover->body) * LEDGE_PROBE;
    double inward = sl_dot(contact->normal, walker->side) < 0 ? 1 : -1;
    sl_leg ray = {.from = sl_advance(contact->point, walker->up, length * LEDGE_PROBE),
                  .may_start_inside = true};
    ray.to = sl_advance(sl_advance(ray.from, walker->up, length * walker->max_slope.y),
                        walker->side, length * walker->max_slope.x * inward);
    sl_impact beyond;
    return !sl_trace(mover->context, mover->obstacles, &(sl_body){0}, &ray, &beyond);
}

static bool supports(const character *walker, const sl_impact *impact)
{
    return is_floor(walker, impact->contact.normal) ||
           is_ledge(walker, impact, sl_max(walker->step, walker->snap));
}

/* A caller who rounds positions to floats uses a skin, which is then the scale of the gap. */
static bool is_touching(const character *walker, const sl_impact *impact, double drop)
{
    const sl_mover *mover = walker->mover;
    double size =
        sl_max(sl_magnitude(mover->position) + walker->reach, sl_edge_magnitude(&impact->edge));
    return drop * sl_dot(impact->contact.normal, walker->up) <=
           TOUCH_TOLERANCES * sl_tolerance(size) + mover->body->skin / 8;
}

/* Finds the most level floor that the body touches. */
static bool find_ground(const character *walker, sl_contact *ground)
{
    const sl_mover *mover = walker->mover;
    sl_arena_mark mark = sl_arena_save(&mover->context->scratch);
    double reach = walker->probe;
    sl_leg probe = {.from = mover->position, .to = sl_advance(mover->position, walker->up, -reach)};
    sl_impacts impacts = sl_trace_edges(mover->context, mover->obstacles, mover->body, &probe);
    double best = -INFINITY;
    for (size_t i = 0; i < impacts.count; i++) {
        const sl_impact *impact = &impacts.items[i];
        double levelness = sl_dot(impact->contact.normal, walker->up);
        if (levelness > best + SL_NEAR_TIE &&
            is_touching(walker, impact, reach * impact->fraction) && supports(walker, impact)) {
            best = levelness;
            *ground = impact->contact;
            ground->normal = is_floor(walker, ground->normal) ? ground->normal : walker->up;
        }
    }
    sl_arena_rewind(&mover->context->scratch, mark);
    return best > -INFINITY;
}

/* Goes back to an earlier state of the move. */
static bool undo(const character *walker, const sl_mover *earlier)
{
    *walker->mover = *earlier;
    return false;
}

/* The height of the floor at the foot of a ledge. A round body touches a ramp short of there. */
static double foot_of_ledge(const character *walker, const sl_contact *ground, sl_vec ledge)
{
    double run = sl_dot(sl_sub(ledge, ground->point), walker->side);
    double rise = -run * sl_dot(ground->normal, walker->side) / sl_dot(ground->normal, walker->up);
    return sl_max(feet_height(walker), height_of(walker, ground->point) + sl_max(rise, 0));
}

typedef enum step_outcome { STEPPED, BLOCKED, TOO_HIGH } step_outcome;

/* Goes up, across by at most `stride`, and down again. The caller undoes a step that fails. */
static step_outcome take_step(const character *walker, double highest, double *stride)
{
    sl_mover *mover = walker->mover;
    const sl_mover before = *mover;
    sl_impact impact;
    sl_move_leg(mover, sl_scale(walker->up, walker->step + walker->slop), &impact);
    double raised = height_of(walker, sl_sub(mover->position, before.position));
    if (sl_move_leg(mover, sl_scale(walker->side, *stride), &impact)) {
        *stride *= impact.fraction;
    }
    if (fabs(*stride) <= walker->slop) {
        return BLOCKED;
    }
    /* What the raised body met does not count as met: it may never touch it on the way down. */
    mover->contacts.count = before.contacts.count;
    if (!sl_move_leg(mover, sl_scale(walker->up, -raised), &impact)) {
        return STEPPED;
    }
    if (height_of(walker, impact.contact.point) > highest) {
        return TOO_HIGH;
    }
    return supports(walker, &impact) ? STEPPED : BLOCKED;
}

/*
 * Tries to get over what blocks a body on a floor at `ledge`. A long stride can land too high on a
 * ramp that starts there, so shorter ones are then tried.
 */
static bool step_up(const character *walker, sl_vec ledge, intent *left)
{
    sl_mover *mover = walker->mover;
    sl_contact ground = {0};
    if (!find_ground(walker, &ground)) {
        return false;
    }
    const sl_mover before = *mover;
    double highest = foot_of_ledge(walker, &ground, ledge) + walker->step + 2 * walker->slop;
    double stride =
        sl_min(fabs(left->across), sl_max(sl_body_extent(mover->body) / 2, walker->step / 4));
    stride = copysign(stride, left->across);

    step_outcome outcome = TOO_HIGH;
    for (int tries = 0; tries < STRIDE_TRIES && outcome == TOO_HIGH; tries++) {
        outcome = take_step(walker, highest, &stride);
        if (outcome == STEPPED) {
            left->across -= stride;
            return true;
        }
        undo(walker, &before);
        stride /= 2;
    }
    return false;
}

static sl_vec vector_of(const character *walker, const intent *left)
{
    return sl_advance(sl_scale(walker->side, left->across), walker->up, left->rise);
}

/* The part of a move that does not go into a surface. */
static sl_vec clip(sl_vec move, sl_vec normal)
{
    sl_vec along = sl_left(normal);
    return sl_dot(move, normal) >= 0 ? move : sl_scale(along, sl_dot(move, along));
}

/* The next leg along a surface that is no floor. Only the move's own rise takes the body up it. */
static sl_vec along_steep_face(const character *walker, intent *left, sl_vec normal)
{
    sl_vec leg = clip(vector_of(walker, left), normal);
    double rise = height_of(walker, leg);
    if (rise <= sl_max(left->rise, 0)) {
        return leg;
    }
    if (left->rise > 0) {
        return sl_scale(leg, left->rise / rise);
    }
    left->across = 0;
    return clip(vector_of(walker, left), normal);
}

static void put_off_fall(intent *left)
{
    left->fall += sl_max(-left->rise, 0);
    left->rise = sl_max(left->rise, 0);
}

static bool wants_to_step(const character *walker, const intent *left, const sl_impact *impact)
{
    sl_vec normal = impact->contact.normal;
    double against = -sl_sign(left->across) * sl_dot(normal, walker->side);
    return walker->step > 0 && left->rise <= 0 && against > SL_NEAR_TIE &&
           (!is_floor(walker, normal) || is_at_corner(impact));
}

/* Slides the body until nothing is left of the move but its `fall`. */
static void slide(const character *walker, intent *left)
{
    sl_mover *mover = walker->mover;
    sl_vec leg = vector_of(walker, left);
    double least = sl_magnitude(leg) * SL_DIRECTION_ERROR;
    for (size_t legs = 0;
         legs < SL_MAX_LEGS && sl_magnitude(leg) > least && sl_spend(mover->context, 16); legs++) {
        size_t contact_count = mover->contacts.count;
        sl_impact impact;
        if (!sl_move_leg(mover, leg, &impact)) {
            return;
        }
        left->across *= 1 - impact.fraction;
        left->rise *= 1 - impact.fraction;
        if (wants_to_step(walker, left, &impact)) {
            const sl_mover blocked = *mover;
            if (step_up(walker, impact.contact.point, left)) {
                sl_forget_contacts(mover, contact_count, blocked.contacts.count);
                put_off_fall(left);
                leg = vector_of(walker, left);
                continue;
            }
        }
        sl_vec normal = impact.contact.normal;
        if (is_floor(walker, normal)) {
            put_off_fall(left);
            leg = clip(vector_of(walker, left), normal);
        } else {
            if (left->rise < 0 && supports(walker, &impact)) {
                put_off_fall(left);
            }
            leg = along_steep_face(walker, left, normal);
        }
        if (!sl_may_turn(mover, normal, leg)) {
            return;
        }
    }
}

/*
 * Ends the move with the fall that was put off. Taken apart from the walk, it could carry the body
 * further than the whole move's `length` from its start, and is then cut short.
 */
static void fall(const character *walker, double depth, sl_vec start, double length)
{
    sl_mover *mover = walker->mover;
    mover->first_blocking = mover->blocking.count;
    const sl_mover before = *mover;
    slide(walker, &(intent){.rise = -depth});
    if (sl_distance(start, mover->position) <= length + walker->slop / SL_SLOP_TOLERANCES) {
        return;
    }
    undo(walker, &before);
    sl_vec gone = sl_sub(mover->position, start);
    double across = sl_dot(gone, walker->side);
    double room = sqrt(sl_max(length * length - across * across, 0)) + height_of(walker, gone);
    sl_impact impact;
    sl_move_leg(mover, sl_scale(walker->up, -sl_clamp(room, 0, depth)), &impact);
}

/* A body with a skin counts as grounded a little above its floor. This lowers it the rest of the
 * way. */
static void close_gap(const character *walker, double most)
{
    sl_impact impact;
    double depth = sl_min(most, walker->mover->body->skin);
    const sl_mover before = *walker->mover;
    if (depth > 0 && !sl_move_leg(walker->mover, sl_scale(walker->up, -depth), &impact)) {
        undo(walker, &before);
    }
}

/* A floor that is under the body by no more than rounding stops one sweep and not the next. */
static void slip_off_corner(const character *walker, const sl_impact *impact)
{
    sl_mover *mover = walker->mover;
    sl_vec away = sl_sub(sl_body_center(mover->body, mover->position), impact->contact.point);
    sl_impact ignored;
    sl_move_leg(mover,
                sl_scale(walker->side, copysign(walker->slop / 16, sl_dot(away, walker->side))),
                &ignored);
}

/* Lowers the body by at most `depth` onto a floor, down any steep face on the way, or not at all.
 */
static bool snap_down(const character *walker, double depth, sl_contact *ground)
{
    sl_mover *mover = walker->mover;
    const sl_mover before = *mover;
    double lowest = height_of(walker, mover->position) - depth;
    sl_vec leg = sl_scale(walker->up, -depth);
    sl_impact impact;
    for (int legs = 0; legs < 4 && depth > 0 && sl_move_leg(mover, leg, &impact); legs++) {
        if (find_ground(walker, ground)) {
            return true;
        }
        depth = height_of(walker, mover->position) - lowest;
        if (is_floor(walker, impact.contact.normal)) {
            slip_off_corner(walker, &impact);
            leg = sl_scale(walker->up, -depth);
            continue;
        }
        sl_vec downhill = clip(sl_negate(walker->up), impact.contact.normal);
        double descent = -height_of(walker, downhill);
        if (descent < SL_NEAR_TIE) {
            break;
        }
        leg = sl_scale(downhill, sl_min(depth / descent, 2 * depth));
    }
    return undo(walker, &before);
}

bool sl_move_character(sl_mover *mover, const sl_move_options *options, sl_vec by,
                       sl_contact *ground)
{
    sl_vec up = sl_unit(options->up);
    double clearance =
        TOUCH_TOLERANCES * sl_point_clearance(mover->obstacles->scene, mover->position);
    const character walker = {
        .mover = mover,
        .up = up,
        .side = sl_left(up),
        .max_slope = sl_direction(options->has_max_slope ? options->max_slope : DEFAULT_MAX_SLOPE),
        .step = options->step,
        .snap = options->snap,
        .slop = sl_max(sl_body_slop(mover->body, mover->position), clearance),
        .reach = sl_shape_reach(&mover->body->shape),
        .probe = sl_body_extent(mover->body) * SL_GROUND_PROBE + clearance,
    };
    intent left = {.across = sl_dot(by, walker.side), .rise = sl_dot(by, up)};
    if (fabs(left.rise) <= fabs(left.across) * SL_DIRECTION_ERROR) {
        left.rise = 0; /* a slanted `up` must not turn a walk into a jump */
    }
    bool may_snap = walker.snap > 0 && left.rise <= 0 && find_ground(&walker, ground);
    sl_vec start = mover->position;

    slide(&walker, &left);
    bool is_grounded = find_ground(&walker, ground);
    if (is_grounded) {
        close_gap(&walker, may_snap ? walker.snap : left.fall);
    } else if (left.fall > 0) {
        fall(&walker, left.fall, start, sl_length(by));
        is_grounded = find_ground(&walker, ground);
    }
    /* The depth counts from the start, so neither a fall nor a crest changes what is in reach. */
    double depth = walker.snap + height_of(&walker, sl_sub(mover->position, start)) + walker.slop;
    return is_grounded || (may_snap && snap_down(&walker, depth, ground));
}
