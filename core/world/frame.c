/* Records a world as a frame of history, sharing every page that it can. */
#include "world/frame.h"

/* Every page but the last holds between this many entities and twice as many. */
enum { PAGE_ROWS = 128 };

typedef struct frame_builder {
    const sl_update *update;
    const sl_frame *previous; /* or NULL */
    size_t next_old_page;     /* the first page of `previous` that may still be reused */
    sl_frame *frame;
} frame_builder;

static void release_config_page(void *object)
{
    sl_shared_release(((const sl_page *)object)->configs);
}

static void release_parts(void *object)
{
    const sl_frame *frame = object;
    sl_shared_release(frame->overlay);
    sl_shared_release(frame->store);
    for (size_t i = 0; i < frame->page_count; i++) {
        sl_shared_release(frame->pages[i]);
    }
}

static uint64_t last_serial(const sl_page *page)
{
    return page->configs->items[page->configs->count - 1].serial;
}

/* The page of the previous frame that has this serial number or the next higher one; or NULL. */
static const sl_page *old_page_from(frame_builder *builder, uint64_t serial)
{
    const sl_frame *previous = builder->previous;
    for (; previous && builder->next_old_page < previous->page_count; builder->next_old_page++) {
        if (last_serial(previous->pages[builder->next_old_page]) >= serial) {
            return previous->pages[builder->next_old_page];
        }
    }
    return NULL;
}

/*
 * How many entities go on the page that starts at `first`. A page ends where an old one did if it
 * can, so that removing an entity does not shift all the pages after it.
 */
static uint32_t page_length(frame_builder *builder, uint32_t first)
{
    const sl_entity_table *table = builder->update->world->table;
    const sl_entity_row *rows = &table->rows[first];
    uint32_t left = table->count - first;
    if (left <= PAGE_ROWS) {
        return left;
    }
    const sl_page *old = old_page_from(builder, rows[PAGE_ROWS - 1].serial);
    uint32_t length = PAGE_ROWS;
    while (old && length < left && rows[length].serial <= last_serial(old)) {
        length++;
    }
    return length < 2 * PAGE_ROWS ? length : PAGE_ROWS;
}

static bool has_same_configs(const sl_config_page *configs, const sl_entity_row *rows,
                             uint32_t count)
{
    bool same = configs->count == count;
    for (uint32_t i = 0; same && i < count; i++) {
        same = configs->items[i].config == rows[i].config;
    }
    return same;
}

/* Zero and minus zero differ here, because replies print them differently. */
static bool is_identical(double a, double b)
{
    return a == b && signbit(a) == signbit(b);
}

static bool is_identical_vector(sl_vec a, sl_vec b)
{
    return is_identical(a.x, b.x) && is_identical(a.y, b.y);
}

static bool has_same_poses(const sl_page *page, const sl_entity *entities)
{
    bool same = true;
    for (uint32_t i = 0; same && i < page->configs->count; i++) {
        same = is_identical_vector(page->positions[i], entities[i].position) &&
               is_identical_vector(page->poses[i].velocity, entities[i].velocity) &&
               is_identical(page->poses[i].angle, entities[i].angle);
    }
    return same;
}

static const sl_config_page *create_config_page(frame_builder *builder, const sl_entity_row *rows,
                                                uint32_t count)
{
    sl_context *context = builder->update->context;
    sl_config_page *configs =
        sl_shared_create(context, sl_meter_of(builder->frame), sizeof *configs,
                         sl_room_for(count, sizeof(sl_page_entry)), NULL);
    if (!configs) {
        return NULL;
    }
    configs->items = sl_allocate(context, &configs->shared.arena, count, sizeof *configs->items);
    for (; configs->items && configs->count < count; configs->count++) {
        const sl_entity_row *row = &rows[configs->count];
        configs->items[configs->count] = (sl_page_entry){row->serial, row->config};
        configs->reach = sl_max(configs->reach, sl_shape_reach(&row->config->member.entity.shape));
    }
    if (!configs->items) {
        sl_shared_release(configs);
        return NULL;
    }
    builder->frame->new_bytes += sl_shared_bytes(configs);
    return configs;
}

/* Takes over the reference to `configs`. `first` is the index of their first entity. */
static const sl_page *create_page(frame_builder *builder, const sl_config_page *configs,
                                  uint32_t first)
{
    const sl_update *update = builder->update;
    uint32_t count = configs->count;
    size_t room = sl_room_for(count, sizeof(sl_vec)) + sl_room_for(count, sizeof(sl_pose));
    sl_page *page = sl_shared_create(update->context, sl_meter_of(builder->frame), sizeof *page,
                                     room, release_config_page);
    if (!page) {
        sl_shared_release(configs);
        return NULL;
    }
    page->configs = configs;
    page->positions = sl_allocate(update->context, &page->shared.arena, count, sizeof(sl_vec));
    page->poses = sl_allocate(update->context, &page->shared.arena, count, sizeof(sl_pose));
    if (!page->positions || !page->poses) {
        sl_shared_release(page);
        return NULL;
    }
    for (uint32_t i = 0; i < count; i++) {
        const sl_entity *entity = &update->world->entities[first + i];
        bool has_jumped = update->before && update->transitions[first + i] != SL_MOVED;
        page->positions[i] = entity->position;
        page->poses[i] = (sl_pose){entity->velocity, entity->angle, has_jumped};
    }
    builder->frame->new_bytes += sl_shared_bytes(page);
    return page;
}

/* The page that starts with the entity at `first`: the old page, if nothing on it changed. */
static const sl_page *page_from(frame_builder *builder, uint32_t first)
{
    const sl_world *world = builder->update->world;
    const sl_entity_row *rows = &world->table->rows[first];
    const sl_page *old = old_page_from(builder, rows->serial);
    uint32_t count = page_length(builder, first);
    if (!old || !has_same_configs(old->configs, rows, count)) {
        const sl_config_page *configs = create_config_page(builder, rows, count);
        return configs ? create_page(builder, configs, first) : NULL;
    }
    if (has_same_poses(old, &world->entities[first])) {
        return sl_shared_retain(old);
    }
    return create_page(builder, sl_shared_retain(old->configs), first);
}

static bool add_pages(frame_builder *builder)
{
    sl_frame *frame = builder->frame;
    for (uint32_t first = 0; first < builder->update->world->table->count;) {
        const sl_page *page = page_from(builder, first);
        if (!page) {
            return false;
        }
        frame->pages[frame->page_count++] = page;
        frame->own_bytes += sl_shared_bytes(page) + sl_shared_bytes(page->configs);
        first += page->configs->count;
    }
    return true;
}

static void measure_moves(const sl_update *update, const sl_frame *previous, double *max_moves)
{
    uint32_t old_index = 0;
    for (size_t number = 0; number < previous->page_count; number++) {
        const sl_page *page = previous->pages[number];
        double furthest = 0;
        for (uint32_t i = 0; i < page->configs->count; i++) {
            uint32_t index = sl_new_index(update, old_index++);
            if (index != SL_NOWHERE && update->transitions[index] == SL_MOVED) {
                sl_vec move = sl_sub(update->world->entities[index].position, page->positions[i]);
                furthest = sl_max(furthest, sl_magnitude(move));
            }
        }
        max_moves[number] = furthest;
    }
}

static void count_bytes(const sl_update *update, sl_frame *frame)
{
    const sl_world *world = update->world;
    frame->own_bytes += sl_shared_bytes(frame);
    frame->total_bytes =
        frame->own_bytes + sl_overlay_bytes(world->overlay, NULL) + frame->store->bytes;
    if (update->before) {
        frame->new_bytes += sl_shared_bytes(frame) + update->new_config_bytes +
                            sl_overlay_bytes(world->overlay, update->before->overlay);
        for (const sl_config_store *store = frame->store;
             store && store != update->before->table->store; store = store->previous) {
            frame->new_bytes += sl_shared_bytes(store);
        }
    } else {
        frame->new_bytes = frame->total_bytes;
    }
}

const sl_frame *sl_frame_create(const sl_update *update)
{
    sl_context *context = update->context;
    const sl_world *world = update->world;
    const sl_frame *previous = update->before ? sl_latest_frame(&update->before->history) : NULL;
    size_t max_pages = world->table->count / PAGE_ROWS + 1;
    size_t old_pages = previous ? previous->page_count : 0;
    size_t room =
        sl_room_for(max_pages, sizeof(sl_page *)) + sl_room_for(old_pages, sizeof(double));
    sl_frame *frame =
        sl_shared_create(context, sl_meter_of(world->table), sizeof *frame, room, release_parts);
    if (!frame) {
        return NULL;
    }
    frame->time = world->time;
    frame->overlay = sl_shared_retain(world->overlay);
    frame->store = sl_shared_retain(world->table->store);
    frame->pages =
        (const sl_page **)sl_allocate(context, &frame->shared.arena, max_pages, sizeof(sl_page *));
    frame->max_moves = sl_allocate(context, &frame->shared.arena, old_pages, sizeof(double));
    frame_builder builder = {.update = update, .previous = previous, .frame = frame};
    if (!sl_spend(context, world->table->count) || !add_pages(&builder) ||
        !sl_log_flights(update, &frame->shared.arena, &frame->flights)) {
        sl_shared_release(frame);
        return NULL;
    }
    if (previous) {
        measure_moves(update, previous, frame->max_moves);
    }
    count_bytes(update, frame);
    return frame;
}
