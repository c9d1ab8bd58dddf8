#include "peer.h"

#include <stdint.h>
#include <string.h>

typedef struct member {
    point position;
    size_t entity;
} member;

static struct {
    double per_cell;
    size_t width;
    uint32_t *ends; /* cell i holds members[ends[i - 1]] up to members[ends[i]] */
    member *members;
} grid;

/* The lines from one watcher to those in its cone. */
static struct {
    segment *lines;
    size_t *targets;
    double *fractions;
} candidates;

segment *peer_wall_pieces(const bench_scene *scene, size_t *count)
{
    double longest = bench_setting("piece");
    segment *pieces = NULL;
    *count = 0;
    for (size_t i = 0; i < scene->wall_count; i++) {
        segment wall = scene->walls[i];
        size_t parts = 1 + (size_t)(sqrt(squared_distance(wall.a, wall.b)) / longest);
        pieces = bench_resize(pieces, *count + parts, sizeof *pieces);
        point from = wall.a;
        for (size_t part = 1; part <= parts; part++) {
            double t = (double)part / (double)parts;
            point to = {wall.a.x + (wall.b.x - wall.a.x) * t, wall.a.y + (wall.b.y - wall.a.y) * t};
            pieces[(*count)++] = (segment){from, to};
            from = to;
        }
    }
    return pieces;
}

void peer_run_lines(const bench_scene *scene, bench_answer *answer)
{
    double *numbers = answer_extend(answer, scene->line_count);
    peer_trace(scene->lines, scene->line_count, false, numbers);
    for (size_t i = 0; answer->wanted && i < scene->line_count; i++) {
        numbers[i] = numbers[i] < 0;
    }
}

void peer_run_rays(const bench_scene *scene, bench_answer *answer)
{
    peer_trace(scene->lines, scene->line_count, true, answer_extend(answer, scene->line_count));
}

void peer_prepare_sight(const bench_scene *scene)
{
    peer_index_walls(scene);
    grid.per_cell = 1 / bench_setting("entity_cell");
    grid.width = 1 + (size_t)(scene->side * grid.per_cell);
    grid.ends = bench_allocate(grid.width * grid.width + 1, sizeof *grid.ends);
    grid.members = bench_allocate(scene->entity_count, sizeof *grid.members);
    candidates.lines = bench_allocate(scene->entity_count, sizeof *candidates.lines);
    candidates.targets = bench_allocate(scene->entity_count, sizeof *candidates.targets);
    candidates.fractions = bench_allocate(scene->entity_count, sizeof *candidates.fractions);
}

static size_t column_of(double coordinate)
{
    size_t column = coordinate > 0 ? (size_t)(coordinate * grid.per_cell) : 0;
    return column < grid.width ? column : grid.width - 1;
}

static size_t cell_of(point position)
{
    return column_of(position.y) * grid.width + column_of(position.x);
}

static void rebuild_grid(const bench_scene *scene)
{
    size_t cell_count = grid.width * grid.width;
    memset(grid.ends, 0, (cell_count + 1) * sizeof *grid.ends);
    for (size_t i = 0; i < scene->entity_count; i++) {
        grid.ends[cell_of(scene->positions[i]) + 1]++;
    }
    for (size_t cell = 1; cell <= cell_count; cell++) {
        grid.ends[cell] += grid.ends[cell - 1];
    }
    for (size_t i = 0; i < scene->entity_count; i++) {
        grid.members[grid.ends[cell_of(scene->positions[i])]++] = (member){scene->positions[i], i};
    }
}

/* How far a cone of unit length reaches along an axis, given its facing's components along and
 * across that axis. */
static double cone_reach(double along, double across, point half_fov)
{
    double edge = along * half_fov.x + fabs(across) * half_fov.y;
    if (along >= half_fov.x) {
        return 1;
    }
    return edge > 0 ? edge : 0;
}

/* `half_fov` is the cosine and sine of half the field of view, which is under 180 degrees. */
static size_t gather_candidates(const bench_scene *scene, size_t watcher, point half_fov)
{
    point eye = scene->positions[watcher];
    point facing = scene->facings[watcher];
    double length = sqrt(facing.x * facing.x + facing.y * facing.y);
    facing = (point){facing.x / length, facing.y / length};

    double range = scene->range;
    size_t left = column_of(eye.x - range * cone_reach(-facing.x, facing.y, half_fov));
    size_t right = column_of(eye.x + range * cone_reach(facing.x, facing.y, half_fov));
    size_t bottom = column_of(eye.y - range * cone_reach(-facing.y, facing.x, half_fov));
    size_t top = column_of(eye.y + range * cone_reach(facing.y, facing.x, half_fov));

    size_t count = 0;
    for (size_t row = bottom; row <= top; row++) {
        size_t first_cell = row * grid.width + left;
        size_t end = grid.ends[row * grid.width + right];
        for (size_t i = first_cell ? grid.ends[first_cell - 1] : 0; i < end; i++) {
            member target = grid.members[i];
            point offset = {target.position.x - eye.x, target.position.y - eye.y};
            double squared = offset.x * offset.x + offset.y * offset.y;
            double ahead = offset.x * facing.x + offset.y * facing.y;
            candidates.lines[count] = (segment){eye, target.position};
            candidates.targets[count] = target.entity;
            count += (size_t)((squared <= range * range) & (target.entity != watcher) &
                              (ahead * fabs(ahead) >= squared * half_fov.x * half_fov.x));
        }
    }
    return count;
}

void peer_run_sight(const bench_scene *scene, bench_answer *answer)
{
    point half_fov = {cos(scene->fov * M_PI / 360), sin(scene->fov * M_PI / 360)};
    rebuild_grid(scene);
    for (size_t watcher = 0; watcher < scene->watcher_count; watcher++) {
        size_t count = gather_candidates(scene, watcher, half_fov);
        peer_trace(candidates.lines, count, false, candidates.fractions);
        for (size_t i = 0; i < count; i++) {
            if (candidates.fractions[i] < 0) {
                answer_add(answer, pair_key(scene, watcher, candidates.targets[i]));
            }
        }
    }
}

static neighbors find_neighbors(point origin, neighbor_search *search, double reach)
{
    for (;;) {
        neighbors best = {.origin = origin};
        for (size_t i = 0; i < NEIGHBOR_COUNT; i++) {
            best.squared[i] = INFINITY;
        }
        search(&best, reach);
        double farthest = sqrt(best.squared[NEIGHBOR_COUNT - 1]);
        if (farthest <= reach) {
            return best;
        }
        reach = isinf(farthest) ? 2 * reach : farthest;
    }
}

void peer_run_nearest(const bench_scene *scene, neighbor_search *search, bench_answer *answer)
{
    double reach = bench_setting("reach");
    for (size_t line = 0; line < scene->line_count; line++) {
        neighbors best = find_neighbors(scene->lines[line].a, search, reach);
        for (size_t i = 0; i < NEIGHBOR_COUNT; i++) {
            double distance = sqrt(best.squared[i]) - scene->radius;
            answer_add(answer, distance > 0 ? distance : 0);
        }
    }
}
