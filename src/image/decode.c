#include "base/memory.h"
#include "image/decoders.h"

typedef struct picture_format {
    const char *name;
    const char *signature; /* '?' stands for any byte */
    header_reader *read_header;
    image_decoder *decode;
} picture_format;

/* Those without a decoder are here to be named. */
static const picture_format FORMATS[] = {
    {"PNG", "\x89PNG", ph_read_png_header, ph_decode_png},
    {"JPEG", "\xff\xd8\xff", ph_read_jpeg_header, ph_decode_jpeg},
    {"WebP", "RIFF\?\?\?\?WEBP", ph_read_webp_header, ph_decode_webp},
    {"BMP", "BM", ph_read_bmp_header, ph_decode_bmp},
    {"KTX2", "\xabKTX 20"},
    {"KTX", "\xabKTX 11"},
    {"DDS", "DDS "},
    {"GIF", "GIF8"},
    {"TIFF", "II*"},
    {"TIFF", "MM?*"},
    {"Photoshop", "8BPS"},
    {"OpenEXR", "v/1\x01"},
    {"Radiance HDR", "#?RADIANCE"},
    {"AVIF", "\?\?\?\?ftypavi"},
    {"Git LFS pointer", "version https://git-lfs"},
};
static const picture_format TGA = {"TGA", "", ph_read_tga_header, ph_decode_tga};

static bool has_signature(encoded_image file, const char *signature) {
    for (size_t i = 0; signature[i]; i++)
        if (i == file.size || (signature[i] != '?' && (uint8_t)signature[i] != file.bytes[i]))
            return false;
    return true;
}

static const picture_format *format_of(encoded_image file) {
    for (size_t i = 0; i < COUNT_OF(FORMATS); i++)
        if (has_signature(file, FORMATS[i].signature))
            return &FORMATS[i];
    return ph_is_tga(file) ? &TGA : NULL;
}

phong_status ph_read_image_header(encoded_image file, image_header *header, phong_error *error) {
    const picture_format *format = format_of(file);
    *header = (image_header){0};
    if (file.size == 0)
        return FAIL(error, PHONG_ERROR_FORMAT, "is empty");
    if (!format)
        return FAIL(error, PHONG_ERROR_FORMAT, "is not a PNG, JPEG, WebP, TGA or BMP picture");
    if (!format->decode)
        return FAIL(error, PHONG_ERROR_UNSUPPORTED,
                    "is in %s format; only PNG, JPEG, WebP, TGA and BMP are decoded", format->name);
    TRY(format->read_header(file, header, error));
    if (header->width == 0 || header->height == 0)
        return FAIL_DECODING(error, format->name, "it has no pixels");
    return PHONG_OK;
}

phong_status ph_decode_image(encoded_image file, const phong_image *image, phong_error *error) {
    image_header header;
    TRY(ph_read_image_header(file, &header, error));
    if (header.width != (uint32_t)image->width || header.height != (uint32_t)image->height)
        return FAIL(error, PHONG_ERROR_FILE, "changed while it was being read");
    if (file.size < header.least_bytes)
        return FAIL_CUT(error);
    return format_of(file)->decode(file, image, error);
}
