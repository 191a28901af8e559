/* Decodes a tile layer's data. Nothing is unpacked beyond the size that the layer declares. */
#include "box2d/base/bytes.h"
#include "box2d/base/number.h"
#include "proto/wire/compress.h"
#include "server/scene/tiled/loader.h"

#include <math.h>
#include <sodium.h>

#define ZLIB_CONST
#include <zlib.h>

#define WHITE_SPACE " \t\r\n"

typedef struct {
    uint8_t* bytes;
    size_t size;
} Buffer;

static bool check_count(size_t found, uint32_t count, rtk_error* error)
{
    return found == count
        || FAIL(error, RTK_ERROR_FORMAT, "its data has %zu cells, but its width and height make %u", found, count);
}

static bool put_cell(bool is_number, double number, uint32_t* gids, size_t at, rtk_error* error)
{
    if (!is_number || number < 0 || number > UINT32_MAX || number != floor(number))
        return FAIL(error, RTK_ERROR_FORMAT, "cell %zu of its data is not a tile's gid", at);
    gids[at] = (uint32_t)number;
    return true;
}

static bool decode_list(const json_t* list, uint32_t* gids, uint32_t count, rtk_error* error)
{
    if (!check_count(json_array_size(list), count, error))
        return false;
    for (size_t at = 0; at < count; at++) {
        const json_t* cell = json_array_get(list, at);
        double number = json_number_value(cell);
        bool is_number = json_is_string(cell) ? number_parse(json_string_value(cell), &number) : json_is_number(cell);
        if (!put_cell(is_number, number, gids, at, error))
            return false;
    }
    return true;
}

static bool decode_csv(const char* text, uint32_t* gids, uint32_t count, rtk_error* error)
{
    size_t found = 0;
    for (; *(text += strspn(text, WHITE_SPACE)); found++) {
        double number = 0;
        text = number_scan(text, &number);
        text = text ? text + strspn(text, WHITE_SPACE) : NULL;
        bool is_number = text && (*text == ',' || !*text);
        if (((found < count || !is_number) && !put_cell(is_number, number, gids, found, error)) || !text)
            return false;
        text += *text == ',';
    }
    return check_count(found, count, error);
}

/* zlib tells its own header from gzip's. */
static bool unpack_deflate(Buffer packed, Buffer* out, rtk_error* error)
{
    z_stream stream = {
        .next_in = packed.bytes, .avail_in = (uInt)packed.size, .next_out = out->bytes, .avail_out = (uInt)out->size
    };
    int status = inflateInit2(&stream, MAX_WBITS + 32);
    status = status == Z_OK ? inflate(&stream, Z_FINISH) : status;
    const char* reason = stream.msg ? stream.msg
        : stream.avail_in > 0       ? "it has more cells than its width and height make"
                                    : "it is cut short";
    out->size = stream.total_out;
    inflateEnd(&stream);
    return status == Z_STREAM_END || FAIL(error, RTK_ERROR_FORMAT, "its data cannot be decompressed: %s", reason);
}

static bool unpack(const char* compression, Buffer packed, Buffer* out, rtk_error* error)
{
    if (strcmp(compression, "zlib") == 0 || strcmp(compression, "gzip") == 0)
        return unpack_deflate(packed, out, error);
    if (strcmp(compression, "zstd") == 0) {
        out->size = decompress(out->bytes, out->size, packed.bytes, packed.size);
        return !ZSTD_isError(out->size)
            || FAIL(error, RTK_ERROR_FORMAT, "its data cannot be decompressed: %s", ZSTD_getErrorName(out->size));
    }
    if (compression[0])
        return FAIL(error, RTK_ERROR_FORMAT, "\"compression\" must be gzip, zlib or zstd, not \"%.40s\"", compression);
    memcpy(out->bytes, packed.bytes, MIN(packed.size, out->size));
    out->size = packed.size;
    return true;
}

static bool decode_base64(const char* text, const char* compression, uint32_t* gids, uint32_t count, rtk_error* error)
{
    size_t length = strlen(text);
    Buffer packed = { memory_allocate(length + 1), 0 }, out = { (uint8_t*)gids, count * sizeof *gids };
    int status = sodium_base642bin(
        packed.bytes, length, text, length, WHITE_SPACE, &packed.size, NULL, sodium_base64_VARIANT_ORIGINAL);
    bool is_valid = (status == 0 || FAIL(error, RTK_ERROR_FORMAT, "its data is not base64"))
        && unpack(compression, packed, &out, error)
        && (out.size % sizeof *gids == 0 || FAIL(error, RTK_ERROR_FORMAT, "its data ends in the middle of a cell"))
        && check_count(out.size / sizeof *gids, count, error);
    memory_free(packed.bytes);
    for (uint32_t at = 0; is_valid && at < count; at++)
        gids[at] = load_u32(out.bytes + at * sizeof *gids);
    return is_valid;
}

bool decode_cells(const Loader* loader, const json_t* layer, const json_t* data, uint32_t* gids, uint32_t count)
{
    const char *encoding = get_text(layer, "encoding"), *text = json_is_string(data) ? json_string_value(data) : "";
    if (json_is_array(data) || !encoding[0])
        return decode_list(data, gids, count, loader->error);
    if (strcmp(encoding, "csv") == 0)
        return decode_csv(text, gids, count, loader->error);
    if (strcmp(encoding, "base64") == 0)
        return decode_base64(text, get_text(layer, "compression"), gids, count, loader->error);
    return FAIL(loader->error, RTK_ERROR_FORMAT, "\"encoding\" must be csv or base64, not \"%.40s\"", encoding);
}
