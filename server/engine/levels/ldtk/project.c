/* Reads an LDtk project: chooses the levels to read, and finds the position of each. */
#include <stdio.h>

#include "levels/formats.h"
#include "levels/ldtk/layer.h"
#include "levels/reference.h"

#define CHOOSE "set --level or ?level= to"

typedef struct ldtk_level {
    node source, world;
    const char *name;
    bool placed; /* false in a linear layout, where levels have an order but no position */
    sl_vec position, size;
    double depth;
} ldtk_level;

typedef struct ldtk_project {
    level_reader *reader;
    const document *file;
    const char *choice;
    READER_LIST(ldtk_level) chosen;
    name_list levels, worlds, depths; /* the available choices, for messages */
} ldtk_project;

/*
 * `world` is absent for a level in its own file, where the position -1, -1 marks a linear layout.
 */
static void consider_level(ldtk_project *project, node world, node source)
{
    level_reader *reader = project->reader;
    ldtk_level level = {
        .source = source,
        .world = world,
        .name = node_text(source, "identifier", ""),
        .position = node_vector(reader, source, "worldX", "worldY", (sl_vec){0, 0}),
        .size = node_vector(reader, source, "pxWid", "pxHei", (sl_vec){0, 0}),
        .depth = node_number(reader, source, "worldDepth", 0),
    };
    level.placed = node_exists(world)
                       ? strncmp(node_text(world, "worldLayout", ""), "Linear", 6) != 0
                       : level.position.x != -1 || level.position.y != -1;
    level.position = level.placed ? level.position : (sl_vec){0, 0};

    char depth[48];
    (void)snprintf(depth, sizeof depth, "depth:%.15g", level.depth);
    const char *world_name = node_text(world, "identifier", "");
    name_list_add(&project->levels, level.name);
    name_list_add(&project->worlds, world_name);
    name_list_add(&project->depths, depth);

    const char *choice = project->choice;
    if (!*choice || strcmp(choice, level.name) == 0 || node_text_is(source, "iid", choice) ||
        strcmp(choice, world_name) == 0 || strcmp(choice, depth) == 0) {
        (void)READER_PUSH(reader, &project->chosen, level);
    }
}

static void consider_world(ldtk_project *project, node world)
{
    node_cursor levels = node_items(world, "levels", NULL);
    for (node level; reader_spend(project->reader, 1) && node_next(&levels, &level);) {
        consider_level(project, world, level);
    }
}

static void choose_levels(ldtk_project *project)
{
    node root = project->file->root;
    if (node_exists(node_child(root, "layerInstances"))) {
        consider_level(project, (node){0}, root);
        return;
    }
    consider_world(project, root);
    node_cursor worlds = node_items(root, "worlds", NULL);
    for (node world; node_next(&worlds, &world);) {
        consider_world(project, world);
    }
}

static bool overlap(const ldtk_level *a, const ldtk_level *b)
{
    return a->position.x < b->position.x + b->size.x && b->position.x < a->position.x + a->size.x &&
           a->position.y < b->position.y + b->size.y && b->position.y < a->position.y + a->size.y;
}

static bool spans_worlds(const ldtk_project *project)
{
    const ldtk_level *levels = project->chosen.items;
    return levels[0].world.json != levels[project->chosen.count - 1].world.json;
}

/* Lists the chosen levels, for a caller that can make a map of each. */
static void list_parts(const ldtk_project *project)
{
    bool names_worlds = spans_worlds(project);
    for (size_t i = 0; i < project->chosen.count && !project->reader->failed; i++) {
        const ldtk_level *level = &project->chosen.items[i];
        level_part part;
        (void)snprintf(part.name, sizeof part.name, "%s%s%s",
                       names_worlds ? node_text(level->world, "identifier", "") : "",
                       names_worlds ? "." : "", level->name);
        (void)snprintf(part.choice, sizeof part.choice, "%s",
                       node_text(level->source, "iid", level->name));
        (void)READER_PUSH(project->reader, &project->reader->parts, part);
    }
}

static bool check_depths(ldtk_project *project)
{
    const ldtk_level *levels = project->chosen.items;
    for (size_t i = 1; i < project->chosen.count && reader_spend(project->reader, i); i++) {
        for (size_t earlier = 0; earlier < i; earlier++) {
            if (levels[earlier].depth != levels[i].depth && overlap(&levels[earlier], &levels[i])) {
                list_parts(project);
                return reader_fail(
                    project->reader, ERROR_INVALID,
                    "the levels \"%s\" and \"%s\" overlap at different depths; " CHOOSE
                    " a depth (%s) or a level (%s)",
                    excerpt_of(levels[earlier].name).text, excerpt_of(levels[i].name).text,
                    project->depths.text, project->levels.text);
            }
        }
    }
    return !project->reader->failed;
}

/* Several levels make one map only if each has a place of its own in one world. */
static bool check_choice(ldtk_project *project)
{
    level_reader *reader = project->reader;
    const char *levels = name_list_text(&project->levels);
    if (project->chosen.count == 0) {
        return *project->choice
                   ? reader_fail(reader, ERROR_INVALID, "there is no level \"%s\". Levels: %s",
                                 excerpt_of(project->choice).text, levels)
                   : reader_fail(reader, ERROR_INVALID, "this LDtk project has no levels");
    }
    if (spans_worlds(project)) {
        list_parts(project);
        return reader_fail(reader, ERROR_INVALID,
                           "the levels are in separate worlds; " CHOOSE
                           " a world (%s) or a level, by its iid or its name (%s)",
                           name_list_text(&project->worlds), levels);
    }
    if (project->chosen.count > 1 && !project->chosen.items[0].placed) {
        list_parts(project);
        return reader_fail(reader, ERROR_INVALID,
                           "a linear layout gives its levels no positions; " CHOOSE " one of %s",
                           levels);
    }
    return check_depths(project);
}

static node find_definition(const ldtk_project *project, const char *list, node layer,
                            const char *uid_field)
{
    level_reader *reader = project->reader;
    int64_t uid = node_integer(reader, layer, uid_field, -1);
    node_cursor definitions = node_items(node_child(project->file->root, "defs"), list, NULL);
    for (node definition; reader_spend(reader, 1) && node_next(&definitions, &definition);) {
        if (node_integer(reader, definition, "uid", -2) == uid) {
            return definition;
        }
    }
    return (node){0};
}

static bool add_level(const ldtk_project *project, const ldtk_level *level, solid_rules *rules)
{
    level_reader *reader = project->reader;
    reader->place = (reader_place){.level = level->name};
    ldtk_layer layer = {.file = project->file,
                        .level_name = project->chosen.count > 1 ? level->name : NULL,
                        .level_position = level->position};
    node source = level->source;
    const char *path = node_text(source, "externalRelPath", NULL);
    if (path && !node_exists(node_child(source, "layerInstances"))) {
        const reference *external = reference_open(reader, project->file, "level file", path);
        if (!external || external->fault) {
            return external && reference_refuse(reader, external);
        }
        layer.file = &external->file;
        source = external->file.root;
    }
    if (!node_is_list(node_child(source, "layerInstances"))) {
        return reader_fail(reader, ERROR_INVALID, "this level has no list of layerInstances");
    }
    node_cursor layers = node_items(source, "layerInstances", NULL);
    while (!reader->failed && node_next(&layers, &layer.source)) {
        layer.definition = find_definition(project, "layers", layer.source, "layerDefUid");
        layer.tileset = find_definition(project, "tilesets", layer.source, "__tilesetDefUid");
        ldtk_add_layer(reader, rules, &layer);
    }
    return !reader->failed;
}

bool ldtk_read(level_reader *reader, const document *file, solid_rules *rules, const char *choice)
{
    ldtk_project project = {.reader = reader, .file = file, .choice = choice};
    choose_levels(&project);
    if (!check_choice(&project)) {
        return false;
    }
    for (size_t i = 0; i < project.chosen.count; i++) {
        if (!add_level(&project, &project.chosen.items[i], rules)) {
            return false;
        }
    }
    reader->place = (reader_place){0};
    return true;
}
