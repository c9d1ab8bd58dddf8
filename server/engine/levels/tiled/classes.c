/* Reads custom classes from a Tiled project, from its exported types, or from its object types. */
#include "levels/tiled/classes.h"

#include "levels/tiled/properties.h"

/* The defaults are judged by a copy of the rules, so that messages list only the map's names. */
static void add_classes(tiled_map *map, node_cursor types)
{
    solid_rules rules = *map->rules;
    for (node type; reader_spend(map->reader, 1) && node_next(&types, &type);) {
        tiled_class added = {.name = node_text(type, "name", ""), .source = type};
        tiled_judge_properties(&rules, type, &added.judged);
        (void)READER_PUSH(map->reader, &map->classes, added);
    }
}

/* Returns the file, or NULL if it could not be read. */
static const document *read_types(tiled_map *map, const document *holder, const char *name)
{
    const reference *types = reference_open(map->reader, holder, "file of types", name);
    if (!types) {
        reader_forgive(map->reader, "the defaults of its classes are left out");
        return NULL;
    }
    if (types->fault) {
        reference_warn(map->reader, types, "the defaults of its classes are left out");
        return NULL;
    }
    node root = types->file.root;
    add_classes(map, node_is_list(root) ? node_elements(root)
                                        : node_items(root, "propertyTypes", "objecttype"));
    return &types->file;
}

bool tiled_read_classes(tiled_map *map)
{
    const level_type_files *files = map->reader->type_files;
    for (size_t i = 0; files && i < files->count && !map->reader->failed; i++) {
        const document *file = read_types(map, map->file, files->paths[i]);
        /* Before Tiled 1.9, a project kept its object types in a file of their own. */
        const char *linked = file ? node_text(file->root, "objectTypesFile", "") : "";
        if (*linked) {
            read_types(map, file, linked);
        }
    }
    return !map->reader->failed;
}

static tiled_class *find_class(tiled_map *map, const char *name)
{
    if (!name || !reader_spend(map->reader, map->classes.count)) {
        return NULL;
    }
    for (size_t i = 0; i < map->classes.count; i++) {
        if (strcmp(map->classes.items[i].name, name) == 0) {
            return &map->classes.items[i];
        }
    }
    return NULL;
}

node tiled_class_defaults(tiled_map *map, const char *name)
{
    const tiled_class *found = find_class(map, name);
    return found ? found->source : (node){0};
}

/* Whether the defaults say something of a solid item that neither it nor a rule has settled. */
static bool changes_walls(const verdict *defaults, const verdict *item, wall_options options)
{
    bool settled = options.given || (item->granted & defaults->denied) || item->not_exempt;
    return !wall_options_equal(wall_options_over(options, defaults->options), options) ||
           (defaults->unused_property && !settled);
}

void tiled_check_class(tiled_map *map, const verdict *layer, const verdict *item, rule_set taken)
{
    tiled_class *found = find_class(map, item->class_name);
    if (!found || found->is_reported) {
        return;
    }
    found->is_reported =
        taken ? changes_walls(&found->judged, item, rules_options(map->rules, layer, item, taken))
              : (found->judged.granted & ~item->denied) != 0;
    if (found->is_reported) {
        excerpt name = excerpt_of(found->name);
        reader_warn(map->reader,
                    "the defaults of the class \"%s\" look like collision data, but walls do not "
                    "inherit them; take it with class:%s, or give it options, as in "
                    "class:%s;blocks=motion",
                    name.text, name.text, name.text);
    }
}
