/*
 * Reads Moving AI benchmark grids, which have a short header and then one character for each cell.
 */
#include <math.h>
#include <strings.h>

#include "base/number.h"
#include "levels/cells.h"
#include "levels/formats.h"
#include "levels/lines.h"

static bool read_size(level_reader *reader, const line_reader *lines, level_text text, size_t *size)
{
    const char *end = text.text + text.length;
    double value = 0;
    if (number_parse(text.text, end, &value) != end || value < 1 || value > INT32_MAX ||
        value != floor(value) || number_rounds_to_whole(text.text, end, value)) {
        return reader_fail(reader, ERROR_INVALID,
                           "line %zu: the height and width must be whole numbers from 1 to %d",
                           lines->number, INT32_MAX);
    }
    *size = (size_t)value;
    return true;
}

static bool read_header(level_reader *reader, line_reader *lines, level_grid *grid)
{
    level_text line;
    while (!reader->failed && lines_next(lines, &line)) {
        if (lines_take_word(&line, "height")) {
            read_size(reader, lines, line, &grid->rows);
        } else if (lines_take_word(&line, "width")) {
            read_size(reader, lines, line, &grid->columns);
        } else if (lines_take_word(&line, "map") && grid->rows > 0 && grid->columns > 0) {
            return true;
        } else if (!lines_take_word(&line, "type")) {
            break;
        }
    }
    return reader_fail(reader, ERROR_INVALID,
                       "line %zu: a Moving AI map starts with the lines \"type octile\", "
                       "\"height N\", \"width N\" and \"map\"",
                       lines->number);
}

static bool read_row(level_reader *reader, size_t line_number, level_text line, uint8_t *solid)
{
    for (size_t column = 0; column < line.length; column++) {
        char cell = line.text[column];
        solid[column] = cell == '@' || cell == 'O' || cell == 'T';
        if (!solid[column] && cell != '.' && cell != 'G' && cell != 'S' && cell != 'W') {
            return reader_fail(reader, ERROR_INVALID,
                               "line %zu, column %zu: \"%s\" is not a Moving AI cell; use one of "
                               "@ O T for solid and . G S W for open",
                               line_number, column + 1, excerpt_of((char[]){cell, '\0'}).text);
        }
    }
    return true;
}

static bool read_octile(level_reader *reader, const level_file *file)
{
    line_reader lines = {.at = file->text, .end = file->text + file->length};
    level_grid grid = {.cell = {1, 1}, .merge = true};
    /* Each cell takes a byte of the file, so this size is enough whatever the header claims. */
    uint8_t *solid = reader_allocate(reader, file->length, 1);
    if (!solid || !read_header(reader, &lines, &grid)) {
        return false;
    }
    size_t row = 0;
    for (level_text line; lines_next(&lines, &line); row++) {
        if (line.length != grid.columns) {
            return reader_fail(reader, ERROR_INVALID,
                               "line %zu has %zu cells, but the header gives a width of %zu",
                               lines.number, line.length, grid.columns);
        }
        if (!read_row(reader, lines.number, line, solid + row * grid.columns)) {
            return false;
        }
    }
    if (row != grid.rows) {
        return reader_fail(reader, ERROR_INVALID,
                           "the map has %zu rows, but the header gives a height of %zu", row,
                           grid.rows);
    }
    grid.solid = solid;
    if (!memchr(solid, true, grid.rows * grid.columns)) {
        reader_warn(reader, "no cell is solid, so the map has no walls: only @, O and T are");
    }
    return cells_read_grid(reader, &grid);
}

/* Other types have other cells, so the type explains a failure better than the first bad cell. */
bool moving_ai_read(level_reader *reader, const level_file *file)
{
    if (read_octile(reader, file)) {
        return true;
    }
    line_reader lines = {.at = file->text, .end = file->text + file->length};
    level_text type;
    if (reader->failure->code == ERROR_INVALID && lines_next(&lines, &type) &&
        lines_take_word(&type, "type") && type.length > 0) {
        const char *name = reader_copy(reader, type.text, type.length);
        if (name && strcasecmp(name, "octile") != 0) {
            error_set(reader->failure, ERROR_INVALID,
                      "this Moving AI map has the type \"%s\", but only \"octile\" can be read",
                      excerpt_of(name).text);
        }
    }
    return false;
}
