/* Decodes Tiled's cells from CSV, XML elements, or base64 that may be compressed. */
#include "levels/tiled/gids.h"

#define ZLIB_CONST
#include <endian.h>
#include <zlib.h>
#include <zstd.h>
#include <zstd_errors.h>

#include "json/token.h"

enum {
    MAX_CELLS = 1 << 26, /* over all layers, to bound what a small file can unpack to */
    ZLIB_OR_GZIP = MAX_WBITS + 32,
    WORK_TO_START_UNPACKING = 1000,
};

static int base64_digit(char symbol)
{
    static const char alphabet[] =
        "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    const char *found = memchr(alphabet, symbol, sizeof alphabet - 1);
    return found ? (int)(found - alphabet) : -1;
}

static bool decode_base64(tiled_map *map, level_text text)
{
    map->packed.count = 0;
    if (!READER_RESERVE(map->reader, &map->packed, text.length / 4 * 3 + 3)) {
        return false;
    }
    uint32_t bits = 0;
    int bit_count = 0;
    for (const char *at = text.text; at < text.text + text.length; at++) {
        int digit = base64_digit(*at);
        if (digit >= 0) {
            bits = bits << 6 | (uint32_t)digit;
            bit_count += 6;
        } else if (*at != '=' && !token_is_space(*at)) {
            return reader_fail(map->reader, ERROR_INVALID, "the cells' base64 is damaged");
        }
        if (bit_count >= 8) {
            bit_count -= 8;
            map->packed.items[map->packed.count++] = (uint8_t)(bits >> bit_count);
        }
    }
    return true;
}

/* Each of these three functions succeeds only if the data fills exactly `size` bytes. */
static bool unpack_zlib(tiled_map *map, size_t size)
{
    z_stream stream = {.next_in = map->packed.items,
                       .avail_in = (uInt)map->packed.count,
                       .next_out = (Bytef *)map->gids.items,
                       .avail_out = (uInt)size};
    if (inflateInit2(&stream, ZLIB_OR_GZIP) != Z_OK) {
        return reader_run_out_of_memory(map->reader);
    }
    int status = inflate(&stream, Z_FINISH);
    inflateEnd(&stream);
    if (status == Z_MEM_ERROR) {
        return reader_run_out_of_memory(map->reader);
    }
    return status == Z_STREAM_END && stream.avail_out == 0;
}

static bool unpack_zstd(tiled_map *map, size_t size)
{
    size_t written = ZSTD_decompress(map->gids.items, size, map->packed.items, map->packed.count);
    if (ZSTD_getErrorCode(written) == ZSTD_error_memory_allocation) {
        return reader_run_out_of_memory(map->reader);
    }
    return written == size;
}

static bool copy_uncompressed(tiled_map *map, size_t size)
{
    memcpy(map->gids.items, map->packed.items, size < map->packed.count ? size : map->packed.count);
    return map->packed.count == size;
}

static bool decode_binary(tiled_map *map, level_text text, const char *compression, size_t count)
{
    bool (*unpack)(tiled_map *, size_t) = copy_uncompressed;
    if (strcmp(compression, "zlib") == 0 || strcmp(compression, "gzip") == 0) {
        unpack = unpack_zlib;
    } else if (strcmp(compression, "zstd") == 0) {
        unpack = unpack_zstd;
    } else if (*compression) {
        return reader_fail(map->reader, ERROR_INVALID,
                           "the compression \"%s\" is not known; use zlib, gzip, zstd or none",
                           excerpt_of(compression).text);
    }
    if (!reader_spend(map->reader, WORK_TO_START_UNPACKING) || !decode_base64(map, text)) {
        return false;
    }
    if (!unpack(map, count * sizeof(uint32_t))) {
        return reader_fail(map->reader, ERROR_INVALID,
                           "the data is damaged, or is not the %zu cells that the width and height "
                           "make",
                           count);
    }
    for (size_t i = 0; i < count; i++) {
        map->gids.items[i] = le32toh(map->gids.items[i]);
    }
    return true;
}

static bool decode_elements(tiled_map *map, node block, size_t count)
{
    node_cursor tiles = node_items(block, "", "tile");
    size_t found = 0;
    for (node tile; node_next(&tiles, &tile); found++) {
        if (found < count) {
            map->gids.items[found] = node_whole(map->reader, tile, "gid", 0);
        }
    }
    return document_check_count(map->reader, found, count);
}

static level_text text_of(const tiled_map *map, node block)
{
    const char *text = block.xml ? block.xml->text : node_text(block, "data", NULL);
    return text ? (level_text){text, strlen(text)}
                : document_unread_list(map->reader, block, "data");
}

const uint32_t *tiled_decode_gids(tiled_map *map, node settings, node block, uint64_t count)
{
    level_reader *reader = map->reader;
    if (count > MAX_CELLS - map->cells_decoded) {
        reader_fail(reader, ERROR_TOO_LARGE,
                    "the layers have more than the limit of %d cells; name fewer with layer:NAME",
                    MAX_CELLS);
        return NULL;
    }
    map->cells_decoded += count;
    if (!reader_spend(reader, count) || !READER_RESERVE(reader, &map->gids, count + 1)) {
        return NULL;
    }
    node data = block.json ? node_child(block, "data") : (node){0};
    if (count > 0 && data.json && !node_is_list(data) && data.json->kind != VALUE_TEXT) {
        reader_fail(reader, ERROR_INVALID, "data must be a list of cells or a string");
        return NULL;
    }
    const char *encoding = node_text(settings, "encoding", block.xml ? "" : "csv");
    if (strcmp(encoding, "base64") == 0) {
        decode_binary(map, text_of(map, block), node_text(settings, "compression", ""), count);
    } else if (strcmp(encoding, "csv") == 0) {
        document_read_numbers(reader, text_of(map, block), map->gids.items, count);
    } else if (!*encoding) {
        decode_elements(map, block, count);
    } else {
        reader_fail(reader, ERROR_INVALID, "the encoding \"%s\" is not known; use csv or base64",
                    excerpt_of(encoding).text);
    }
    return reader->failed ? NULL : map->gids.items;
}
