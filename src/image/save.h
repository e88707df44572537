/* A picture as a file. */
#ifndef PHONG_IMAGE_SAVE_H
#define PHONG_IMAGE_SAVE_H

#include "image/encode.h"

/* As phong_image_save, in any encoding. */
phong_status ph_save_image(const phong_image *image, const image_encoding *encoding, pool *workers,
                           const char *path, phong_error *error);

#endif
