#include "image/decode.h"
#include "written.h"

#include <jpeglib.h>
#include <png.h>

enum { LOSSY = 6 }; /* levels by which a lossy format may miss */

/* From a block of just that size, so that the address sanitizer sees an overrun. */
static phong_status decode(const written *file, size_t size, uint8_t pixels[PIXELS][4],
                           phong_error *error) {
    uint8_t *copy = ph_alloc_copy(file->bytes, size, 1);
    const phong_status status =
        ph_decode_image((encoded_image){copy, size}, &(phong_image){*pixels, WIDTH, HEIGHT}, error);
    free(copy);
    return status;
}

static void assert_pixels(const written *file, size_t size, int tolerance) {
    uint8_t pixels[PIXELS][4];
    assert_ok(decode(file, size, pixels, &error));
    for (size_t i = 0; i < PIXELS; i++)
        for (size_t c = 0; c < 4; c++)
            assert_near(pixels[i][c], file->pixels[i][c], c < 3 ? tolerance : 0);
}

static void assert_refused(const written *file, const char *message) {
    uint8_t pixels[PIXELS][4];
    phong_error error;
    assert_int_not_equal(decode(file, file->size, pixels, &error), PHONG_OK);
    assert_string_equal(error.message, message);
}

/* Also cuts the file at every byte. That may go unnoticed only where no pixel is lost. */
static void check(written file, int tolerance) {
    assert_pixels(&file, file.size, tolerance);
    uint8_t pixels[PIXELS][4];
    for (size_t size = 0; size < file.size; size++) {
        phong_error error;
        const phong_status status = decode(&file, size, pixels, &error);
        if (status == PHONG_OK)
            assert_pixels(&file, size, tolerance);
        else
            assert_int_equal(status, PHONG_ERROR_FORMAT);
    }
    file.size = file.size * 3 / 4;
    assert_refused(&file, "is cut short");
}

TEST(png_of_every_type_and_depth) {
    for (int depth = 1; depth <= 16; depth *= 2)
        for (int form = 0; form < 4; form++) {
            const bool keyed = form & 1, interlaced = form & 2;
            check(write_png(PNG_COLOR_TYPE_GRAY, depth, keyed, interlaced), 0);
            if (depth <= 8)
                check(write_png(PNG_COLOR_TYPE_PALETTE, depth, keyed, interlaced), 0);
            if (depth < 8)
                continue;
            check(write_png(PNG_COLOR_TYPE_RGB, depth, keyed, interlaced), 0);
            check(write_png(keyed ? PNG_COLOR_TYPE_GA : PNG_COLOR_TYPE_RGBA, depth, false,
                            interlaced),
                  0);
        }
}

enum { SIDE = 301 };

static uint8_t noise_at(size_t byte) { return (uint8_t)(byte % 7 ? byte / 900 : byte * byte >> 7); }

/* Its pixels are in chunks of chunk_bytes. */
static encoded_image write_large_png(int level, size_t chunk_bytes) {
    char *bytes;
    size_t size;
    FILE *stream = open_memstream(&bytes, &size);
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, NULL, NULL);
    png_infop info = png_create_info_struct(png);
    png_init_io(png, stream);
    png_set_compression_level(png, level);
    png_set_compression_buffer_size(png, chunk_bytes);
    png_set_IHDR(png, info, SIDE, SIDE, 8, PNG_COLOR_TYPE_RGBA, PNG_INTERLACE_NONE, 0, 0);
    png_write_info(png, info);
    for (size_t y = 0; y < SIDE; y++) {
        uint8_t row[4 * SIDE];
        for (size_t x = 0; x < sizeof row; x++)
            row[x] = noise_at(y * sizeof row + x);
        png_write_row(png, row);
    }
    png_write_end(png, info);
    png_destroy_write_struct(&png, &info);
    assert_int_equal(fclose(stream), 0);
    return (encoded_image){(uint8_t *)bytes, size};
}

TEST(a_large_png_in_chunks_of_any_size_on_any_threads) {
    static uint8_t pixels[4 * SIDE * SIDE];
    const phong_image image = {pixels, SIDE, SIDE};
    for (int form = 0; form < 8; form++) {
        encoded_image file = write_large_png(form & 1 ? 6 : 0, form & 2 ? 7 : 1 << 20);
        file.workers = ph_pool_create(form & 4 ? 3 : 1);
        memset(pixels, 0, sizeof pixels);
        assert_ok(ph_decode_image(file, &image, &error));
        for (size_t i = 0; i < sizeof pixels; i++)
            if (pixels[i] != noise_at(i))
                fail_msg("form %d: byte %zu is wrong", form, i);
        file.size = file.size * 9 / 10;
        phong_error error;
        assert_int_equal(ph_decode_image(file, &image, &error), PHONG_ERROR_FORMAT);
        assert_string_equal(error.message, "is cut short");
        ph_pool_destroy(file.workers);
        free((void *)file.bytes);
    }
}

TEST(jpeg_in_every_color_space) {
    for (int progressive = 0; progressive < 2; progressive++) {
        check(write_jpeg(JCS_GRAYSCALE, progressive, false), LOSSY);
        check(write_jpeg(JCS_YCbCr, progressive, false), LOSSY);
        check(write_jpeg(JCS_RGB, progressive, true), LOSSY);
        check(write_jpeg(JCS_CMYK, progressive, true), LOSSY);
        check(write_jpeg(JCS_CMYK, progressive, false), LOSSY);
        check(write_jpeg(JCS_YCCK, progressive, true), LOSSY);
    }
}

static void insert(written *file, size_t place, const void *bytes, size_t count) {
    assert_true(file->size + count <= sizeof file->bytes);
    memmove(file->bytes + place + count, file->bytes + place, file->size - place);
    memcpy(file->bytes + place, bytes, count);
    file->size += count;
}

TEST(stray_bytes_in_a_jpeg_do_no_harm_but_lost_ones_do) {
    written file = write_jpeg(JCS_YCbCr, false, false);
    insert(&file, 20, "\0\0\0", 3); /* after the JFIF segment */
    assert_pixels(&file, file.size, LOSSY);
    file.size -= 40;
    insert(&file, file.size, "\xff\xd9", 2);
    assert_refused(&file,
                   "cannot be decoded as JPEG: Corrupt JPEG data: premature end of data segment");
}

TEST(endless_jpeg_scans_are_refused) {
    written file = write_jpeg(JCS_GRAYSCALE, true, false);
    const uint8_t *scan = memmem(file.bytes, file.size, "\xff\xda", 2);
    const uint8_t *end = memmem(scan, file.size - (size_t)(scan - file.bytes), "\xff\xc4", 2);
    for (int i = 0; i < 100; i++)
        insert(&file, (size_t)(end - file.bytes), scan, (size_t)(end - scan));
    assert_refused(&file, "is past the limit of 100 JPEG scans");
}

TEST(webp) {
    check(write_webp(true), 0);
    check(write_webp(false), LOSSY);
}

TEST(tga_and_bmp) {
    static const int BITS[] = {8, 24, 32};
    for (size_t i = 0; i < COUNT_OF(BITS); i++)
        for (int top_first = 0; top_first < 2; top_first++) {
            check(write_tga(BITS[i], false, top_first), 0);
            check(write_tga(BITS[i], true, top_first), 0);
            check(write_bmp(BITS[i], top_first), 0);
        }
}

TEST(an_alpha_of_zero_everywhere_is_unused) {
    written files[] = {write_tga(32, false, true), write_bmp(32, true)};
    for (written *file = files; file < files + COUNT_OF(files); file++) {
        for (size_t i = 0; i < PIXELS; i++) {
            file->bytes[file->size - 1 - 4 * i] = 0;
            file->pixels[i][3] = 255;
        }
        assert_pixels(file, file->size, 0);
    }
}

TEST(an_index_past_a_bmp_palette_is_black) {
    written file = write_bmp(8, true);
    for (size_t x = 0; x < WIDTH; x++) {
        file.bytes[54 + 4 * 16 + x] = (uint8_t)(16 + 13 * x);
        memset(file.pixels[x], 0, 3);
    }
    assert_pixels(&file, file.size, 0);
}

static void check_text(const char *text, const char *message) {
    written file = {0};
    insert(&file, 0, text, strlen(text));
    assert_refused(&file, message);
}

TEST(other_formats_are_named) {
#define OTHER(name) "is in " name " format; only PNG, JPEG, WebP, TGA and BMP are decoded"
    check_text("\xabKTX 20\xbb\r\n\x1a\n", OTHER("KTX2"));
    check_text("DDS |", OTHER("DDS"));
    check_text("GIF89a", OTHER("GIF"));
    check_text("version https://git-lfs.github.com/spec/v1", OTHER("Git LFS pointer"));
    check_text("<html>404, the picture was not found",
               "is not a PNG, JPEG, WebP, TGA or BMP picture");
    check_text("", "is empty");
}

TEST(damage_is_noticed) {
    written file = write_png(PNG_COLOR_TYPE_RGB, 8, false, false);
    file.bytes[file.size - 14] ^= 1;
    assert_refused(&file, "cannot be decoded as PNG: invalid chunk checksum");
    file = write_tga(24, false, false);
    file.bytes[12]--;
    assert_refused(&file, "changed while it was being read");
    file.bytes[12] = 0;
    assert_refused(&file, "cannot be decoded as TGA: it has no pixels");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(png_of_every_type_and_depth),
        cmocka_unit_test(a_large_png_in_chunks_of_any_size_on_any_threads),
        cmocka_unit_test(jpeg_in_every_color_space),
        cmocka_unit_test(stray_bytes_in_a_jpeg_do_no_harm_but_lost_ones_do),
        cmocka_unit_test(endless_jpeg_scans_are_refused),
        cmocka_unit_test(webp),
        cmocka_unit_test(tga_and_bmp),
        cmocka_unit_test(an_alpha_of_zero_everywhere_is_unused),
        cmocka_unit_test(an_index_past_a_bmp_palette_is_black),
        cmocka_unit_test(other_formats_are_named),
        cmocka_unit_test(damage_is_noticed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
