#include "image/decoders.h"

#include <webp/decode.h>

static phong_status explain(VP8StatusCode result, phong_error *error) {
    if (result == VP8_STATUS_OK)
        return PHONG_OK;
    if (result == VP8_STATUS_OUT_OF_MEMORY)
        return PHONG_ERROR_MEMORY;
    if (result == VP8_STATUS_NOT_ENOUGH_DATA)
        return FAIL_CUT(error);
    return FAIL_DECODING(error, "WebP",
                         result == VP8_STATUS_UNSUPPORTED_FEATURE ? "it is animated"
                                                                  : "its data is damaged");
}

phong_status ph_read_webp_header(encoded_image file, image_header *header, phong_error *error) {
    WebPBitstreamFeatures features;
    TRY(explain(WebPGetFeatures(file.bytes, file.size, &features), error));
    *header = (image_header){(uint32_t)features.width, (uint32_t)features.height};
    return PHONG_OK;
}

phong_status ph_decode_webp(encoded_image file, const phong_image *image, phong_error *error) {
    WebPDecoderConfig config;
    if (!WebPInitDecoderConfig(&config))
        return FAIL_DECODING(error, "WebP", "libwebp is not the version built against");
    config.output.colorspace = MODE_RGBA;
    config.output.is_external_memory = true;
    config.output.u.RGBA = (WebPRGBABuffer){image->pixels, 4 * image->width, packed_size(image)};
    return explain(WebPDecode(file.bytes, file.size, &config), error);
}
