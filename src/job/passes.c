#include "job/passes.h"

#include "image/npy.h"

#include <arpa/inet.h>
#include <math.h>

static const struct {
    const char *ending;
    size_t pixel_bytes;
} PASSES[PASS_COUNT] = {[PASS_COLOR] = {NULL, 4},           [PASS_DEPTH] = {"_depth.npy", 4},
                        [PASS_NORMAL] = {"_normal.png", 4}, [PASS_MASK] = {"_mask.png", 1},
                        [PASS_ALBEDO] = {"_albedo.png", 4}, [PASS_ID] = {"_id.npy", 8}};

size_t ph_pass_pixel_bytes(job_pass pass) { return PASSES[pass].pixel_bytes; }

const char *ph_pass_ending(const job_options *options, job_pass pass) {
    if (count_passes(options) == 1 && ph_names_array(options))
        return NULL;
    return pass == PASS_DEPTH && options->depth_scale > 0 ? "_depth.png" : PASSES[pass].ending;
}

bool ph_names_array(const job_options *options) {
    return options->command != JOB_BATCH && options->output &&
           strcasecmp(ph_path_extension(options->output), ".npy") == 0;
}

static size_t count_pixels(const pass_pixels *pixels) {
    return (size_t)pixels->width * (size_t)pixels->height;
}

static phong_image image_of(const pass_pixels *pixels) {
    return (phong_image){pixels->data, pixels->width, pixels->height,
                         (size_t)pixels->width * PASSES[pixels->pass].pixel_bytes};
}

void ph_pass_attach(const pass_pixels *pixels, phong_passes *targets) {
    switch (pixels->pass) {
    case PASS_COLOR:
        targets->color = image_of(pixels);
        break;
    case PASS_DEPTH:
        targets->depth = pixels->data;
        break;
    case PASS_NORMAL:
        targets->normal = image_of(pixels);
        break;
    case PASS_MASK:
        targets->mask = pixels->data;
        break;
    case PASS_ALBEDO:
        targets->albedo = image_of(pixels);
        break;
    default:
        targets->id = pixels->data;
    }
}

/* Depths are never negative, so their bits are in the same order, and those compare faster. */
static float deepest(const float *depths, size_t count) {
    int32_t most = 0;
    for (size_t i = 0; i < count; i++) {
        int32_t bits;
        memcpy(&bits, &depths[i], sizeof bits);
        most = MAX(most, bits);
    }
    float depth;
    memcpy(&depth, &most, sizeof depth);
    return depth;
}

static phong_status encode_scaled_depth(const pass_pixels *pixels, double scale,
                                        const image_encoding *encoding, pool *workers,
                                        byte_buffer *file, phong_error *error) {
    const float *depths = pixels->data;
    const size_t count = count_pixels(pixels);
    const double most = deepest(depths, count);
    if (!(most * scale + 0.5 < UINT16_MAX + 1))
        return FAIL(error, PHONG_ERROR_LIMIT,
                    "a depth of %.6g at --depth-scale %.6g overflows 16 bits; lower the scale, or "
                    "use --normalize",
                    most, scale);
    uint16_t *levels = ph_alloc(count, sizeof *levels);
    if (!levels)
        return FAIL_MEMORY(error);
    for (size_t i = 0; i < count; i++) {
        const double half_up = depths[i] * scale + 0.5;
        levels[i] = htons((uint16_t)half_up);
    }
    const phong_image image = {(uint8_t *)levels, pixels->width, pixels->height,
                               (size_t)pixels->width * sizeof *levels};
    const phong_status status = ph_encode_image(&image, encoding, workers, file, error);
    free(levels);
    return status;
}

/* Passes are PNG whatever the colour's format, and data have no colour chunk. */
static image_encoding choose_encoding(job_pass pass, const image_encoding *of_color) {
    static const png_channels CHANNELS[PASS_COUNT] = {
        [PASS_DEPTH] = PNG_GREY_16, [PASS_NORMAL] = PNG_RGB, [PASS_MASK] = PNG_GREY};
    image_encoding encoding = *of_color;
    if (pass != PASS_COLOR)
        encoding.format = IMAGE_PNG;
    if (pass != PASS_COLOR && pass != PASS_ALBEDO) {
        encoding.gamma = PHONG_GAMMA_NONE;
        encoding.channels = CHANNELS[pass];
    }
    return encoding;
}

phong_status ph_pass_encode(const pass_pixels *pixels, const job_options *options, pool *workers,
                            file_parts *file, phong_error *error) {
    const job_pass pass = pixels->pass;
    const image_encoding encoding = choose_encoding(pass, &options->encoding);
    file->body = pixels->data;
    file->body_size = 0;
    if (pass == PASS_DEPTH && options->depth_scale > 0)
        return encode_scaled_depth(pixels, options->depth_scale, &encoding, workers, &file->head,
                                   error);
    const bool is_array = pass == PASS_DEPTH || pass == PASS_ID;
    if (!is_array && encoding.format != IMAGE_RAW) {
        const phong_image image = image_of(pixels);
        return ph_encode_image(&image, &encoding, workers, &file->head, error);
    }
    file->body_size = count_pixels(pixels) * PASSES[pass].pixel_bytes;
    if (is_array && !ph_npy_header(&file->head, pass == PASS_ID ? "i4" : "f4", pixels->height,
                                   pixels->width, pass == PASS_ID ? 2 : 1))
        return FAIL_MEMORY(error);
    return PHONG_OK;
}
