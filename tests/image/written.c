#include "written.h"

#include <jpeglib.h>
#include <png.h>
#include <webp/encode.h>

/* Smooth enough to survive lossy formats. */
static written gradient(bool has_alpha) {
    written made = {0};
    for (int i = 0; i < PIXELS; i++) {
        const int x = i % WIDTH, y = i / WIDTH;
        const uint8_t rgba[4] = {(uint8_t)(200 - 3 * x), (uint8_t)(60 + 4 * y), (uint8_t)(30 + x),
                                 has_alpha ? (uint8_t)(20 + i) : 255};
        memcpy(made.pixels[i], rgba, 4);
    }
    return made;
}

static void put(written *made, size_t size, uint64_t little_endian) {
    for (; size > 0; size--, little_endian >>= 8)
        made->bytes[made->size++] = (uint8_t)little_endian;
}

static void palette_color(int index, uint8_t rgba[4]) {
    memcpy(rgba, (uint8_t[]){(uint8_t)(index * 7), (uint8_t)(255 - index), (uint8_t)index, 255}, 4);
}

static void collect_png(png_structp png, png_bytep bytes, size_t count) {
    for (size_t i = 0; i < count; i++)
        put(png_get_io_ptr(png), 1, bytes[i]);
}

static void add_png_palette(png_structp png, png_infop info, int count) {
    png_color palette[256];
    for (int i = 0; i < count; i++) {
        uint8_t rgba[4];
        palette_color(i, rgba);
        palette[i] = (png_color){rgba[0], rgba[1], rgba[2]};
    }
    png_set_PLTE(png, info, palette, count);
}

/* Sample c of pixel i is i (c + 1), as far as its bits go, so that pixel 0 has the key's colour. */
static void png_pixel(int i, int type, int depth, bool keyed, uint8_t rgba[4]) {
    const int largest = depth >= 8 ? 255 : MAX((1 << depth) - 1, 1),
              colors = type & PNG_COLOR_MASK_COLOR ? 3 : 1;
    for (int c = 0; c < 3; c++)
        rgba[c] = (uint8_t)((i * (c % colors + 1) & largest) * 255 / largest);
    if (type == PNG_COLOR_TYPE_PALETTE)
        palette_color(i & largest, rgba);
    rgba[3] = keyed && (i & largest) == 0 ? 0 : 255;
    if (type & PNG_COLOR_MASK_ALPHA)
        rgba[3] = (uint8_t)(i * (colors + 1));
}

written write_png(int type, int depth, bool keyed, bool interlaced) {
    written made = {0};
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, NULL, NULL);
    png_infop info = png_create_info_struct(png);
    png_set_write_fn(png, &made, collect_png, NULL);
    png_set_IHDR(png, info, WIDTH, HEIGHT, depth, type, interlaced, 0, 0);
    if (type == PNG_COLOR_TYPE_PALETTE)
        add_png_palette(png, info, 1 << depth);
    if (keyed)
        png_set_tRNS(png, info, (png_byte[]){0}, 1, &(png_color_16){0});
    png_set_gAMA(png, info, 1); /* which changes no texel */
    const int repeats = depth == 16 ? 2 : 1, step = png_get_channels(png, info) * repeats;
    png_byte samples[PIXELS * 8], *rows[HEIGHT];
    for (int i = 0; i < PIXELS; i++) {
        png_pixel(i, type, depth, keyed, made.pixels[i]);
        for (int byte = 0; byte < step; byte++)
            samples[i * step + byte] = (png_byte)(i * (byte / repeats + 1) & ((1 << depth) - 1));
        rows[i / WIDTH] = &samples[(ptrdiff_t)(i - i % WIDTH) * step];
    }
    png_set_rows(png, info, rows);
    png_write_png(png, info, PNG_TRANSFORM_PACKING, NULL);
    png_destroy_write_struct(&png, &info);
    return made;
}

/* Changes the pixel to the colour that the samples stand for. */
static void jpeg_samples(int space, bool adobe, uint8_t pixel[4], uint8_t samples[4]) {
    const int paper = 204;
    for (int c = 0; c < 4; c++)
        samples[c] = (uint8_t)(c < 3 ? pixel[c] : paper);
    for (int c = 0; c < 3; c++)
        if (space == JCS_GRAYSCALE)
            pixel[c] = samples[0];
        else if (space == JCS_CMYK || space == JCS_YCCK)
            pixel[c] = (uint8_t)(pixel[c] * paper / 255);
    for (int c = 0; space == JCS_CMYK && !adobe && c < 4; c++)
        samples[c] = (uint8_t)(255 - samples[c]);
}

written write_jpeg(int space, bool progressive, bool adobe) {
    written made = gradient(false);
    struct jpeg_error_mgr handlers;
    struct jpeg_compress_struct jpeg = {.err = jpeg_std_error(&handlers)};
    jpeg_create_compress(&jpeg);
    unsigned char *bytes = made.bytes;
    unsigned long size = sizeof made.bytes;
    jpeg_mem_dest(&jpeg, &bytes, &size);
    const bool is_grey = space == JCS_GRAYSCALE, is_ink = space == JCS_CMYK || space == JCS_YCCK;
    jpeg.image_width = WIDTH;
    jpeg.image_height = HEIGHT;
    jpeg.input_components = is_grey ? 1 : 3 + is_ink;
    jpeg.in_color_space = is_ink ? JCS_CMYK : JCS_RGB;
    if (is_grey)
        jpeg.in_color_space = JCS_GRAYSCALE;
    jpeg_set_defaults(&jpeg);
    jpeg_set_colorspace(&jpeg, (J_COLOR_SPACE)space);
    jpeg_set_quality(&jpeg, 100, TRUE);
    jpeg.write_Adobe_marker = adobe;
    if (progressive)
        jpeg_simple_progression(&jpeg);
    jpeg_start_compress(&jpeg, TRUE);
    for (size_t y = 0; y < HEIGHT; y++) {
        JSAMPLE row[4 * WIDTH];
        for (size_t x = 0; x < WIDTH; x++)
            jpeg_samples(space, adobe, made.pixels[y * WIDTH + x],
                         row + x * (size_t)jpeg.input_components);
        (void)jpeg_write_scanlines(&jpeg, &(JSAMPROW){row}, 1);
    }
    jpeg_finish_compress(&jpeg);
    jpeg_destroy_compress(&jpeg);
    assert_ptr_equal(bytes, made.bytes);
    made.size = size;
    return made;
}

written write_webp(bool lossless) {
    written made = gradient(true);
    uint8_t *bytes;
    made.size = lossless ? WebPEncodeLosslessRGBA(*made.pixels, WIDTH, HEIGHT, 4 * WIDTH, &bytes)
                         : WebPEncodeRGBA(*made.pixels, WIDTH, HEIGHT, 4 * WIDTH, 100, &bytes);
    assert_in_range(made.size, 1, sizeof made.bytes);
    memcpy(made.bytes, bytes, made.size);
    WebPFree(bytes);
    return made;
}

static void put_bgra(written *made, size_t size, const uint8_t rgba[4]) {
    put(made, size, (uint64_t)rgba[3] << 24 | (uint64_t)(rgba[0] << 16 | rgba[1] << 8 | rgba[2]));
}

static void put_palette(written *made, size_t entry_size) {
    for (int i = 0; i < 16; i++) {
        uint8_t rgba[4];
        palette_color(i, rgba);
        put_bgra(made, entry_size, rgba);
    }
}

static void put_row(written *made, int row, int bits, bool top_first) {
    const int first = WIDTH * (top_first ? row : HEIGHT - 1 - row);
    for (int i = first; i < first + WIDTH; i++)
        if (bits == 8) {
            palette_color(i % 16, made->pixels[i]);
            put(made, 1, (uint64_t)i % 16);
        } else {
            put_bgra(made, (size_t)bits / 8, made->pixels[i]);
        }
}

written write_tga(int bits, bool run_lengths, bool top_first) {
    written made = gradient(bits == 32);
    const bool has_palette = bits == 8;
    put(&made, 1, 0);
    put(&made, 1, has_palette);
    put(&made, 3, (has_palette ? 1U : 2U) + 8U * run_lengths);
    put(&made, 7, has_palette ? 24 << 16 | 16 : 0);
    put(&made, 4, HEIGHT << 16 | WIDTH);
    put(&made, 1, (uint64_t)bits);
    put(&made, 1, top_first ? 0x20 : 0);
    if (has_palette)
        put_palette(&made, 3);
    for (int row = 0; row < HEIGHT; row++) {
        put(&made, run_lengths, WIDTH - 1); /* a packet of unlike pixels */
        put_row(&made, row, bits, top_first);
    }
    return made;
}

written write_bmp(int bits, bool top_first) {
    written made = gradient(bits == 32);
    put(&made, 10, 'M' << 8 | 'B');
    put(&made, 4, 54 + (bits == 8 ? 4 * 16 : 0));
    put(&made, 4, 40);
    put(&made, 4, WIDTH);
    put(&made, 4, (uint32_t)(top_first ? -HEIGHT : HEIGHT));
    put(&made, 28, (uint64_t)bits << 16 | 1);
    if (bits == 8)
        put_palette(&made, 4);
    for (int row = 0; row < HEIGHT; row++) {
        put_row(&made, row, bits, top_first);
        put(&made, (size_t)(-WIDTH * bits / 8 & 3), 0);
    }
    return made;
}
