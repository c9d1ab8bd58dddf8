/* Collects solid cells into runs, checks their extent, and turns the runs into walls. */
#include "levels/cells.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "levels/outlines.h"
#include "levels/sort.h"
#include "levels/walls.h"

enum { MAX_CELL_INDEX = 1 << 30 };

static bool refuse_distance(level_reader *reader)
{
    return reader_fail(reader, ERROR_INVALID, "a cell lies more than %d cells from the origin",
                       MAX_CELL_INDEX);
}

static bool check_cell_size(level_reader *reader, sl_vec cell)
{
    return (cell.x > 0 && cell.y > 0) ||
           reader_fail(reader, ERROR_INVALID, "a cell's size must be above 0, got %g by %g", cell.x,
                       cell.y);
}

static double phase_of(double corner, double cell)
{
    double phase = fmod(corner, cell);
    return phase < 0 ? phase + cell : phase;
}

static bool are_equal(sl_vec a, sl_vec b)
{
    return a.x == b.x && a.y == b.y;
}

static bool find_lattice(level_reader *reader, const lattice *wanted, size_t *index)
{
    if (!reader_spend(reader, 1 + reader->lattices.count)) {
        return false;
    }
    for (*index = 0; *index < reader->lattices.count; ++*index) {
        const lattice *known = &reader->lattices.items[*index];
        if (are_equal(known->cell, wanted->cell) && are_equal(known->origin, wanted->origin) &&
            wall_options_equal(known->options, wanted->options) &&
            stagger_equal(&known->staggered, &wanted->staggered) &&
            are_equal(known->stagger_offset, wanted->stagger_offset)) {
            return true;
        }
    }
    return READER_PUSH(reader, &reader->lattices, *wanted);
}

bool cells_find_layer(level_reader *reader, sl_vec cell, sl_vec corner, wall_options options,
                      cell_layer *layer)
{
    if (!check_cell_size(reader, cell)) {
        return false;
    }
    sl_vec origin = {phase_of(corner.x, cell.x), phase_of(corner.y, cell.y)};
    sl_vec shift = {round((corner.x - origin.x) / cell.x), round((corner.y - origin.y) / cell.y)};
    if (!(fabs(shift.x) < MAX_CELL_INDEX && fabs(shift.y) < MAX_CELL_INDEX)) {
        return refuse_distance(reader);
    }
    *layer = (cell_layer){0, (int64_t)shift.x, (int64_t)shift.y};
    lattice wanted = {.cell = cell, .origin = origin, .options = options};
    return find_lattice(reader, &wanted, &layer->lattice);
}

bool cells_find_staggered_layer(level_reader *reader, const stagger *grid, sl_vec corner,
                                wall_options options, cell_layer *layer)
{
    *layer = (cell_layer){0};
    lattice wanted = {
        .cell = {1, 1}, .options = options, .staggered = *grid, .stagger_offset = corner};
    return find_lattice(reader, &wanted, &layer->lattice);
}

static bool add_square(level_reader *reader, const cell_layer *layer, int64_t column, int64_t row)
{
    column += layer->first_column;
    row += layer->first_row;
    if (llabs(column) >= MAX_CELL_INDEX || llabs(row) >= MAX_CELL_INDEX) {
        return refuse_distance(reader);
    }
    lattice *cells = &reader->lattices.items[layer->lattice];
    if (cells->runs.count > 0) {
        cell_run *last = &cells->runs.items[cells->runs.count - 1];
        if (last->row == row && last->end == column) {
            last->end++;
            return true;
        }
    }
    return READER_PUSH(reader, &cells->runs,
                       (cell_run){(int32_t)row, (int32_t)column, (int32_t)column + 1});
}

bool cells_add(level_reader *reader, const cell_layer *layer, int64_t column, int64_t row)
{
    const stagger *grid = &reader->lattices.items[layer->lattice].staggered;
    if (!stagger_exists(grid)) {
        return add_square(reader, layer, column, row);
    }
    stagger_squares squares = stagger_squares_of(grid, column, row);
    for (int64_t i = 0; i < squares.count && !reader->failed; i++) {
        add_square(reader, layer, squares.column + i, squares.row);
    }
    return !reader->failed;
}

static int compare_runs(const void *first, const void *second)
{
    const cell_run *a = first;
    const cell_run *b = second;
    if (a->row != b->row) {
        return a->row < b->row ? -1 : 1;
    }
    return (a->begin > b->begin) - (a->begin < b->begin);
}

/* Sorts the runs, and joins those that overlap or meet. There must be at least one run. */
static void normalise_runs(level_reader *reader, lattice *cells)
{
    cell_run *runs = cells->runs.items;
    for (size_t i = 1; i < cells->runs.count; i++) {
        if (compare_runs(&runs[i - 1], &runs[i]) > 0) {
            reader_sort(reader, runs, cells->runs.count, sizeof *runs, compare_runs);
            break;
        }
    }
    cell_run *last = runs;
    for (size_t i = 1; i < cells->runs.count; i++) {
        if (runs[i].row != last->row || runs[i].begin > last->end) {
            *++last = runs[i];
        } else if (runs[i].end > last->end) {
            last->end = runs[i].end;
        }
    }
    cells->runs.count = (size_t)(last - runs) + 1;
}

/* Checks that the grid lines from `first` to `last` are in range and round to distinct numbers. */
static bool check_axis(level_reader *reader, double origin, double cell, double first, double last)
{
    double reach = fmax(fabs(origin + first * cell), fabs(origin + last * cell));
    if (!(reach <= SL_MAX_MAGNITUDE)) {
        return reader_fail(reader, ERROR_INVALID, "the grid reaches %g, but the limit is %g", reach,
                           SL_MAX_MAGNITUDE);
    }
    /* This share of a coordinate is at least four units in its last place. */
    static const double least_cell_share = 0x1p-50;
    return cell > fmax(reach, fabs(origin)) * least_cell_share ||
           reader_fail(reader, ERROR_INVALID,
                       "cells of size %g cannot be told apart as far out as %g; move the origin",
                       cell, reach);
}

static bool check_extent(level_reader *reader, const lattice *cells)
{
    const cell_run *runs = cells->runs.items;
    int32_t least = runs[0].begin;
    int32_t greatest = runs[0].end;
    for (size_t i = 1; i < cells->runs.count; i++) {
        least = runs[i].begin < least ? runs[i].begin : least;
        greatest = runs[i].end > greatest ? runs[i].end : greatest;
    }
    return check_axis(reader, cells->origin.x, cells->cell.x, least, greatest) &&
           check_axis(reader, cells->origin.y, cells->cell.y, runs[0].row,
                      runs[cells->runs.count - 1].row + 1);
}

static bool add_cell_wall(level_reader *reader, const lattice *cells, int32_t column, int32_t row)
{
    char name[32];
    size_t length = (size_t)snprintf(name, sizeof name, "%d,%d", column, row);
    const char *id = reader_copy(reader, name, length);
    sl_shape box;
    if (!id || !reader_check(reader, sl_box(reader->context, lattice_point(cells, column, row),
                                            lattice_point(cells, column + 1, row + 1), &box))) {
        return false;
    }
    sl_wall wall = sl_wall_of(box);
    wall.id = sl_id_text(id, length);
    return walls_add(reader, wall);
}

static bool add_cell_walls(level_reader *reader, const lattice *cells)
{
    for (size_t i = 0; i < cells->runs.count; i++) {
        cell_run run = cells->runs.items[i];
        for (int32_t column = run.begin; column < run.end; column++) {
            if (!add_cell_wall(reader, cells, column, run.row)) {
                return false;
            }
        }
    }
    return true;
}

static bool add_lattices(level_reader *reader, bool merge)
{
    for (size_t i = 0; i < reader->lattices.count; i++) {
        lattice *cells = &reader->lattices.items[i];
        if (cells->runs.count == 0) {
            continue;
        }
        normalise_runs(reader, cells);
        if (reader->failed || !check_extent(reader, cells) ||
            !(merge ? outlines_add(reader, cells) : add_cell_walls(reader, cells))) {
            return false;
        }
    }
    reader->lattices.count = 0;
    return true;
}

bool cells_merge(level_reader *reader)
{
    return add_lattices(reader, true);
}

bool cells_read_grid(level_reader *reader, const level_grid *grid)
{
    cell_layer layer = {.lattice = reader->lattices.count};
    if (!check_cell_size(reader, grid->cell) || !reader_spend(reader, grid->rows * grid->columns) ||
        !READER_PUSH(reader, &reader->lattices,
                     (lattice){.cell = grid->cell, .origin = grid->origin})) {
        return false;
    }
    for (size_t row = 0; row < grid->rows; row++) {
        for (size_t column = 0; column < grid->columns; column++) {
            if (grid->solid[row * grid->columns + column] &&
                !cells_add(reader, &layer, (int64_t)column, (int64_t)row)) {
                return false;
            }
        }
    }
    return add_lattices(reader, grid->merge);
}

bool level_from_grid(sl_context *context, const level_grid *grid, const engine_limits *limits,
                     level_result *result, error_info *failure)
{
    level_reader reader = {.context = context, .limits = limits, .failure = failure};
    return cells_read_grid(&reader, grid) && reader_finish(&reader, result);
}
