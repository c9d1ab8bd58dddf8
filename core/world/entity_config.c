/* Checks an entity's fields, and stores them where successive worlds can share them. */
#include "world/entity_config.h"

#include "geometry/check.h"
#include "scene/entity_set.h"
#include "world/entity_fields.h"
#include "world/projectile/projectiles.h"

static bool check_sense(sl_context *context, const sl_sense *sense)
{
    return !sense || (sl_check_limit(context, "range", sense->range) &&
                      sl_check_amount(context, "margin", sense->margin) &&
                      sl_check_amount(context, "linger", sense->linger));
}

static bool check_member(sl_context *context, const sl_member *member)
{
    bool is_valid =
        sl_check_entity(context, &member->entity) && sl_check_amount(context, "mass", member->mass);
    for (size_t kind = 0; is_valid && kind < SL_SENSE_KINDS; kind++) {
        is_valid = check_sense(context, member->senses[kind]);
    }
    return is_valid && (!member->projectile || sl_check_projectile(context, member));
}

/* Fills in what follows from other fields. The member is a deep copy, so it may be written to. */
static void derive_fields(sl_member *member)
{
    member->mass = member->mass > 0 ? member->mass : 1;
    member->entity.sensor = member->senses[SL_SENSOR] || member->projectile;
    for (size_t kind = 0; kind < SL_SENSE_KINDS; kind++) {
        if (member->senses[kind]) {
            ((sl_sense *)member->senses[kind])->filter.subject = member->entity.id;
        }
    }
}

const sl_entity_config *sl_entity_config_create(sl_context *context, sl_meter meter,
                                                const sl_member *member)
{
    size_t room = sl_fields_room(member);
    if (!check_member(context, member) || !sl_spend(context, 32 + room / 16)) {
        return NULL;
    }
    sl_entity_config *config = sl_shared_create(context, meter, sizeof *config, room, NULL);
    if (!config) {
        return NULL;
    }
    config->member = *member;
    if (!sl_copy_fields(context, &config->shared.arena, &config->member)) {
        sl_shared_release(config);
        return NULL;
    }
    derive_fields(&config->member);
    return config;
}
