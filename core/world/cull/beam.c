/* Clips beams, by Sutherland and Hodgman's method for convex polygons. */
#include "world/cull/beam.h"

#include <assert.h>

static sl_line line_between(const sl_funnel *funnel, double at_viewer, double at_target)
{
    return (sl_line){at_viewer, (at_target - at_viewer) / funnel->length};
}

void sl_whole_beam(const sl_funnel *funnel, sl_beam *beam)
{
    assert(funnel->secant < INFINITY);
    double eye = funnel->eye_radius * funnel->secant;
    double spot = funnel->spot_radius * funnel->secant;
    beam->count = 4;
    beam->retries = 0;
    beam->corners[0] = line_between(funnel, eye, spot);
    beam->corners[1] = line_between(funnel, -eye, spot);
    beam->corners[2] = line_between(funnel, -eye, -spot);
    beam->corners[3] = line_between(funnel, eye, -spot);
}

static double weigh(sl_line line, sl_line weights)
{
    return weights.height * line.height + weights.slope * line.slope;
}

/* Keeps the lines that weigh at least `least`. */
static void clip(const sl_beam *beam, sl_line weights, double least, sl_beam *part)
{
    assert(beam != part);
    uint32_t count = 0;
    for (size_t i = 0, before = beam->count - 1; i < beam->count; before = i++) {
        sl_line from = beam->corners[before];
        sl_line to = beam->corners[i];
        double from_excess = weigh(from, weights) - least;
        double to_excess = weigh(to, weights) - least;
        bool is_kept = to_excess >= 0;
        bool crosses = is_kept != (from_excess >= 0);
        if (count + is_kept + crosses > SL_MAX_BEAM_CORNERS) {
            *part = *beam;
            return;
        }
        if (crosses) {
            double share = from_excess / (from_excess - to_excess);
            part->corners[count++] = (sl_line){from.height + (to.height - from.height) * share,
                                               from.slope + (to.slope - from.slope) * share};
        }
        if (is_kept) {
            part->corners[count++] = to;
        }
    }
    part->count = count;
    part->retries = beam->retries;
}

void sl_clip_beam(const sl_beam *beam, sl_vec point, double side, sl_beam *part)
{
    clip(beam, (sl_line){side, side * point.x}, side * point.y, part);
}

/* A line meets a disc if its height at the centre is within the radius times its secant. */
static void clip_to_disc(sl_beam *beam, double x, double height)
{
    sl_beam below;
    sl_clip_beam(beam, (sl_vec){x, height}, -1, &below);
    sl_clip_beam(&below, (sl_vec){x, -height}, 1, beam);
}

void sl_halve_beam(const sl_funnel *funnel, const sl_beam *beam, double slope, double side,
                   sl_beam *part)
{
    /* The two halves overlap, so that rounding loses no line between them. */
    clip(beam, (sl_line){0, side}, side * slope - funnel->slack / funnel->length, part);
    double steepest = 0;
    for (size_t i = 0; i < part->count; i++) {
        steepest = sl_max(steepest, fabs(part->corners[i].slope));
    }
    double secant = sqrt(1 + steepest * steepest);
    clip_to_disc(part, 0, funnel->eye_radius * secant);
    clip_to_disc(part, funnel->length, funnel->spot_radius * secant);
}

sl_line sl_beam_middle(const sl_beam *beam)
{
    assert(beam->count > 0);
    sl_line sum = {0, 0};
    for (size_t i = 0; i < beam->count; i++) {
        sum.height += beam->corners[i].height;
        sum.slope += beam->corners[i].slope;
    }
    return (sl_line){sum.height / (double)beam->count, sum.slope / (double)beam->count};
}

sl_line sl_beam_border(const sl_funnel *funnel, const sl_beam *beam, double side)
{
    double at_viewer = -INFINITY;
    double at_target = -INFINITY;
    for (size_t i = 0; i < beam->count; i++) {
        sl_line corner = beam->corners[i];
        at_viewer = sl_max(at_viewer, side * corner.height);
        at_target = sl_max(at_target, side * (corner.height + corner.slope * funnel->length));
    }
    return line_between(funnel, side * at_viewer, side * at_target);
}
