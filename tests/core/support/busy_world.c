#include "support/busy_world.h"

#include "support/harness.h"
#include "support/random.h"

enum { CHANGES = 4, SHOTS = 6, FIRST_SHOT_ID = 1 << 20 };

static const sl_id LAYERS[] = {{.kind = SL_ID_TEXT, .length = 4, .text = "body"}};
static const sl_filter BODIES = {.has_layers = true, .layers = {LAYERS, COUNT(LAYERS)}};

static field ground_for(size_t member_count)
{
    return (field){{0, 0}, 4 * sqrt((double)member_count), 0};
}

static sl_member random_member(sl_context *context, const field *ground, uint64_t id)
{
    static const sl_sense senses[] = {
        [SL_WATCH] = {.has_range = true, .range = 10, .linger = 2},
        [SL_CULL] = {.margin = 0.5, .linger = 1},
        [SL_SENSOR] = {.filter = {.has_layers = true, .layers = {LAYERS, COUNT(LAYERS)}}},
    };
    sl_member member = {.entity = *random_entities(context, ground, 1, 2)};
    member.entity.id = sl_id_number(id);
    member.entity.team = id % 2 ? sl_id_text("red", 3) : sl_id_number(id % 3);
    member.entity.layers = BODIES.layers;
    member.entity.range = 7;
    for (size_t kind = 0; kind < SL_SENSE_KINDS; kind++) {
        member.senses[kind] = random_below(kind + 2) == 0 ? &senses[kind] : NULL;
    }
    return member;
}

sl_world_setup busy_setup(sl_context *context, size_t member_count)
{
    field ground = ground_for(member_count);
    sl_member *members = sl_context_allocate(context, member_count, sizeof *members);
    for (size_t i = 0; i < member_count; i++) {
        members[i] = random_member(context, &ground, i);
    }
    return (sl_world_setup){.walls = random_walls(context, &ground, member_count / 2, 4),
                            .wall_count = member_count / 2,
                            .members = members,
                            .member_count = member_count,
                            .history = 4};
}

static sl_placement random_placement(sl_context *context, const sl_world *world, size_t count)
{
    sl_id *ids = sl_context_allocate(context, count, sizeof *ids);
    double *positions = sl_context_allocate(context, 2 * count, sizeof *positions);
    for (size_t i = 0; i < count; i++) {
        sl_entity entity = sl_world_member(world, i).entity;
        ids[i] = entity.id;
        positions[2 * i] = entity.position.x + random_between(-1, 1);
        positions[2 * i + 1] = entity.position.y + random_between(-1, 1);
    }
    return (sl_placement){.ids = {ids, count}, .positions = positions};
}

static sl_member_change random_shot(sl_context *context, const field *ground, uint64_t id)
{
    static const sl_homing homing = {.turn_rate = 90, .hit_radius = 0.2, .range = 5};
    static const sl_projectile kinds[] = {
        {.restitution = 1, .lifetime = 2.5},
        {.restitution = 0.5, .lifetime = 1.5, .blast = 3},
        {.filter = {.has_layers = true, .layers = {LAYERS, COUNT(LAYERS)}},
         .lifetime = 2.5,
         .homing = &homing},
    };
    sl_member shot = {.entity = sl_entity_at(random_entities(context, ground, 1, 2)->position),
                      .projectile = &kinds[id % COUNT(kinds)],
                      .projectile_state = {.bounces = 2, .pierce = 1}};
    shot.entity.id = sl_id_number(id);
    shot.entity.velocity = (sl_vec){random_between(-4, 4), random_between(-4, 4)};
    shot.entity.layers = BODIES.layers;
    return (sl_member_change){shot, ~0U, false};
}

static size_t count_bodies(const sl_world *world)
{
    size_t count = 0;
    for (size_t i = 0; i < sl_world_summarize(world).member_count; i++) {
        count += !sl_world_member(world, i).projectile;
    }
    return count;
}

/* Those removed are added again, so the bodies' ids stay the same. */
sl_tick busy_tick(sl_context *context, const sl_world *world)
{
    sl_world_summary summary = sl_world_summarize(world);
    size_t body_count = count_bodies(world);
    field ground = ground_for(body_count);
    sl_id *ids = sl_context_allocate(context, CHANGES, sizeof *ids);
    sl_member_change *upsert = sl_context_allocate(context, CHANGES + SHOTS, sizeof *upsert);
    sl_wall_change *walls = sl_context_allocate(context, CHANGES, sizeof *walls);
    sl_slide *slides = sl_context_allocate(context, CHANGES, sizeof *slides);
    size_t first = random_below(body_count - CHANGES);
    for (size_t i = 0; i < CHANGES; i++) {
        ids[i] = sl_id_number(first + i);
        upsert[i] = (sl_member_change){random_member(context, &ground, first + i), ~0U, i % 2};
        walls[i] = (sl_wall_change){*random_walls(context, &ground, 1, 4), ~0U};
        walls[i].wall.id = sl_id_number(i);
        slides[i] = (sl_slide){.id = ids[i], .by = {3, 2}, .filter = BODIES};
        slides[i].push = i % 2 ? &BODIES : NULL;
        slides[i].options.up.y = i >= CHANGES / 2;
    }
    for (size_t i = 0; i < SHOTS; i++) {
        upsert[CHANGES + i] =
            random_shot(context, &ground, FIRST_SHOT_ID + SHOTS * summary.tick + i);
    }
    return (sl_tick){.has_time = true,
                     .time = summary.time + 1,
                     .remove = {ids, CHANGES / 2},
                     .remove_walls = {&walls[0].wall.id, 1},
                     .upsert = upsert,
                     .upsert_count = CHANGES + SHOTS,
                     .upsert_walls = walls,
                     .upsert_wall_count = CHANGES,
                     .place = random_placement(context, world, summary.member_count),
                     .slide = slides,
                     .slide_count = CHANGES,
                     .full = true};
}

static uint64_t mix(uint64_t digest, uint64_t value)
{
    return (digest ^ value) * UINT64_C(0x100000001b3) + 1;
}

static uint64_t mix_position(uint64_t digest, sl_vec position)
{
    uint64_t bits[2];
    memcpy(bits, &position, sizeof bits);
    return mix(mix(digest, bits[0]), bits[1]);
}

static uint64_t mix_ids(uint64_t digest, sl_id_list ids)
{
    for (size_t i = 0; i < ids.count; i++) {
        digest = mix(digest, ids.items[i].number);
    }
    return mix(digest, ids.count);
}

uint64_t busy_digest(const sl_tick *tick, const sl_tick_report *report)
{
    uint64_t digest = 0;
    for (size_t kind = 0; kind < SL_SENSE_KINDS; kind++) {
        for (size_t i = 0; i < report->changes[kind].count; i++) {
            const sl_set_change *row = &report->changes[kind].items[i];
            digest = mix_ids(mix_ids(mix_ids(digest, row->entered), row->left), row->seen);
        }
    }
    for (size_t i = 0; i < tick->slide_count; i++) {
        digest = mix_position(digest, report->slid[i].position);
        for (size_t j = 0; j < report->pushed[i].count; j++) {
            digest = mix_position(digest, report->pushed[i].items[j].position);
        }
    }
    for (size_t i = 0; i < report->projectiles.count; i++) {
        const sl_projectile_event *event = &report->projectiles.items[i];
        digest = mix(mix(mix(digest, event->id.number), event->kind), event->victim_count);
        digest = mix_position(digest, event->position);
    }
    return digest;
}

uint64_t busy_step(sl_context *context, sl_world **world, sl_crew crew)
{
    sl_tick tick = busy_tick(context, *world);
    tick.crew = crew;
    sl_world *next = NULL;
    sl_tick_report report;
    assert_ok(sl_world_tick(context, *world, &tick, &next, &report));
    uint64_t digest = busy_digest(&tick, &report);
    sl_world_release(*world);
    *world = next;
    return digest;
}
