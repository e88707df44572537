/* Picture files in each of their forms, and the pixels that they stand for. */
#ifndef PHONG_TESTS_WRITTEN_H
#define PHONG_TESTS_WRITTEN_H

#include "base/memory.h"
#include "support/check.h"

#include <stdio.h>
#include <string.h>

/* Odd sides leave padding in rows and blocks. */
enum { WIDTH = 19, HEIGHT = 11, PIXELS = WIDTH * HEIGHT };

typedef struct written {
    uint8_t bytes[4096];
    size_t size;
    uint8_t pixels[PIXELS][4];
} written;

/* type is a PNG_COLOR_TYPE; keyed adds a tRNS chunk. */
written write_png(int type, int depth, bool keyed, bool interlaced);
/* space is a J_COLOR_SPACE. */
written write_jpeg(int space, bool progressive, bool adobe);
written write_webp(bool lossless);
/* With 8 bits, these have a palette of 16 colours. */
written write_tga(int bits, bool run_lengths, bool top_first);
written write_bmp(int bits, bool top_first);

#endif
