/* Reads a map's orientation and cell size, and converts from the screen to the map. */
#include "levels/tiled/orientation.h"

#include <math.h>

static bool read_orientation(level_reader *reader, node root, tiled_orientation *orientation)
{
    static const char *const names[] = {[TILED_ORTHOGONAL] = "orthogonal",
                                        [TILED_ISOMETRIC] = "isometric",
                                        [TILED_STAGGERED] = "staggered",
                                        [TILED_HEXAGONAL] = "hexagonal"};
    const char *name = node_text(root, "orientation", names[TILED_ORTHOGONAL]);
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        if (strcmp(name, names[i]) == 0) {
            *orientation = (tiled_orientation)i;
            return true;
        }
    }
    return reader_fail(reader, ERROR_INVALID,
                       "the map's orientation is \"%s\", but only orthogonal, isometric, staggered "
                       "and hexagonal maps can be read",
                       excerpt_of(name).text);
}

/* Tiled lays these grids out in whole pixels, and rounds an odd cell size down to an even one. */
static bool read_stagger(level_reader *reader, node root, tiled_grid *grid)
{
    sl_vec size = {2 * floor(grid->tile.x / 2), 2 * floor(grid->tile.y / 2)};
    bool transposed = node_text_is(root, "staggeraxis", "x");
    double across = transposed ? size.x : size.y;
    double side =
        grid->orientation == TILED_HEXAGONAL ? node_whole(reader, root, "hexsidelength", 0) : 0;
    if (size.x == 0 || size.y == 0) {
        return reader_fail(reader, ERROR_INVALID,
                           "a staggered or hexagonal map's cells must be at least 2 by 2");
    }
    if (side > across + 1) {
        return reader_fail(reader, ERROR_INVALID, "hexsidelength is %g, which is more than the %s",
                           side, transposed ? "tilewidth" : "tileheight");
    }
    grid->staggered = (stagger){
        .half_width = (transposed ? size.y : size.x) / 2,
        .slope_height = fmax(floor((across - side) / 2), 0),
        .side_height = side,
        .shifts_even = node_text_is(root, "staggerindex", "even"),
        .transposed = transposed,
    };
    grid->picture_anchor.y = size.y;
    return !reader->failed;
}

bool tiled_read_grid(level_reader *reader, node root, tiled_grid *grid)
{
    *grid = (tiled_grid){0};
    if (!read_orientation(reader, root, &grid->orientation)) {
        return false;
    }
    sl_vec tile = node_vector(reader, root, "tilewidth", "tileheight", (sl_vec){0, 0});
    if (!(tile.x > 0 && tile.y > 0)) {
        return reader_fail(reader, ERROR_INVALID,
                           "a Tiled map must have a tilewidth and a tileheight above 0");
    }
    grid->tile = grid->cell = tile;
    grid->picture_anchor.y = tile.y;
    if (grid->orientation == TILED_ISOMETRIC) {
        grid->cell.x = tile.y;
        grid->picture_anchor.x = -tile.x / 2;
    } else if (grid->orientation != TILED_ORTHOGONAL) {
        read_stagger(reader, root, grid);
    }
    return !reader->failed;
}

sl_vec tiled_cell_corner(const tiled_grid *grid, int64_t column, int64_t row)
{
    return stagger_exists(&grid->staggered)
               ? stagger_corner(&grid->staggered, column, row)
               : (sl_vec){(double)column * grid->cell.x, (double)row * grid->cell.y};
}

transform tiled_project(sl_vec tile)
{
    double widening = tile.x / (2 * tile.y);
    return (transform){.x = {widening, 0.5}, .y = {-widening, 0.5}};
}

sl_vec tiled_offset_in_map(const tiled_grid *grid, sl_vec on_screen)
{
    if (grid->orientation != TILED_ISOMETRIC) {
        return on_screen;
    }
    double across = on_screen.x * grid->tile.y / grid->tile.x;
    return (sl_vec){on_screen.y + across, on_screen.y - across};
}

transform tiled_placement_in_map(const tiled_grid *grid, transform on_screen)
{
    return (transform){tiled_offset_in_map(grid, on_screen.x),
                       tiled_offset_in_map(grid, on_screen.y),
                       tiled_offset_in_map(grid, on_screen.origin)};
}

transform tiled_turn_in_map(const tiled_grid *grid, double degrees)
{
    transform turn = transform_turn(degrees, (sl_vec){0, 0});
    if (grid->orientation != TILED_ISOMETRIC || degrees == 0) {
        return turn;
    }
    return tiled_placement_in_map(grid, transform_then(tiled_project(grid->tile), turn));
}
