/* Reads a grid's rows and settings, and turns its solid cells into walls. */
#include "schema/grid.h"

#include <string.h>

#include "base/utf8.h"
#include "schema/primitives.h"

enum { MAX_SOLID_BYTES = 1024 };

typedef struct grid_request {
    const value *rows, *solid;
    level_grid grid;
} grid_request;

static bool read_rows(decoder *in, const value *json, void *out)
{
    if (json->kind != VALUE_LIST) {
        return refuse_value(in, json, "a list of strings such as [\"..#\"]");
    }
    for (const value *row = json->first; row; row = row->next) {
        if (row->kind != VALUE_TEXT) {
            return refuse_value(in, row, "a string with a character for each cell");
        }
    }
    return read_later(in, json, out);
}

static bool read_solid(decoder *in, const value *json, void *out)
{
    if (json->kind != VALUE_TEXT || json->count == 0 || json->count > MAX_SOLID_BYTES) {
        return refuse_value(in, json, "a short string of the characters that are solid");
    }
    return read_later(in, json, out);
}

bool read_cell_size(decoder *in, const value *json, void *out)
{
    sl_vec *cell = out;
    if (json->kind == VALUE_LIST || json->kind == VALUE_OBJECT) {
        return read_vector(in, json, cell) &&
               ((cell->x > 0 && cell->y > 0) || refuse(in, json, "cell must be above 0 both ways"));
    }
    bool read = read_positive(in, json, &cell->x);
    cell->y = cell->x;
    return read;
}

enum { ROWS };

static const field fields[] = {
    [ROWS] = {"rows", read_rows, offsetof(grid_request, rows)},
    {"solid", read_solid, offsetof(grid_request, solid)},
    {"cell", read_cell_size, offsetof(grid_request, grid.cell)},
    {"origin", read_vector, offsetof(grid_request, grid.origin)},
    {"merge", read_flag, offsetof(grid_request, grid.merge)},
};
static const field_table table = FIELD_TABLE(fields, NULL);

static const field_form form = {FIELD(ROWS), ~FIELD(ROWS), "a grid is drawn in its rows"};

/* The reader has made sure that a row is UTF-8. */
static size_t character_count(const value *row)
{
    size_t count = 0;
    for (size_t i = 0; i < row->count; i++) {
        count += ((unsigned char)row->text[i] & 0xC0) != 0x80;
    }
    return count;
}

/* Sets the grid's size, and returns whether its rows are all of one length. */
static bool measure(const value *rows, level_grid *grid)
{
    bool even = true;
    grid->rows = rows->count;
    for (const value *row = rows->first; row; row = row->next) {
        size_t count = character_count(row);
        even = even && (row == rows->first || count == grid->columns);
        grid->columns = count > grid->columns ? count : grid->columns;
    }
    return even;
}

static void mark_row(const value *row, const value *solid, uint8_t *cells)
{
    const char *end = row->text + row->count;
    for (const char *at = row->text; at < end; cells++) {
        size_t length = utf8_character_length(at, end);
        *cells = memmem(solid->text, solid->count, at, length) != NULL;
        at += length;
    }
}

static bool mark_cells(decoder *in, grid_request *request)
{
    level_grid *grid = &request->grid;
    if (!spend_work(in, (uint64_t)grid->rows * grid->columns)) {
        return false;
    }
    uint8_t *cells = sl_context_allocate(in->context, grid->rows, grid->columns);
    if (!cells) {
        return refuse_from_core(in, request->rows);
    }
    grid->solid = memset(cells, 0, grid->rows * grid->columns);
    for (const value *row = request->rows->first; row; row = row->next, cells += grid->columns) {
        mark_row(row, request->solid, cells);
    }
    return true;
}

static bool warn(decoder *in, level_result *level, const char *warning)
{
    const char **warnings =
        (const char **)sl_context_allocate(in->context, level->warning_count + 1, sizeof warning);
    if (!warnings) {
        return refuse_from_core(in, in->root);
    }
    for (size_t i = 0; i < level->warning_count; i++) {
        warnings[i] = level->warnings[i];
    }
    warnings[level->warning_count++] = warning;
    level->warnings = warnings;
    return true;
}

bool grid_read(decoder *in, const value *json, bool merge, level_result *level)
{
    static const value hash_sign = {.kind = VALUE_TEXT, .count = 1, .text = "#"};
    grid_request request = {.solid = &hash_sign, .grid = {.cell = {1, 1}, .merge = merge}};
    field_record record;
    if (!read_fields(in, json, &table, &request, &record) || !check_form(in, &record, &form)) {
        return false;
    }
    bool even = measure(request.rows, &request.grid);
    if (!mark_cells(in, &request)) {
        return false;
    }
    if (!level_from_grid(in->context, &request.grid, in->limits, level, in->failure)) {
        value_locate(in->root, json, in->failure);
        return false;
    }
    return (even || warn(in, level, "the rows differ in length; missing cells count as empty")) &&
           (level->wall_count > 0 ||
            warn(in, level, "no cell is solid; \"solid\" lists the characters that are"));
}
