/* BMP and TGA, through stb_image. It takes missing bytes for zeros, so cuts are noticed here. */
#include "base/memory.h"
#include "image/decoders.h"

#include <stb_image.h>
#include <string.h>

/* Where the fields of the headers lie. */
enum { BMP_PIXELS_AT = 10, BMP_INFO_SIZE = 14, BMP_WIDTH = 18, BMP_LEAST_HEADER = 30 };
enum { TGA_ID_SIZE, TGA_HAS_PALETTE, TGA_TYPE, TGA_WIDTH = 12, TGA_HEIGHT = 14, TGA_BITS = 16 };
enum {
    TGA_HEADER = 18,
    TGA_PALETTED = 1,
    TGA_GREY = 3,
    TGA_RUN_LENGTHS = 8,
    TGA_LONGEST_RUN = 128
};
enum { OS2_INFO_SIZE = 12, LARGEST_INFO_SIZE = 124 };

static uint32_t field(encoded_image file, size_t offset, size_t size) {
    uint32_t value = 0;
    while (size-- > 0)
        value = value << 8 | file.bytes[offset + size];
    return value;
}

typedef struct cursor {
    encoded_image rest;
    bool is_cut;
} cursor;

static void skip_bytes(void *context, int count) {
    encoded_image *rest = &((cursor *)context)->rest;
    const size_t taken = MIN((size_t)count, rest->size);
    *rest = (encoded_image){rest->bytes + taken, rest->size - taken};
}

static int read_bytes(void *context, char *bytes, int count) {
    cursor *from = context;
    const size_t taken = MIN((size_t)count, from->rest.size);
    memcpy(bytes, from->rest.bytes, taken);
    skip_bytes(from, count);
    from->is_cut |= taken == 0;
    return (int)taken;
}

static int is_at_end(void *context) { return ((cursor *)context)->rest.size == 0; }

static phong_status decode(encoded_image file, const char *format, const phong_image *image,
                           phong_error *error) {
    static const stbi_io_callbacks CALLBACKS = {read_bytes, skip_bytes, is_at_end};
    cursor from = {file};
    int width = 0, height = 0;
    uint8_t *pixels = stbi_load_from_callbacks(&CALLBACKS, &from, &width, &height, NULL, 4);
    const bool is_decoded = pixels && width == image->width && height == image->height;
    if (is_decoded)
        memcpy(image->pixels, pixels, packed_size(image));
    stbi_image_free(pixels);
    if (from.is_cut)
        return FAIL_CUT(error);
    if (is_decoded)
        return PHONG_OK;
    const char *cause = stbi_failure_reason();
    if (cause && strcmp(cause, "outofmem") == 0)
        return PHONG_ERROR_MEMORY;
    return FAIL_DECODING(error, format, cause ? cause : "its header is damaged");
}

/* OS/2's header has sides of 2 bytes. */
static size_t bmp_side_bytes(encoded_image file) {
    return field(file, BMP_INFO_SIZE, 4) == OS2_INFO_SIZE ? 2 : 4;
}

static uint32_t bmp_bits(encoded_image file) {
    return field(file, BMP_WIDTH + 2 * bmp_side_bytes(file) + 2, 2);
}

phong_status ph_read_bmp_header(encoded_image file, image_header *header, phong_error *error) {
    if (file.size < BMP_LEAST_HEADER)
        return FAIL_CUT(error);
    const uint32_t info_size = field(file, BMP_INFO_SIZE, 4);
    const uint32_t pixels_at = field(file, BMP_PIXELS_AT, 4);
    if (info_size < OS2_INFO_SIZE || info_size > LARGEST_INFO_SIZE ||
        pixels_at < BMP_INFO_SIZE + info_size)
        return FAIL_DECODING(error, "BMP", "its header is damaged");
    const size_t side = bmp_side_bytes(file);
    const uint32_t height = field(file, BMP_WIDTH + side, side); /* negative: top row first */
    *header = (image_header){field(file, BMP_WIDTH, side), MIN(height, -height)};
    header->least_bytes = pixels_at + (uint64_t)header->width * header->height / 8;
    return PHONG_OK;
}

/* stb_image would colour an index past a short palette from its stack, so it gets a full one. */
static phong_status decode_paletted_bmp(encoded_image file, const phong_image *image,
                                        phong_error *error) {
    const size_t info_size = field(file, BMP_INFO_SIZE, 4), old_at = field(file, BMP_PIXELS_AT, 4);
    const size_t palette_size = info_size == OS2_INFO_SIZE ? 3 * 260 : 4 * 256; /* as it counts */
    const size_t new_at = BMP_INFO_SIZE + info_size + palette_size;
    const size_t size = new_at + file.size - old_at;
    uint8_t *copy = ph_alloc_zeroed(size, 1);
    if (!copy)
        return PHONG_ERROR_MEMORY;
    memcpy(copy, file.bytes, MIN(old_at, new_at));
    memcpy(copy + new_at, file.bytes + old_at, file.size - old_at);
    for (size_t i = 0; i < 4; i++)
        copy[BMP_PIXELS_AT + i] = (uint8_t)(new_at >> 8 * i);
    const phong_status status = decode((encoded_image){copy, size}, "BMP", image, error);
    free(copy);
    return status;
}

phong_status ph_decode_bmp(encoded_image file, const phong_image *image, phong_error *error) {
    return bmp_bits(file) < 16 ? decode_paletted_bmp(file, image, error)
                               : decode(file, "BMP", image, error);
}

bool ph_is_tga(encoded_image file) {
    if (file.size < TGA_HEADER)
        return false;
    const int type = file.bytes[TGA_TYPE] & ~TGA_RUN_LENGTHS, bits = file.bytes[TGA_BITS];
    return type >= TGA_PALETTED && type <= TGA_GREY &&
           file.bytes[TGA_HAS_PALETTE] == (type == TGA_PALETTED) &&
           (bits == 8 || bits == 15 || bits == 16 || bits == 24 || bits == 32);
}

phong_status ph_read_tga_header(encoded_image file, image_header *header, phong_error *error) {
    (void)error;
    *header = (image_header){field(file, TGA_WIDTH, 2), field(file, TGA_HEIGHT, 2)};
    const uint64_t pixels = (uint64_t)header->width * header->height;
    const uint64_t stored =
        file.bytes[TGA_TYPE] & TGA_RUN_LENGTHS ? pixels / TGA_LONGEST_RUN : pixels;
    header->least_bytes =
        stored * ((file.bytes[TGA_BITS] + 7U) / 8) + TGA_HEADER + file.bytes[TGA_ID_SIZE];
    return PHONG_OK;
}

/* Programs that have no use for a pixel's fourth byte leave it 0. */
static void drop_unused_alpha(const phong_image *image) {
    for (size_t i = 3; i < packed_size(image); i += 4)
        if (image->pixels[i])
            return;
    for (size_t i = 3; i < packed_size(image); i += 4)
        image->pixels[i] = 255;
}

phong_status ph_decode_tga(encoded_image file, const phong_image *image, phong_error *error) {
    TRY(decode(file, "TGA", image, error));
    drop_unused_alpha(image);
    return PHONG_OK;
}
