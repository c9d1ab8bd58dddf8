/* POST /overlap: how two shapes meet, what a shape overlaps, or all overlapping pairs. */
#include <sightline/proximity.h>

#include "queries/arguments.h"

typedef struct overlap_request {
    scene_request scene;
    const value *a, *b, *shape;
    bool pairs;
    sl_wall_filter walls;
} overlap_request;

enum { A, B, SHAPE, PAIRS, CHANNEL };

static const field fields[] = {
    [A] = {"a", read_later, offsetof(overlap_request, a)},
    [B] = {"b", read_later, offsetof(overlap_request, b)},
    [SHAPE] = {"shape", read_later, offsetof(overlap_request, shape)},
    [PAIRS] = {"pairs", read_flag, offsetof(overlap_request, pairs)},
    [CHANNEL] = {"channel", read_channel, offsetof(overlap_request, walls.channel)},
};
static const field_table table = FIELD_TABLE(fields, &search_table);

#define USAGE "/overlap takes a and b, or a shape, or \"pairs\": true"

static const field_form two_form = {FIELD(A) | FIELD(B), FIELD(PAIRS), USAGE};
static const field_form shape_form = {FIELD(SHAPE), FIELD(PAIRS) | FIELD(CHANNEL), USAGE};
static const field_form pairs_form = {FIELD(PAIRS), 0, USAGE};

static bool answer_two(query_call *call, overlap_request *request)
{
    sl_shape a;
    sl_shape b;
    sl_relation relation;
    if (!read_shape_argument(call, request->a, &request->scene.filter, &a) ||
        !read_shape_argument(call, request->b, &request->scene.filter, &b) ||
        !query_check(call, sl_relate(call->in.context, &a, &b, &relation))) {
        return false;
    }
    put_flag(call->out, "overlap", relation.overlap);
    put_flag(call->out, "touching", relation.touching);
    put_number(call->out, "distance", relation.distance);
    if (relation.overlap) {
        put_number(call->out, "depth", relation.depth);
        put_vector(call->out, "normal", relation.normal);
    }
    return true;
}

static bool answer_shape(query_call *call, overlap_request *request)
{
    sl_context *context = call->in.context;
    sl_filter *filter = &request->scene.filter;
    sl_shape shape;
    sl_entity_list entities;
    sl_wall_list walls;
    if (!read_shape_argument(call, request->shape, filter, &shape) ||
        !query_needs_entities(call, area_swept_by(&shape, (sl_vec){0}, (sl_vec){0})) ||
        !query_check(
            call, sl_overlapping_entities(context, call->view.scene, &shape, filter, &entities)) ||
        !query_check(call, sl_overlapping_walls(context, call->view.scene, &shape, &walls))) {
        return false;
    }
    put_entity_ids(call->out, "entities", entities);
    put_list(call->out, "walls");
    for (size_t i = 0; i < walls.count; i++) {
        put_id(call->out, NULL, walls.items[i]->id);
    }
    put_list_end(call->out);
    return true;
}

static bool answer_pairs(query_call *call, const sl_filter *filter)
{
    sl_pair_list pairs;
    if (!query_needs_all_entities(call) ||
        !query_check(call,
                     sl_overlapping_pairs(call->in.context, call->view.scene, filter, &pairs))) {
        return false;
    }
    put_list(call->out, "pairs");
    for (size_t i = 0; i < pairs.count && call->out->state == BUFFER_OK; i++) {
        put_list(call->out, NULL);
        put_id(call->out, NULL, pairs.items[i].first->id);
        put_id(call->out, NULL, pairs.items[i].second->id);
        put_list_end(call->out);
    }
    put_list_end(call->out);
    return true;
}

static bool answer(query_call *call, const value *json)
{
    overlap_request request = {0};
    field_record record;
    if (!query_begin(call, json, &table, &request, &record) ||
        !query_filter_walls(call, request.walls)) {
        return false;
    }
    if (request.pairs) {
        return check_form(&call->in, &record, &pairs_form) &&
               answer_pairs(call, &request.scene.filter);
    }
    if (request.shape) {
        return check_form(&call->in, &record, &shape_form) && answer_shape(call, &request);
    }
    return check_form(&call->in, &record, &two_form) && answer_two(call, &request);
}

const query_type overlap_query = {"overlap", answer};
