/*
 * Recast and Detour, for paths.py: engine_detour GRID PAIRS VOXEL ERROR PARTITION [LEGS]. It prints
 * what engine_paths does. To the file LEGS it writes each leg of each path: the path's index and
 * both ends.
 *
 * The floor is flat, so the bake skips all that it can: spans are added directly, with no triangles
 * to rasterize, and there are no filters and no detail mesh.
 */
#include <algorithm>
#include <cmath>
#include <string>
#include <vector>

#include <recastnavigation/DetourNavMeshBuilder.h>
#include <recastnavigation/DetourNavMeshQuery.h>
#include <recastnavigation/Recast.h>

#include "number_file.h"

namespace
{

constexpr int passes = 3;
constexpr int max_nodes = 65535;
constexpr int max_corridor = 4096;
constexpr int headroom = 3; // in voxels

struct Settings {
    double voxel;
    float error; // of the simplified outlines, in voxels
    std::string partition;
};

// The grid's file holds its columns, its rows, and then 1 for each solid cell.
void fill_floor(rcContext &context, numbers grid, double voxel, rcCompactHeightfield &floor)
{
    double columns = grid.items[0];
    double rows = grid.items[1];
    const float low[] = {0, 0, 0};
    const float high[] = {float(columns), 8, float(rows)};
    int width = int(std::lround(columns / voxel));
    int depth = int(std::lround(rows / voxel));
    rcHeightfield *spans = rcAllocHeightfield();
    insist(rcCreateHeightfield(&context, *spans, width, depth, low, high, float(voxel), 1),
           "make the heightfield");
    for (int z = 0; z < depth; z++) {
        const double *row = &grid.items[2 + size_t((z + 0.5) * voxel) * size_t(columns)];
        for (int x = 0; x < width; x++) {
            if (row[size_t((x + 0.5) * voxel)] == 0) {
                rcAddSpan(&context, *spans, x, z, 0, 1, RC_WALKABLE_AREA, 1);
            }
        }
    }
    insist(rcBuildCompactHeightfield(&context, headroom, 1, *spans, floor), "compact the spans");
    rcFreeHeightField(spans);
}

bool make_regions(rcContext &context, rcCompactHeightfield &floor, const std::string &partition)
{
    constexpr int merged_area = 400;
    if (partition == "monotone") {
        return rcBuildRegionsMonotone(&context, floor, 0, 0, merged_area);
    }
    return rcBuildDistanceField(&context, floor) &&
           rcBuildRegions(&context, floor, 0, 0, merged_area);
}

// Returns the size of the mesh in bytes.
int bake(numbers grid, const Settings &settings, dtNavMesh &mesh)
{
    rcContext context(false);
    rcCompactHeightfield *floor = rcAllocCompactHeightfield();
    rcContourSet *contours = rcAllocContourSet();
    rcPolyMesh *polygons = rcAllocPolyMesh();
    fill_floor(context, grid, settings.voxel, *floor);
    insist(rcErodeWalkableArea(&context, int(std::lround(RADIUS / settings.voxel)), *floor) &&
               make_regions(context, *floor, settings.partition) &&
               rcBuildContours(&context, *floor, settings.error, 0, *contours) &&
               rcBuildPolyMesh(&context, *contours, DT_VERTS_PER_POLYGON, *polygons),
           "bake");
    std::fill_n(polygons->flags, polygons->npolys, 1);
    dtNavMeshCreateParams parts = {};
    parts.verts = polygons->verts;
    parts.vertCount = polygons->nverts;
    parts.polys = polygons->polys;
    parts.polyAreas = polygons->areas;
    parts.polyFlags = polygons->flags;
    parts.polyCount = polygons->npolys;
    parts.nvp = polygons->nvp;
    rcVcopy(parts.bmin, polygons->bmin);
    rcVcopy(parts.bmax, polygons->bmax);
    parts.walkableHeight = headroom;
    parts.walkableRadius = float(RADIUS);
    parts.walkableClimb = 1;
    parts.cs = polygons->cs;
    parts.ch = polygons->ch;
    parts.buildBvTree = true;
    unsigned char *data = nullptr;
    int size = 0;
    insist(dtCreateNavMeshData(&parts, &data, &size) &&
               dtStatusSucceed(mesh.init(data, size, DT_TILE_FREE_DATA)),
           "load the mesh");
    rcFreePolyMesh(polygons);
    rcFreeContourSet(contours);
    rcFreeCompactHeightfield(floor);
    return size;
}

struct Path {
    const float *points; // until the next search
    size_t count;
    double length; // or -1
};

// The straightened path. The ends stay where they were asked for.
Path find_path(const dtNavMeshQuery &query, const double *pair)
{
    static const dtQueryFilter filter;
    static dtPolyRef corridor[max_corridor];
    static float points[3 * max_corridor];
    const float reach[] = {0.5F, 2, 0.5F};
    const float from[] = {float(pair[0]), 1, float(pair[1])};
    const float to[] = {float(pair[2]), 1, float(pair[3])};
    dtPolyRef first = 0;
    dtPolyRef last = 0;
    int count = 0;
    query.findNearestPoly(from, reach, &filter, &first, nullptr);
    query.findNearestPoly(to, reach, &filter, &last, nullptr);
    query.findPath(first, last, from, to, &filter, corridor, &count, max_corridor);
    if (count == 0 || corridor[count - 1] != last) {
        return {points, 0, -1};
    }
    query.findStraightPath(from, to, corridor, count, points, nullptr, nullptr, &count,
                           max_corridor);
    rcVcopy(points, from);
    rcVcopy(&points[3 * std::max(count - 1, 1)], to);
    double length = 0;
    for (int i = 1; i < std::max(count, 2); i++) {
        length += rcVdist(&points[3 * i - 3], &points[3 * i]);
    }
    return {points, size_t(std::max(count, 2)), length};
}

void write_legs(const dtNavMeshQuery &query, numbers pairs, const char *name)
{
    FILE *file = fopen(name, "wb");
    insist(file, "open the file of legs");
    for (size_t index = 0; index < pairs.count / 4; index++) {
        Path path = find_path(query, &pairs.items[4 * index]);
        for (size_t i = 1; i < path.count; i++) {
            const float *to = &path.points[3 * i];
            const double leg[] = {double(index), to[-3], to[-1], to[0], to[2]};
            insist(fwrite(leg, sizeof leg, 1, file) == 1, "write a leg");
        }
    }
    insist(fclose(file) == 0, "close the file of legs");
}

} // namespace

int main(int count, char **arguments)
{
    insist(count == 6 || count == 7, "find the arguments");
    numbers grid = load_numbers(arguments[1]);
    numbers pairs = load_numbers(arguments[2]);
    Settings settings = {strtod(arguments[3], nullptr), strtof(arguments[4], nullptr),
                         arguments[5]};
    dtNavMesh mesh;
    double start = processor_seconds();
    int bytes = bake(grid, settings, mesh);
    printf("%g %d\n", processor_seconds() - start, bytes);

    dtNavMeshQuery query;
    int nodes =
        std::min(max_nodes, 2 * static_cast<const dtNavMesh &>(mesh).getTile(0)->header->polyCount);
    insist(dtStatusSucceed(query.init(&mesh, nodes)), "make the query");
    std::vector<double> lengths(pairs.count / 4);
    double best = INFINITY;
    for (int pass = 0; pass < passes; pass++) {
        start = processor_seconds();
        for (size_t i = 0; i < lengths.size(); i++) {
            lengths[i] = find_path(query, &pairs.items[4 * i]).length;
        }
        best = std::min(best, (processor_seconds() - start) / double(lengths.size()));
    }
    printf("%g\n", best);
    for (double length : lengths) {
        printf("%.17g\n", length);
    }
    if (count == 7) {
        write_legs(query, pairs, arguments[6]);
    }
    return 0;
}
