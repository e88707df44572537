#include "image/encoders.h"

#include <webp/encode.h>

/* On libwebp's scales of effort: 0 to 9 when lossless, and 0 to 6 otherwise. */
static const int EFFORTS[] = {[COMPRESS_CROPPED] = 0, [COMPRESS_FAST] = 1, [COMPRESS_SMALL] = 6};

static int collect(const uint8_t *bytes, size_t count, const WebPPicture *picture) {
    return bytes_append(picture->custom_ptr, bytes, count);
}

static bool configure(WebPConfig *config, const image_encoding *encoding) {
    const int effort = EFFORTS[encoding->compression];
    if (!WebPConfigInit(config))
        return false;
    config->exact = !encoding->quality; /* keeps even the colour of transparent pixels */
    if (!encoding->quality)
        return WebPConfigLosslessPreset(config, effort);
    config->quality = (float)encoding->quality;
    config->method = effort;
    config->alpha_filtering = 0; /* trying filters takes long, and an outline gains nothing */
    return true;
}

phong_status ph_encode_webp(const phong_image *image, const image_encoding *encoding, pool *workers,
                            byte_buffer *file, phong_error *error) {
    (void)workers;
    WebPConfig config;
    WebPPicture picture;
    if (!configure(&config, encoding) || !WebPPictureInit(&picture))
        return FAIL(error, PHONG_ERROR_UNSUPPORTED, "libwebp is not the version built against");
    picture.use_argb = config.lossless;
    picture.width = image->width;
    picture.height = image->height;
    picture.writer = collect;
    picture.custom_ptr = file;
    const bool done = WebPPictureImportRGBA(&picture, image->pixels, (int)image_stride(image)) &&
                      WebPEncode(&config, &picture);
    const bool overflowed = picture.error_code == VP8_ENC_ERROR_PARTITION0_OVERFLOW ||
                            picture.error_code == VP8_ENC_ERROR_PARTITION_OVERFLOW;
    WebPPictureFree(&picture);
    if (overflowed)
        return FAIL(error, PHONG_ERROR_LIMIT, "the picture is too large for lossy WebP");
    return done ? PHONG_OK : FAIL_MEMORY(error);
}
