#include "image/encoders.h"

#include <turbojpeg.h>

enum { DEFAULT_QUALITY = 90 };

/* Chroma keeps its full resolution, as half would smear the hard edges of a rendering. */
phong_status ph_encode_jpeg(const phong_image *image, const image_encoding *encoding, pool *workers,
                            byte_buffer *file, phong_error *error) {
    (void)workers;
    tjhandle encoder = tjInitCompress();
    if (!encoder)
        return FAIL_MEMORY(error);
    const int quality = encoding->quality ? encoding->quality : DEFAULT_QUALITY;
    const int flags = encoding->compression == COMPRESS_SMALL ? TJFLAG_PROGRESSIVE : 0;
    unsigned char *jpeg = NULL;
    unsigned long size = 0;
    phong_status status = PHONG_OK;
    if (tjCompress2(encoder, image->pixels, image->width, (int)image_stride(image), image->height,
                    TJPF_RGBX, &jpeg, &size, TJSAMP_444, quality, flags | TJFLAG_ACCURATEDCT) != 0)
        status = FAIL(error, PHONG_ERROR_MEMORY, "cannot encode JPEG: %s", tjGetErrorStr2(encoder));
    else if (!bytes_append(file, jpeg, size))
        status = FAIL_MEMORY(error);
    tjFree(jpeg);
    tjDestroy(encoder);
    return status;
}
