/* Lines of text on pictures, in Open Sans, which is built into the library. */
#ifndef PHONG_IMAGE_LABEL_H
#define PHONG_IMAGE_LABEL_H

#include "phong.h"

#include <wchar.h>

typedef struct label {
    const wchar_t *text;
    float size; /* pixels in an em; it shrinks to fit the room */
    float x, y; /* of its baseline's left end, or of its middle if it is centred */
    float room; /* pixels */
    bool centred;
    const uint8_t *ink; /* R, G, B */
} label;

/* On an opaque picture, as far as it fits. False when memory runs out. */
bool ph_draw_label(const phong_image *image, const label *line);

#endif
