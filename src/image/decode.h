/* Pictures from the bytes of a file, whose format is told from its contents.
 *
 * A message lacks its subject, as in "is cut short". PHONG_ERROR_MEMORY comes without one. */
#ifndef PHONG_IMAGE_DECODE_H
#define PHONG_IMAGE_DECODE_H

#include "base/error.h"
#include "base/pool.h"

#define FAIL_CUT(error) FAIL(error, PHONG_ERROR_FORMAT, "is cut short")

typedef struct encoded_image {
    const uint8_t *bytes;
    size_t size;
    pool *workers; /* that may share in decoding it */
} encoded_image;

typedef struct image_header {
    uint32_t width, height;
    uint64_t least_bytes; /* a shorter file cannot hold that many pixels */
} image_header;

/* Needs only as much of the file as its header takes. */
phong_status ph_read_image_header(encoded_image file, image_header *header, phong_error *error);

/* Fills the caller's image, which has packed rows and the size that the header gave. */
phong_status ph_decode_image(encoded_image file, const phong_image *image, phong_error *error);

#endif
