/* Collide and slide: each impact projects what is left of the move onto the surface. */
#include "motion/slide.h"

#include "motion/safe_position.h"

/* A leg that goes into a face by no more than this many tolerances runs along it. */
enum { GRAZE = 4 };

static void note_contact(sl_mover *mover, const sl_contact *contact)
{
    for (size_t i = 0; i < mover->contacts.count; i++) {
        const sl_contact *known = &mover->contacts.items[i];
        if (known->wall == contact->wall && known->entity == contact->entity &&
            sl_dot(known->normal, contact->normal) > 1 - SL_DIRECTION_ERROR) {
            return;
        }
    }
    SL_PUSH(mover->context, &mover->contacts, *contact);
}

/*
 * A polygon that is in line with a face can catch on its end by a rounding. The rest of the move
 * already runs along that face, so the body must step aside to get anywhere.
 */
static void clear_graze(sl_mover *mover, sl_vec rest, const sl_impact *impact, double tolerance)
{
    sl_vec normal = impact->contact.normal;
    if (!mover->body->shape.outline || -sl_dot(rest, normal) > GRAZE * tolerance ||
        sl_magnitude(rest) < SL_SLOP_TOLERANCES * tolerance) {
        return;
    }
    sl_leg aside = {.from = mover->position,
                    .to = sl_advance(mover->position, normal, GRAZE * tolerance)};
    sl_impact ignored;
    sl_advance_body(mover->context, mover->obstacles, mover->body, &aside, &mover->position,
                    &ignored);
}

bool sl_move_leg(sl_mover *mover, sl_vec by, sl_impact *impact)
{
    sl_leg leg = {.from = mover->position, .to = sl_add(mover->position, by)};
    bool is_stopped = sl_advance_body(mover->context, mover->obstacles, mover->body, &leg,
                                      &mover->position, impact);
    double size = sl_magnitude(leg.from);
    if (is_stopped) {
        note_contact(mover, &impact->contact);
        size = sl_max(size, sl_edge_magnitude(&impact->edge));
        clear_graze(mover, sl_scale(by, 1 - impact->fraction), impact, sl_tolerance(size));
    }
    if (!sl_vec_equal(leg.from, mover->position)) {
        SL_PUSH(mover->context, &mover->corners, leg.from);
    }
    if (sl_distance(leg.from, mover->position) > SL_MIN_PROGRESS * sl_tolerance(size)) {
        mover->first_blocking = mover->blocking.count;
    }
    return is_stopped;
}

void sl_forget_contacts(sl_mover *mover, size_t first, size_t end)
{
    for (size_t i = end; i < mover->contacts.count; i++) {
        mover->contacts.items[i - (end - first)] = mover->contacts.items[i];
    }
    mover->contacts.count -= end - first;
}

bool sl_may_turn(sl_mover *mover, sl_vec normal, sl_vec by)
{
    for (size_t i = mover->first_blocking; i < mover->blocking.count; i++) {
        sl_vec known = mover->blocking.items[i];
        /* Meeting the same surface again, without getting anywhere, would repeat for ever. */
        if (sl_dot(sl_unit(by), known) < -SL_DIRECTION_ERROR ||
            (i > mover->first_blocking + 1 && sl_vec_equal(known, normal))) {
            return false;
        }
    }
    SL_PUSH(mover->context, &mover->blocking, normal);
    return true;
}

void sl_slide_body(sl_mover *mover, sl_vec by)
{
    const double least_onward = sl_dot(by, by) * (SL_DIRECTION_ERROR * SL_DIRECTION_ERROR);
    sl_vec rest = by;
    sl_impact impact;
    for (size_t legs = 0;
         legs < SL_MAX_LEGS && sl_spend(mover->context, 16) && sl_move_leg(mover, rest, &impact);
         legs++) {
        sl_vec along = sl_left(impact.contact.normal);
        rest = sl_scale(along, sl_dot(sl_scale(rest, 1 - impact.fraction), along));
        if (sl_dot(rest, by) <= least_onward || !sl_may_turn(mover, impact.contact.normal, rest)) {
            return;
        }
    }
}
