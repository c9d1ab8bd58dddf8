/* Recognises formats by content, since an upload has no file name and many formats use ".json". */
#include "levels/encoding.h"
#include "levels/level.h"
#include "levels/lines.h"
#include "json/token.h"

/* Top-level keys that identify a format. Earlier entries win, since formats share some keys. */
static const struct signature {
    const char *key;
    level_format format;
} signatures[] = {
    {"walls", LEVEL_NATIVE},
    {"line_of_sight", LEVEL_UNIVERSAL_VTT},
    {"objects_line_of_sight", LEVEL_UNIVERSAL_VTT},
    {"jsonVersion", LEVEL_LDTK},
    {"layerInstances", LEVEL_LDTK},
    {"tilesets", LEVEL_TILED_JSON},
    {"orientation", LEVEL_TILED_JSON},
    {"tilecount", LEVEL_TILED_PART},
    {"spacing", LEVEL_TILED_PART},
    {"object", LEVEL_TILED_PART},
    {"grid", LEVEL_NATIVE},
    {"layers", LEVEL_TILED_JSON},
    {"tilewidth", LEVEL_TILED_PART},
    {"__header__", LEVEL_LDTK},
    {"portals", LEVEL_UNIVERSAL_VTT},
    {"resolution", LEVEL_UNIVERSAL_VTT},
};

enum { SIGNATURE_COUNT = sizeof signatures / sizeof *signatures };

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

static level_format recognise_json(const char *at, const char *end)
{
    size_t best = SIGNATURE_COUNT;
    for (level_text key; next_key(&at, end, &key); at = token_value_end(at, end)) {
        for (size_t i = 0; i < best; i++) {
            best = key_is(key, signatures[i].key) ? i : best;
        }
        if (best == 0) {
            break;
        }
    }
    return best < SIGNATURE_COUNT ? signatures[best].format : LEVEL_NATIVE;
}

/* Decides by the first element, after skipping the declaration and any comments. */
static level_format recognise_xml(const char *at, const char *end)
{
    while (at && (at[1] == '?' || at[1] == '!')) {
        bool comment = strncmp(at, "<!--", 4) == 0;
        at = comment ? memmem(at, (size_t)(end - at), "-->", 3) : at + 1;
        at = at ? memchr(at, '<', (size_t)(end - at)) : NULL;
    }
    bool part = at && (strncmp(at, "<tileset", 8) == 0 || strncmp(at, "<template", 9) == 0);
    return part ? LEVEL_TILED_PART : LEVEL_TILED_XML;
}

static level_format recognise(level_text text)
{
    const char *end = text.text + text.length;
    const char *first = token_start(text.text, end);
    if (*first == '{') {
        return recognise_json(first, end);
    }
    if (*first == '<') {
        return recognise_xml(first, end);
    }
    level_text line = {first, (size_t)(end - first)};
    bool header = lines_take_word(&line, "type") || lines_take_word(&line, "height") ||
                  lines_take_word(&line, "width");
    return header ? LEVEL_MOVING_AI : LEVEL_NATIVE;
}

bool level_recognise(sl_context *context, const char *bytes, size_t length, level_file *file,
                     error_info *failure)
{
    level_reader reader = {.context = context, .failure = failure};
    level_text text = {bytes, length};
    if (!encoding_to_utf8(&reader, &text)) {
        return false;
    }
    *file = (level_file){.format = recognise(text), .text = text.text, .length = text.length};
    return true;
}
