#include "support/landscape.h"

#include "support/harness.h"

static void add_walls(sl_context *context, landscape *land)
{
    land->walls = random_walls(context, &land->ground, land->wall_count, land->unit);
    const sl_wall *crowded = random_walls(context, &land->crowd, land->wall_count, land->unit / 2);
    for (size_t i = 0; i < land->wall_count; i++) {
        sl_wall *wall = &land->walls[i];
        if (i % 2) {
            *wall = crowded[i];
        } else if (i % 100 == 0) {
            sl_vec a = random_point(&land->ground);
            wall->shape = sl_segment(a, random_point(&land->ground));
        }
        wall->open = random_below(30) == 0;
        wall->blocks = random_below(10) == 0 ? (unsigned)random_below(8) : SL_ALL_CHANNELS;
        wall->one_way = wall->shape.kind == SL_SEGMENT && random_below(10) == 0;
    }
}

static void add_entities(sl_context *context, landscape *land)
{
    land->entities =
        random_entities(context, &land->ground, land->entity_count, land->unit / 3 * 2);
    for (size_t i = 0; i < land->entity_count; i++) {
        sl_entity *entity = &land->entities[i];
        if (i % 2) {
            entity->position = random_point(&land->crowd);
        } else if (i % 50 == 0) {
            entity->shape = sl_circle((sl_vec){0, 0}, land->unit * 8);
        }
        entity->sensor = random_below(20) == 0;
    }
}

landscape random_landscape(sl_context *context, size_t variant, size_t walls, size_t entities)
{
    field small = FIELDS[variant % FIELD_COUNT];
    landscape land = {
        .ground = {small.origin, small.size * 80, small.step},
        .wall_count = walls,
        .entity_count = entities,
        .unit = small.size,
    };
    land.crowd = random_patch(&land.ground, small.size * 10);
    add_walls(context, &land);
    add_entities(context, &land);
    land.scene =
        scene_of(context, (sl_scene_parts){NULL, land.walls, walls, land.entities, entities});
    return land;
}

sl_vec landscape_point(const landscape *land)
{
    if (random_below(50) == 0) {
        double distance = ldexp(land->ground.size, (int)random_below(36));
        return sl_advance(land->ground.origin, sl_direction(45 * (double)random_below(8)),
                          distance);
    }
    return random_point(random_below(2) ? &land->crowd : &land->ground);
}

sl_vec landscape_point_near(const landscape *land, sl_vec point)
{
    double reach = 2 * land->unit;
    return random_point(&(field){{point.x - reach, point.y - reach}, 2 * reach, land->ground.step});
}
