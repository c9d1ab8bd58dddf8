/* Reads and writes projectiles by the lists in entity_fields.h, and writes their events. */
#include "schema/projectiles.h"

#include "schema/entities.h"
#include "schema/field_writers.h"
#include "schema/walls.h"

/* JSON does not tell settings from state, so both are read into one struct. */
typedef struct projectile_parts {
    sl_projectile settings;
    sl_projectile_state state;
    sl_homing homing;
} projectile_parts;

static projectile_parts default_parts(void)
{
    return (projectile_parts){.settings = sl_default_projectile(), .homing = sl_default_homing()};
}

static sl_member *member_of(const sl_projectile *const *projectile)
{
    return (sl_member *)((const char *)projectile - offsetof(sl_member, projectile));
}

const char *const guidance_names[] = {
    [SL_PURSUIT] = "pursuit", [SL_LEAD] = "lead", [SL_PROPORTIONAL] = "proportional"};

static const char *const acquire_names[] = {
    [SL_ACQUIRE_NEAREST] = "nearest", [SL_ACQUIRE_FIRST] = "first", [SL_ACQUIRE_NONE] = "none"};

bool read_guidance(decoder *in, const value *json, void *out)
{
    size_t index = 0;
    bool known = read_keyword(in, json, guidance_names, COUNT_OF(guidance_names), &index);
    *(sl_guidance *)out = (sl_guidance)index;
    return known;
}

bool read_acquire(decoder *in, const value *json, void *out)
{
    size_t index = 0;
    bool known = read_keyword(in, json, acquire_names, COUNT_OF(acquire_names), &index);
    *(sl_acquire *)out = (sl_acquire)index;
    return known;
}

#define AS_FIELD(name, place, read, write) {name, read, offsetof(projectile_parts, place)},

static const field homing_fields[] = {HOMING_FIELDS(AS_FIELD)};
static const field_table homing_table = FIELD_TABLE(homing_fields, NULL);

/* `out` is the whole projectile_parts, since a lock is part of the state. */
static bool read_homing(decoder *in, const value *json, void *out)
{
    projectile_parts *parts = out;
    parts->settings.homing = json->kind != VALUE_FLAG || json->flag ? &parts->homing : NULL;
    if (json->kind != VALUE_OBJECT) {
        return json->kind == VALUE_FLAG || refuse_value(in, json, "true, false or an object");
    }
    return read_fields(in, json, &homing_table, parts, &(field_record){0});
}

static const field projectile_fields[] = {
    PROJECTILE_FIELDS(AS_FIELD){"homing", read_homing, 0},
    FILTER_FIELDS(offsetof(projectile_parts, settings.filter))};
static const field_table projectile_table = FIELD_TABLE(projectile_fields, NULL);

bool read_projectile(decoder *in, const value *json, void *out)
{
    const projectile_parts defaults = default_parts();
    projectile_parts *parts = NULL;
    if (!read_setting(in, json, &projectile_table, &defaults, sizeof defaults, (void *)&parts,
                      &(field_record){0})) {
        return false;
    }
    if (parts) {
        member_of(out)->projectile = &parts->settings;
        member_of(out)->projectile_state = parts->state;
    }
    return true;
}

static void write_channel(buffer *out, const char *name, const sl_channel *channel,
                          const sl_channel *usual)
{
    if (*channel != *usual) {
        put_text(out, name, *channel == SL_SIGHT ? "sight" : "motion");
    }
}

static void write_guidance(buffer *out, const char *name, const sl_guidance *guidance,
                           const sl_guidance *usual)
{
    if (*guidance != *usual) {
        put_text(out, name, guidance_names[*guidance]);
    }
}

static void write_acquire(buffer *out, const char *name, const sl_acquire *acquire,
                          const sl_acquire *usual)
{
    if (*acquire != *usual) {
        put_text(out, name, acquire_names[*acquire]);
    }
}

/* Ends an object whose name was written at `start`. An empty one is written as true. */
static void end_setting(buffer *out, const char *name, size_t start)
{
    if (out->state == BUFFER_OK && out->data[out->length - 1] == '{') {
        out->length = start;
        put_flag(out, name, true);
    } else {
        put_object_end(out);
    }
}

#define WRITE_FIELD(name, place, read, write) write(out, name, &parts.place, &defaults.place);

void write_projectile(buffer *out, const char *name, const sl_projectile *const *projectile,
                      const sl_projectile *const *usual)
{
    if (*projectile == *usual) {
        return;
    }
    const projectile_parts defaults = default_parts();
    projectile_parts parts = {**projectile, member_of(projectile)->projectile_state,
                              defaults.homing};
    size_t start = out->length;
    put_object(out, name);
    PROJECTILE_FIELDS(WRITE_FIELD)
    if (parts.settings.homing) {
        parts.homing = *parts.settings.homing;
        size_t homing_start = out->length;
        put_object(out, "homing");
        HOMING_FIELDS(WRITE_FIELD)
        end_setting(out, "homing", homing_start);
    }
    put_filter(out, &parts.settings.filter);
    end_setting(out, name, start);
}

static void put_blast(buffer *out, const sl_projectile_event *event)
{
    put_list(out, "blast");
    for (size_t i = 0; i < event->victim_count; i++) {
        put_object(out, NULL);
        put_id(out, "id", event->victims[i].id);
        put_number(out, "distance", event->victims[i].distance);
        put_number(out, "exposure", event->victims[i].exposure);
        put_object_end(out);
    }
    put_list_end(out);
}

static void put_event(buffer *out, const sl_projectile_event *event)
{
    static const char *const kinds[] = {[SL_EVENT_BOUNCE] = "bounce",
                                        [SL_EVENT_HIT] = "hit",
                                        [SL_EVENT_WALL] = "wall",
                                        [SL_EVENT_LOCK] = "lock",
                                        [SL_EVENT_EXPIRED] = "expired"};
    put_object(out, NULL);
    put_id(out, "id", event->id);
    put_text(out, "event", kinds[event->kind]);
    put_number(out, "time", event->time);
    put_vector(out, "position", event->position);
    put_vector(out, "velocity", event->velocity);
    if (event->wall) {
        put_id(out, "wall", event->wall->id);
    } else if (event->entity.kind != SL_ID_NONE) {
        put_id(out, "entity", event->entity);
    }
    if (event->wall || event->kind == SL_EVENT_HIT) {
        put_vector(out, "normal", event->normal);
    }
    if (event->ended) {
        put_flag(out, "ended", true);
    }
    if (event->has_blast) {
        put_blast(out, event);
    }
    put_object_end(out);
}

void put_projectile_events(buffer *out, const char *name, sl_projectile_events events)
{
    put_list(out, name);
    for (size_t i = 0; i < events.count && out->state == BUFFER_OK; i++) {
        put_event(out, &events.items[i]);
    }
    put_list_end(out);
}
