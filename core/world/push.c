/*
 * Applies a slide that pushes other entities. The pusher's path is found first, as if the entities
 * that it pushes were not there. Then, for each leg of that path, it shoves what is in its way,
 * moves, and carries its riders after it.
 */
#include "world/shove.h"

/* An entity that stands on the pusher, or on another rider. */
typedef struct rider {
    uint32_t entity;
    size_t support; /* an earlier place in the list */
    sl_vec start;   /* where it was when this leg began */
} rider;

/* The pusher comes first. */
typedef SL_LIST(rider) riders;

sl_pushing *sl_begin_pushing(const sl_update *update, const uint32_t *movers)
{
    sl_context *context = update->context;
    sl_arena *scratch = &context->scratch;
    uint32_t count = update->world->table->count;
    sl_pushing pushing = {
        .context = context,
        .own_slides =
            (const sl_slide **)sl_allocate_zeroed(context, scratch, count, sizeof(sl_slide *)),
        .records = sl_allocate_zeroed(context, scratch, count, sizeof(sl_push_record)),
        .listed = SL_SCRATCH(context, uint32_t, count),
    };
    for (size_t i = update->tick->slide_count; pushing.own_slides && i-- > 0;) {
        pushing.own_slides[movers[i]] = &update->tick->slide[i];
        pushing.widest_skin = sl_max(pushing.widest_skin, update->tick->slide[i].skin);
    }
    return sl_duplicate(context, scratch, &pushing, 1, sizeof pushing);
}

/* The ids that the pusher's own filter excludes, and those of the pushables within the radius. */
static sl_id_list ids_to_pass(const sl_pushing *pushing, double radius)
{
    sl_context *context = pushing->context;
    sl_vec center = sl_pushed_entity(pushing, pushing->pusher)->position;
    sl_indices near = sl_slide_index_near(pushing->index, center, center, radius);
    sl_id_list excluded = pushing->slide->filter.exclude;
    SL_LIST(sl_id) ids = {0};
    for (size_t i = 0; i < excluded.count; i++) {
        SL_PUSH(context, &ids, excluded.items[i]);
    }
    for (size_t i = 0; i < near.count; i++) {
        if (sl_selects_index(context, &pushing->pushables, near.items[i])) {
            SL_PUSH(context, &ids, sl_pushed_entity(pushing, near.items[i])->id);
        }
    }
    return (sl_id_list){ids.items, ids.count};
}

static bool find_path(const sl_pushing *pushing, sl_movement *movement)
{
    sl_context *context = pushing->context;
    sl_move_query query =
        sl_query_for_slide(context, sl_pushed_entity(pushing, pushing->pusher), pushing->slide);
    double travel = sl_length(query.by) + query.options.step + query.options.snap;
    double reach = sl_shape_reach(&query.shape) + query.skin;
    /* Walls may push the body out by any distance, so a wider search may have to follow. */
    for (double allowed = reach + travel; !sl_failed(context);) {
        if (query.filter.has_layers) {
            query.filter.exclude = ids_to_pass(pushing, allowed + travel + reach);
        }
        if (!sl_nested(context, sl_move(context, &pushing->index->scene, &query, movement))) {
            break;
        }
        double distance = sl_distance(query.position, movement->position);
        if (!query.filter.has_layers || distance <= allowed) {
            return true;
        }
        allowed = 2 * distance;
    }
    return false;
}

/* Whether the entity would be grounded if the support were the only thing in the world. */
static bool stands_on(const sl_pushing *pushing, uint32_t entity, uint32_t support)
{
    sl_arena_mark mark = sl_arena_save(&pushing->context->scratch);
    const sl_scene no_walls = sl_scene_of_groups(NULL, 0);
    sl_move_query query = sl_pushed_move(pushing, entity, (sl_vec){0, 0});
    query.options.up = pushing->slide->options.up;
    const sl_indices solids = {.items = &support, .count = 1};
    bool is_grounded = sl_move_among(pushing, query, &no_walls, solids).grounded;
    sl_arena_rewind(&pushing->context->scratch, mark);
    return is_grounded;
}

static riders find_riders(sl_pushing *pushing)
{
    sl_context *context = pushing->context;
    riders found = {0};
    SL_PUSH(context, &found, (rider){.entity = pushing->pusher});
    for (size_t next = 0; next < found.count && !sl_is_zero(pushing->slide->options.up); next++) {
        uint32_t support = found.items[next].entity;
        const sl_entity *body = sl_pushed_entity(pushing, support);
        /* A character stands on a floor that is a little further off than its skin. */
        double gap = 2 * pushing->widest_skin + sl_shape_reach(&body->shape) / 8;
        sl_indices near = sl_slide_index_near(pushing->index, body->position, body->position,
                                              sl_shape_reach(&body->shape) + gap);
        for (size_t i = 0; i < near.count; i++) {
            uint32_t entity = near.items[i];
            if (!pushing->records[entity].is_rider &&
                sl_selects_index(context, &pushing->pushables, entity) &&
                stands_on(pushing, entity, support)) {
                sl_record_of(pushing, entity)->is_rider = true;
                SL_PUSH(context, &found, (rider){.entity = entity, .support = next});
            }
        }
    }
    return found;
}

static sl_vec moved_on_this_leg(const sl_pushing *pushing, const rider *one)
{
    return sl_sub(sl_pushed_entity(pushing, one->entity)->position, one->start);
}

/* A shove may already have taken a rider some of the way, so only the rest is added. */
static void carry(sl_pushing *pushing, const rider *one, const rider *support)
{
    sl_vec by = sl_sub(moved_on_this_leg(pushing, support), moved_on_this_leg(pushing, one));
    if (!pushing->records[one->entity].is_stuck && !sl_is_zero(by)) {
        sl_displace(pushing, one->entity, by);
    }
}

static void follow_leg(sl_pushing *pushing, riders aboard, sl_vec to)
{
    for (size_t i = 0; i < aboard.count; i++) {
        aboard.items[i].start = sl_pushed_entity(pushing, aboard.items[i].entity)->position;
    }
    sl_clear_way(pushing, to);
    sl_slide_index_move(pushing->index, pushing->pusher, &(sl_movement){.position = to});
    for (size_t i = 1; i < aboard.count && sl_spend(pushing->context, 4); i++) {
        carry(pushing, &aboard.items[i], &aboard.items[aboard.items[i].support]);
    }
}

/* Also clears the records for the next slide. */
static sl_displacements list_pushed(sl_pushing *pushing)
{
    sl_sort_indices(pushing->listed, pushing->listed_count);
    sl_displacement *items = SL_RESULT(pushing->context, sl_displacement, pushing->listed_count);
    size_t count = 0;
    for (size_t i = 0; items && i < pushing->listed_count; i++) {
        sl_push_record *record = &pushing->records[pushing->listed[i]];
        const sl_entity *entity = sl_pushed_entity(pushing, pushing->listed[i]);
        if (record->has_moved || record->is_stuck) {
            items[count++] = (sl_displacement){entity->id, entity->position, record->is_stuck};
        }
        *record = (sl_push_record){0};
    }
    pushing->listed_count = 0;
    return (sl_displacements){items, count};
}

bool sl_slide_and_push(sl_pushing *pushing, sl_slide_index *index, size_t number,
                       sl_movement *movement, sl_displacements *pushed)
{
    sl_context *context = pushing->context;
    if (!sl_slide_index_refresh(index, number)) {
        return false;
    }
    sl_arena_mark mark = sl_arena_save(&context->scratch);
    pushing->index = index;
    pushing->slide = &index->update->tick->slide[number];
    pushing->pusher = index->movers[number];
    sl_filter filter = *pushing->slide->push;
    filter.subject = pushing->slide->id;
    pushing->pushables = sl_select(context, &index->set, &filter);
    if (find_path(pushing, movement)) {
        riders aboard = find_riders(pushing);
        for (size_t i = 0; i < movement->corner_count; i++) {
            follow_leg(pushing, aboard, movement->corners[i]);
        }
        follow_leg(pushing, aboard, movement->position);
        *pushed = list_pushed(pushing);
    }
    sl_arena_rewind(&context->scratch, mark);
    return !sl_failed(context);
}
