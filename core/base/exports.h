/*
 * The build includes this before every file of the core, which it compiles with hidden visibility.
 * A shared library therefore exports what the public headers declare, and nothing else.
 */
#ifndef SL_BASE_EXPORTS_H
#define SL_BASE_EXPORTS_H

#pragma GCC visibility push(default)
#include <sightline/sightline.h>
#pragma GCC visibility pop

#endif
