/* libsightline: exact 2D collision and visibility. This header includes all the others. */
#ifndef SIGHTLINE_SIGHTLINE_H
#define SIGHTLINE_SIGHTLINE_H

#include <sightline/context.h>
#include <sightline/id.h>
#include <sightline/missile.h>
#include <sightline/motion.h>
#include <sightline/proximity.h>
#include <sightline/scene.h>
#include <sightline/shape.h>
#include <sightline/sight.h>
#include <sightline/vector.h>
#include <sightline/world.h>

#endif
