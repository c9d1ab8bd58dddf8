/* Embree 3, with each wall as an upright quad in a high-quality tree. The setting `calls` picks how
 * rays are handed over. */
#include "peer.h"

#include <embree3/rtcore.h>
#include <stdalign.h>
#include <stdlib.h>
#ifdef __SSE3__
#include <pmmintrin.h>
#endif

typedef enum call_style { SINGLE_RAYS, PACKETS, STREAMS, COHERENT_STREAMS } call_style;

enum { PACKET_SIZE = 8, STREAM_SIZE = 256 };

static RTCScene walls;
static struct RTCIntersectContext context;
static call_style calls;

static void fill_quads(RTCGeometry quads, const segment *pieces, size_t count)
{
    float(*vertices)[3] = rtcSetNewGeometryBuffer(quads, RTC_BUFFER_TYPE_VERTEX, 0,
                                                  RTC_FORMAT_FLOAT3, sizeof *vertices, 4 * count);
    unsigned *corners = rtcSetNewGeometryBuffer(quads, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT4,
                                                4 * sizeof *corners, count);
    for (unsigned i = 0; i < 4 * count; i++) {
        unsigned corner = i % 4;
        point end = corner == 0 || corner == 3 ? pieces[i / 4].a : pieces[i / 4].b;
        vertices[i][0] = (float)end.x;
        vertices[i][1] = (float)end.y;
        vertices[i][2] = corner < 2 ? -1 : 1;
        corners[i] = i;
    }
}

void peer_index_walls(const bench_scene *scene)
{
#ifdef __SSE3__
    /* Embree is meant to run with denormal numbers off. */
    _mm_setcsr(_mm_getcsr() | _MM_FLUSH_ZERO_ON | _MM_DENORMALS_ZERO_ON);
#endif

    RTCDevice device = rtcNewDevice("threads=1");
    RTCGeometry quads = rtcNewGeometry(device, RTC_GEOMETRY_TYPE_QUAD);
    size_t count = 0;
    segment *pieces = peer_wall_pieces(scene, &count);
    fill_quads(quads, pieces, count);
    free(pieces);
    rtcCommitGeometry(quads);

    walls = rtcNewScene(device);
    rtcSetSceneBuildQuality(walls, RTC_BUILD_QUALITY_HIGH);
    rtcAttachGeometry(walls, quads);
    rtcCommitScene(walls);
    if (rtcGetDeviceError(device) != RTC_ERROR_NONE) {
        bench_fail("Embree could not build its tree");
    }

    calls = (call_style)bench_setting("calls");
    rtcInitIntersectContext(&context);
    if (calls == COHERENT_STREAMS) {
        context.flags = RTC_INTERSECT_CONTEXT_FLAG_COHERENT;
    }
}

static struct RTCRay ray_of(const segment *line)
{
    return (struct RTCRay){
        .org_x = (float)line->a.x,
        .org_y = (float)line->a.y,
        .dir_x = (float)(line->b.x - line->a.x),
        .dir_y = (float)(line->b.y - line->a.y),
        .tfar = 1,
        .mask = ~0U,
    };
}

/* A ray that hit has been shortened: to minus infinity, by a test of occlusion. */
static double fraction_of(float far)
{
    if (far >= 1) {
        return -1;
    }
    return far > 0 ? far : 0;
}

static void trace_single(const segment *line, bool closest, double *fraction)
{
    struct RTCRayHit one;
    one.ray = ray_of(line);
    one.hit.geomID = RTC_INVALID_GEOMETRY_ID;
    if (closest) {
        rtcIntersect1(walls, &context, &one);
    } else {
        rtcOccluded1(walls, &context, &one.ray);
    }
    *fraction = fraction_of(one.ray.tfar);
}

static void trace_packet(const segment *lines, size_t count, bool closest, double *fractions)
{
    alignas(32) int valid[PACKET_SIZE] = {0};
    struct RTCRayHit8 packet;
    packet.ray = (struct RTCRay8){0};
    for (size_t i = 0; i < count; i++) {
        struct RTCRay ray = ray_of(&lines[i]);
        valid[i] = -1;
        packet.ray.org_x[i] = ray.org_x;
        packet.ray.org_y[i] = ray.org_y;
        packet.ray.dir_x[i] = ray.dir_x;
        packet.ray.dir_y[i] = ray.dir_y;
        packet.ray.tfar[i] = ray.tfar;
        packet.ray.mask[i] = ray.mask;
        packet.hit.geomID[i] = RTC_INVALID_GEOMETRY_ID;
    }
    if (closest) {
        rtcIntersect8(valid, walls, &context, &packet);
    } else {
        rtcOccluded8(valid, walls, &context, &packet.ray);
    }
    for (size_t i = 0; i < count; i++) {
        fractions[i] = fraction_of(packet.ray.tfar[i]);
    }
}

static void trace_stream(const segment *lines, size_t count, bool closest, double *fractions)
{
    struct RTCRayHit stream[STREAM_SIZE];
    for (size_t i = 0; i < count; i++) {
        stream[i].ray = ray_of(&lines[i]);
        stream[i].hit.geomID = RTC_INVALID_GEOMETRY_ID;
    }
    if (closest) {
        rtcIntersect1M(walls, &context, stream, (unsigned)count, sizeof *stream);
    } else {
        rtcOccluded1M(walls, &context, &stream->ray, (unsigned)count, sizeof *stream);
    }
    for (size_t i = 0; i < count; i++) {
        fractions[i] = fraction_of(stream[i].ray.tfar);
    }
}

void peer_trace(const segment *lines, size_t count, bool closest, double *fractions)
{
    if (calls == SINGLE_RAYS) {
        for (size_t i = 0; i < count; i++) {
            trace_single(&lines[i], closest, &fractions[i]);
        }
        return;
    }
    size_t group = calls == PACKETS ? PACKET_SIZE : STREAM_SIZE;
    for (size_t i = 0; i < count; i += group) {
        size_t taken = count - i < group ? count - i : group;
        (calls == PACKETS ? trace_packet : trace_stream)(lines + i, taken, closest, fractions + i);
    }
}

const bench_job bench_jobs[] = {
    {"lines", peer_index_walls, peer_run_lines},
    {"rays", peer_index_walls, peer_run_rays},
    {"sight", peer_prepare_sight, peer_run_sight},
    {0},
};
