#include "world/frame.h"

/* Every page but the last has from this many members up to twice as many. */
enum { PAGE_MEMBERS = 128 };

typedef struct frame_builder {
    const sl_draft *draft;
    const sl_frame *previous; /* or NULL */
    size_t next_old_page;     /* the first page of `previous` that has not been passed */
    sl_frame *frame;
} frame_builder;

static void release_traits(void *block)
{
    const sl_member_page *members = block;
    for (uint32_t i = 0; i < members->count; i++) {
        sl_block_release(members->items[i].traits);
    }
}

static void release_members(void *block)
{
    sl_block_release(((const sl_page *)block)->members);
}

static void release_parts(void *block)
{
    const sl_frame *frame = block;
    sl_block_release(frame->overlay);
    for (size_t i = 0; i < frame->page_count; i++) {
        sl_block_release(frame->pages[i]);
    }
}

static uint64_t last_serial(const sl_page *page)
{
    return page->members->items[page->members->count - 1].serial;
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

/* How many members go on the page that starts at `first`. A page ends where an old one did if it
 * can, so that removing a member does not shift all the pages after it. */
static uint32_t page_length(frame_builder *builder, uint32_t first)
{
    const sl_roster *roster = builder->draft->world->roster;
    const sl_entry *entries = &roster->entries[first];
    uint32_t left = roster->count - first;
    if (left <= PAGE_MEMBERS) {
        return left;
    }
    const sl_page *old = old_page_from(builder, entries[PAGE_MEMBERS - 1].serial);
    uint32_t length = PAGE_MEMBERS;
    while (old && length < left && entries[length].serial <= last_serial(old)) {
        length++;
    }
    return length < 2 * PAGE_MEMBERS ? length : PAGE_MEMBERS;
}

static bool has_same_members(const sl_member_page *members, const sl_entry *entries, uint32_t count)
{
    bool same = members->count == count;
    for (uint32_t i = 0; same && i < count; i++) {
        same = members->items[i].traits == entries[i].traits;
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
    for (uint32_t i = 0; same && i < page->members->count; i++) {
        same = is_identical_vector(page->positions[i], entities[i].position) &&
               is_identical_vector(page->poses[i].velocity, entities[i].velocity) &&
               is_identical(page->poses[i].angle, entities[i].angle);
    }
    return same;
}

static const sl_member_page *create_members(frame_builder *builder, const sl_entry *entries,
                                            uint32_t count)
{
    sl_context *context = builder->draft->context;
    sl_member_page *members =
        sl_block_create(context, sl_meter_of(builder->frame), sizeof *members,
                        sl_room_for(count, sizeof(sl_page_member)), release_traits);
    if (!members) {
        return NULL;
    }
    members->items = sl_allocate(context, &members->block.arena, count, sizeof *members->items);
    for (; members->items && members->count < count; members->count++) {
        const sl_entry *entry = &entries[members->count];
        members->items[members->count] =
            (sl_page_member){entry->serial, sl_block_retain(entry->traits)};
        members->reach =
            sl_max(members->reach, sl_shape_reach(&entry->traits->member.entity.shape));
    }
    if (!members->items) {
        sl_block_release(members);
        return NULL;
    }
    builder->frame->new_bytes += sl_block_bytes(members);
    return members;
}

/* Takes over the reference to the members, who start at `first` in the world. */
static const sl_page *create_page(frame_builder *builder, const sl_member_page *members,
                                  uint32_t first)
{
    const sl_draft *draft = builder->draft;
    uint32_t count = members->count;
    size_t room = sl_room_for(count, sizeof(sl_vec)) + sl_room_for(count, sizeof(sl_pose));
    sl_page *page = sl_block_create(draft->context, sl_meter_of(builder->frame), sizeof *page, room,
                                    release_members);
    if (!page) {
        sl_block_release(members);
        return NULL;
    }
    page->members = members;
    page->positions = sl_allocate(draft->context, &page->block.arena, count, sizeof(sl_vec));
    page->poses = sl_allocate(draft->context, &page->block.arena, count, sizeof(sl_pose));
    if (!page->positions || !page->poses) {
        sl_block_release(page);
        return NULL;
    }
    for (uint32_t i = 0; i < count; i++) {
        const sl_entity *entity = &draft->world->entities[first + i];
        bool has_jumped = draft->before && draft->arrivals[first + i] != SL_MOVED;
        page->positions[i] = entity->position;
        page->poses[i] = (sl_pose){entity->velocity, entity->angle, has_jumped};
    }
    builder->frame->new_bytes += sl_block_bytes(page);
    return page;
}

/* The page that starts with the member at `first`: the old one, if that still holds. */
static const sl_page *page_from(frame_builder *builder, uint32_t first)
{
    const sl_world *world = builder->draft->world;
    const sl_entry *entries = &world->roster->entries[first];
    const sl_page *old = old_page_from(builder, entries->serial);
    uint32_t count = page_length(builder, first);
    if (!old || !has_same_members(old->members, entries, count)) {
        const sl_member_page *members = create_members(builder, entries, count);
        return members ? create_page(builder, members, first) : NULL;
    }
    if (has_same_poses(old, &world->entities[first])) {
        return sl_block_retain(old);
    }
    return create_page(builder, sl_block_retain(old->members), first);
}

static bool add_pages(frame_builder *builder)
{
    sl_frame *frame = builder->frame;
    for (uint32_t first = 0; first < builder->draft->world->roster->count;) {
        const sl_page *page = page_from(builder, first);
        if (!page) {
            return false;
        }
        frame->pages[frame->page_count++] = page;
        frame->own_bytes += sl_block_bytes(page) + sl_block_bytes(page->members);
        first += page->members->count;
    }
    return true;
}

static void measure_steps(const sl_draft *draft, const sl_frame *previous, double *steps)
{
    uint32_t earlier_index = 0;
    for (size_t number = 0; number < previous->page_count; number++) {
        const sl_page *page = previous->pages[number];
        double furthest = 0;
        for (uint32_t i = 0; i < page->members->count; i++) {
            uint32_t index = sl_later_index(draft, earlier_index++);
            if (index != SL_NOWHERE && draft->arrivals[index] == SL_MOVED) {
                sl_vec step = sl_sub(draft->world->entities[index].position, page->positions[i]);
                furthest = sl_max(furthest, sl_magnitude(step));
            }
        }
        steps[number] = furthest;
    }
}

static void count_bytes(const sl_draft *draft, sl_frame *frame)
{
    const sl_world *world = draft->world;
    frame->own_bytes += sl_block_bytes(frame);
    frame->total_bytes =
        frame->own_bytes + sl_overlay_bytes(world->overlay, NULL) + world->roster->trait_bytes;
    if (draft->before) {
        frame->new_bytes += sl_block_bytes(frame) + draft->new_trait_bytes +
                            sl_overlay_bytes(world->overlay, draft->before->overlay);
    } else {
        frame->new_bytes = frame->total_bytes;
    }
}

const sl_frame *sl_frame_create(const sl_draft *draft)
{
    sl_context *context = draft->context;
    const sl_world *world = draft->world;
    const sl_frame *previous = draft->before ? sl_latest_frame(&draft->before->history) : NULL;
    size_t max_pages = world->roster->count / PAGE_MEMBERS + 1;
    size_t old_pages = previous ? previous->page_count : 0;
    size_t room =
        sl_room_for(max_pages, sizeof(sl_page *)) + sl_room_for(old_pages, sizeof(double));
    sl_frame *frame =
        sl_block_create(context, sl_meter_of(world->roster), sizeof *frame, room, release_parts);
    if (!frame) {
        return NULL;
    }
    frame->time = world->time;
    frame->overlay = sl_block_retain(world->overlay);
    frame->pages =
        (const sl_page **)sl_allocate(context, &frame->block.arena, max_pages, sizeof(sl_page *));
    frame->steps = sl_allocate(context, &frame->block.arena, old_pages, sizeof(double));
    frame_builder builder = {.draft = draft, .previous = previous, .frame = frame};
    if (!sl_spend(context, world->roster->count) || !add_pages(&builder)) {
        sl_block_release(frame);
        return NULL;
    }
    if (previous) {
        measure_steps(draft, previous, frame->steps);
    }
    count_bytes(draft, frame);
    return frame;
}
