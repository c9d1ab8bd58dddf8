/*
 * libsightline: exact 2D collision and visibility. This header includes all the others.
 *
 * Start each query from its sl_default_ function, which gives the defaults of the HTTP API, and
 * then set the fields that you need. In a struct that is only zeroed, a count, range or lifetime of
 * 0 is taken as given.
 *
 * A later release may add fields to any struct, so recompile with each release. For an ABI that
 * never changes, use <sightline/engine.h>.
 */
#ifndef SIGHTLINE_SIGHTLINE_H
#define SIGHTLINE_SIGHTLINE_H

#include <sightline/context.h>
#include <sightline/id.h>
#include <sightline/missile.h>
#include <sightline/motion.h>
#include <sightline/navigation.h>
#include <sightline/projectile.h>
#include <sightline/proximity.h>
#include <sightline/scene.h>
#include <sightline/shape.h>
#include <sightline/sight.h>
#include <sightline/vector.h>
#include <sightline/world.h>

#endif
