/* Draws a fan on a grid. */
#ifndef SL_NAVIGATION_FAN_CELLS_H
#define SL_NAVIGATION_FAN_CELLS_H

#include "navigation/cell_grid.h"
#include "navigation/fan.h"

/* The cells that the fan may reach, once each, in scratch memory. Its centre is in the grid. */
sl_indices sl_cells_in_fan(sl_context *context, const sl_cell_grid *grid, const sl_fan *fan);

#endif
