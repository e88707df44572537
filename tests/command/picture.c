#include "picture.h"

#include "base/memory.h"

#include <png.h>
#include <string.h>
#include <turbojpeg.h>
#include <webp/decode.h>

static phong_image blank_picture(long width, long height) {
    phong_image image = {ph_alloc_zeroed((size_t)(width * height), 4), (int)width, (int)height};
    assert_non_null(image.pixels);
    return image;
}

static void reject_png(png_structp png, const char *message) {
    (void)png;
    fail_msg("libpng: %s", message);
}

static phong_image decode_png(file_bytes file) {
    FILE *stream = fmemopen(file.data, file.size, "r");
    png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, NULL, reject_png, reject_png);
    png_infop info = png_create_info_struct(png);
    png_init_io(png, stream);
    png_read_info(png, info);
    png_set_add_alpha(png, 255, PNG_FILLER_AFTER);
    png_read_update_info(png, info);
    const phong_image image =
        blank_picture(png_get_image_width(png, info), png_get_image_height(png, info));
    for (int y = 0; y < image.height; y++)
        png_read_row(png, (png_bytep)pixel_at(&image, 0, y), NULL);
    png_read_end(png, NULL);
    png_destroy_read_struct(&png, &info, NULL);
    assert_int_equal(ftell(stream), file.size);
    (void)fclose(stream);
    return image;
}

static phong_image decode_ppm(file_bytes file) {
    char *next = (char *)file.data + strlen("P6");
    const long width = strtol(next, &next, 10), height = strtol(next, &next, 10);
    assert_int_equal(strtol(next, &next, 10), 255);
    const uint8_t *rgb = (uint8_t *)next + 1;
    assert_int_equal(file.data + file.size - rgb, 3 * width * height);
    const phong_image image = blank_picture(width, height);
    for (long i = 0; i < 4 * width * height; i++)
        image.pixels[i] = i % 4 == 3 ? 255 : *rgb++;
    return image;
}

static phong_image decode_jpeg(file_bytes file) {
    tjhandle decoder = tjInitDecompress();
    int width, height, subsampling, space;
    assert_false(
        tjDecompressHeader3(decoder, file.data, file.size, &width, &height, &subsampling, &space));
    const phong_image image = blank_picture(width, height);
    assert_false(tjDecompress2(decoder, file.data, file.size, image.pixels, 0, 0, 0, TJPF_RGBA, 0));
    tjDestroy(decoder);
    return image;
}

static phong_image decode_webp(file_bytes file) {
    int width = 0, height = 0;
    assert_true(WebPGetInfo(file.data, file.size, &width, &height));
    const phong_image image = blank_picture(width, height);
    assert_non_null(WebPDecodeRGBAInto(file.data, file.size, image.pixels,
                                       4 * (size_t)width * (size_t)height, 4 * width));
    return image;
}

phong_image read_picture(const char *path) {
    const file_bytes file = read_file(path);
    assert_true(file.size > 0);
    phong_image image;
    switch (file.data[0]) {
    case 'P':
        image = decode_ppm(file);
        break;
    case 'R':
        image = decode_webp(file);
        break;
    case 0xff:
        image = decode_jpeg(file);
        break;
    default:
        image = decode_png(file);
    }
    free(file.data);
    return image;
}

phong_image render(const char *arguments) {
    RUN("phong render -s 64 -o out.png %s", arguments);
    return read_picture("out.png");
}

uint32_t rendered_pixel(const char *arguments, int x, int y) {
    phong_image image = render(arguments);
    const uint32_t rgba = png_get_uint_32(pixel_at(&image, x, y));
    phong_image_free(&image);
    return rgba;
}

coverage rendered_coverage(const char *arguments) {
    phong_image image = render(arguments);
    coverage found = {.left = image.width, .top = image.height};
    int right = 0, bottom = 0;
    bool seen[256] = {false};
    for (int i = 0; i < image.width * image.height; i++) {
        const int x = i % image.width, y = i / image.width, alpha = pixel_at(&image, x, y)[3];
        found.alpha_levels += !seen[alpha];
        seen[alpha] = true;
        if (alpha == 0)
            continue;
        found.pixels++;
        found.left = MIN(found.left, x);
        found.top = MIN(found.top, y);
        right = MAX(right, x + 1);
        bottom = y + 1;
    }
    found.width = right - found.left;
    found.height = bottom - found.top;
    phong_image_free(&image);
    return found;
}

difference compare_pictures(phong_image a, phong_image b) {
    assert_int_equal(a.width, b.width);
    assert_int_equal(a.height, b.height);
    const size_t bytes = 4 * (size_t)a.width * (size_t)a.height;
    difference found = {0};
    for (size_t i = 0; i < bytes; i++) {
        const int gap = abs(a.pixels[i] - b.pixels[i]);
        found.largest = MAX(found.largest, gap);
        found.mean += gap / (double)bytes;
    }
    phong_image_free(&a);
    phong_image_free(&b);
    return found;
}

void assert_same_picture(const char *arguments, const char *other_arguments) {
    if (compare_pictures(render(arguments), render(other_arguments)).largest > 0)
        fail_msg("these should look the same:\n%s\n%s", arguments, other_arguments);
}

void assert_other_picture(const char *arguments, const char *other_arguments) {
    if (compare_pictures(render(arguments), render(other_arguments)).largest < 4)
        fail_msg("these should look different:\n%s\n%s", arguments, other_arguments);
}
