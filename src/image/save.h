/* A picture or an animation as a file. */
#ifndef PHONG_IMAGE_SAVE_H
#define PHONG_IMAGE_SAVE_H

#include "image/animation.h"

/* As phong_image_save, in any encoding. */
phong_status ph_save_image(const phong_image *image, const image_encoding *encoding, pool *workers,
                           const char *path, phong_error *error);

/* As phong_animation_save, for frames and a movie that have been checked. The movie needs no
 * output. Once stop, which may be NULL, is set, it fails and leaves what was at the path. */
phong_status ph_save_animation(animation movie, const phong_image *frames, pool *workers,
                               const char *path, const volatile int *stop, phong_error *error);

#endif
