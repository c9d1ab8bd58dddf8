/* Recognises formats by content, since an upload has no file name and many formats use ".json". */
#include "levels/encoding.h"
#include "levels/level.h"
#include "levels/lines.h"
#include "json/token.h"

typedef struct signature {
    const char *mark;
    level_format format;
    const char *kind;
} signature;

static const char TILED_PART[] = "a Tiled tileset or template";
static const char TILED_TYPES[] = "a list of Tiled's custom types";
static const char ATLAS[] = "a texture atlas";
static const char QUAKE_MAP[] = "a Quake map";

/* Top-level keys that identify a format. Earlier entries win, since formats share some keys. */
static const signature keys[] = {
    {"tokenVision", LEVEL_FOUNDRY, NULL},
    {"navOrder", LEVEL_FOUNDRY, NULL},
    {"walls", LEVEL_NATIVE, NULL},
    {"line_of_sight", LEVEL_UNIVERSAL_VTT, NULL},
    {"objects_line_of_sight", LEVEL_UNIVERSAL_VTT, NULL},
    {"jsonVersion", LEVEL_LDTK, NULL},
    {"layerInstances", LEVEL_LDTK, NULL},
    {"ogmoVersion", LEVEL_UNSUPPORTED, "an Ogmo Editor file"},
    {"tilesets", LEVEL_TILED_JSON, NULL},
    {"orientation", LEVEL_TILED_JSON, NULL},
    {"tilecount", LEVEL_COMPANION, TILED_PART},
    {"spacing", LEVEL_COMPANION, TILED_PART},
    {"object", LEVEL_COMPANION, TILED_PART},
    {"grid", LEVEL_NATIVE, NULL},
    {"uniqueIdentifer", LEVEL_UNSUPPORTED, "LDtk's simplified export"}, /* as LDtk spells it */
    {"mapWidth", LEVEL_UNSUPPORTED, "a Sprite Fusion map"},
    {"layers", LEVEL_TILED_JSON, NULL},
    {"tilewidth", LEVEL_COMPANION, TILED_PART},
    {"__header__", LEVEL_LDTK, NULL},
    {"portals", LEVEL_UNIVERSAL_VTT, NULL},
    {"resolution", LEVEL_UNIVERSAL_VTT, NULL},
    {"maps", LEVEL_TILED_WORLD, NULL},
    {"patterns", LEVEL_TILED_WORLD, NULL},
    {"propertyTypes", LEVEL_COMPANION, "a Tiled project"},
    {"automappingRulesFile", LEVEL_COMPANION, "a Tiled project"},
    {"fileStates", LEVEL_COMPANION, "a Tiled session"},
    {"frames", LEVEL_COMPANION, ATLAS},
    {"textures", LEVEL_COMPANION, ATLAS},
    {"tilesetId", LEVEL_UNSUPPORTED, "an RPG Maker map"},
    {"scenes", LEVEL_UNSUPPORTED, "a collection of scenes, such as a Foundry VTT adventure"},
    {"world", LEVEL_UNSUPPORTED, "a Dungeondraft map that has not been exported"},
    {"features", LEVEL_UNSUPPORTED, "GeoJSON"},
};

/* How a file or its first XML element starts. */
static const signature openings[] = {
    {"<tileset", LEVEL_COMPANION, TILED_PART},
    {"<template", LEVEL_COMPANION, TILED_PART},
    {"<objecttypes", LEVEL_COMPANION, TILED_TYPES},
    {"<TextureAtlas", LEVEL_COMPANION, ATLAS},
    {"[gd_scene", LEVEL_UNSUPPORTED, "a Godot scene"},
    {"%YAML", LEVEL_UNSUPPORTED, "YAML, such as a Unity scene"},
    {"return {", LEVEL_UNSUPPORTED, "Lua, such as Tiled's Lua export"},
    {"(function(name,data)", LEVEL_UNSUPPORTED, "Tiled's JavaScript export"},
    {"// Game:", LEVEL_UNSUPPORTED, QUAKE_MAP},
    {"// entity 0", LEVEL_UNSUPPORTED, QUAKE_MAP},
    {"PK\3\4", LEVEL_UNSUPPORTED, "a zip archive"},
};

enum { KEY_COUNT = sizeof keys / sizeof *keys };

static signature unnamed(level_format format)
{
    return (signature){.format = format};
}

/* Moves `*at` on to the value of the next member, and gives its key without the quotes. */
static bool next_key(const char **at, const char *end, level_text *key)
{
    for (const char *open = NULL; (open = memchr(*at, '"', (size_t)(end - *at)));) {
        const char *close = token_end(open, end);
        *at = token_start(close, end);
        if (*at < end && **at == ':') {
            *key = (level_text){open + 1, (size_t)(close - open) - 2};
            *at = token_start(*at + 1, end);
            return true;
        }
    }
    return false;
}

static bool key_is(level_text key, const char *name)
{
    return key.length == strlen(name) && memcmp(key.text, name, key.length) == 0;
}

/* Returns the first item of the list at `at`, or the list's closing bracket. */
static const char *first_item(const char *at, const char *end)
{
    return *at == '[' ? token_start(at + 1, end) : at;
}

/* Whether the value at `at` is an object with this key. */
static bool has_key(const char *at, const char *end, const char *name)
{
    if (*at != '{') {
        return false;
    }
    end = token_value_end(at, end);
    for (level_text key; next_key(&at, end, &key); at = token_value_end(at, end)) {
        if (key_is(key, name)) {
            return true;
        }
    }
    return false;
}

static bool is_native_wall(const char *wall, const char *end)
{
    return *wall == '[' || has_key(wall, end, "type") || has_key(wall, end, "x");
}

/*
 * A Foundry scene has "walls" and "grid" as a map does, and with ?unknown=ignore a map may have any
 * other key. So the first wall decides if it can: Foundry gives its ends as "c".
 */
static signature recognise_object(const char *at, const char *end)
{
    size_t best = KEY_COUNT;
    bool has_walls = false;
    bool has_padding = false;
    bool has_rows = false;
    for (level_text key; next_key(&at, end, &key); at = token_value_end(at, end)) {
        if (key_is(key, "walls")) {
            const char *wall = first_item(at, end);
            if (*at != '[' || is_native_wall(wall, end)) {
                return unnamed(LEVEL_NATIVE);
            }
            if (has_key(wall, end, "c")) {
                return unnamed(LEVEL_FOUNDRY);
            }
            has_walls = true;
        }
        has_padding = has_padding || key_is(key, "padding");
        has_rows = has_rows || (key_is(key, "grid") && has_key(at, end, "rows"));
        for (size_t i = 0; i < best; i++) {
            best = key_is(key, keys[i].mark) ? i : best;
        }
    }
    if (has_walls && has_padding && !has_rows) {
        return unnamed(LEVEL_FOUNDRY);
    }
    return best < KEY_COUNT ? keys[best] : unnamed(LEVEL_NATIVE);
}

/* Tiled exports its custom types as a list, which is empty if the project has none. */
static signature recognise_list(const char *at, const char *end)
{
    const char *item = first_item(at, end);
    bool lists_types =
        *item == ']' || (has_key(item, end, "name") &&
                         (has_key(item, end, "members") || has_key(item, end, "storageType") ||
                          has_key(item, end, "color")));
    return lists_types ? (signature){NULL, LEVEL_COMPANION, TILED_TYPES} : unnamed(LEVEL_NATIVE);
}

/* Skips the declaration and any comments. Returns "<" if no element follows. */
static const char *first_element(const char *at, const char *end)
{
    while (at && (at[1] == '?' || at[1] == '!')) {
        bool comment = strncmp(at, "<!--", 4) == 0;
        at = comment ? memmem(at, (size_t)(end - at), "-->", 3) : at + 1;
        at = at ? memchr(at, '<', (size_t)(end - at)) : NULL;
    }
    return at ? at : "<";
}

static signature recognise(level_text text)
{
    const char *end = text.text + text.length;
    const char *first = token_start(text.text, end);
    if (*first == '{') {
        return recognise_object(first, end);
    }
    const char *opening = *first == '<' ? first_element(first, end) : first;
    for (size_t i = 0; i < sizeof openings / sizeof *openings; i++) {
        if (strncmp(opening, openings[i].mark, strlen(openings[i].mark)) == 0) {
            return openings[i];
        }
    }
    if (*first == '<') {
        return unnamed(LEVEL_TILED_XML);
    }
    if (*first == '[') {
        return recognise_list(first, end);
    }
    level_text line = {first, (size_t)(end - first)};
    bool header = lines_take_word(&line, "type") || lines_take_word(&line, "height") ||
                  lines_take_word(&line, "width");
    return unnamed(header ? LEVEL_MOVING_AI : LEVEL_NATIVE);
}

bool level_recognise(sl_context *context, const char *bytes, size_t length, level_file *file,
                     error_info *failure)
{
    level_reader reader = {.context = context, .failure = failure};
    level_text text = {bytes, length};
    if (!encoding_to_utf8(&reader, &text)) {
        return false;
    }
    signature found = recognise(text);
    *file = (level_file){
        .format = found.format, .kind = found.kind, .text = text.text, .length = text.length};
    return true;
}
