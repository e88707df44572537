/* The filaments that a slicer's brush has left on a triangle. The code is a tree in hexadecimal
 * digits, read from its end: each node either names a filament or halves one to three sides. */
#ifndef PHONG_FORMATS_3MF_PAINT_H
#define PHONG_FORMATS_3MF_PAINT_H

#include "formats/lists.h"
#include "formats/word.h"

typedef struct painted_piece {
    uint32_t corners[3];
    uint32_t filament; /* 0 where it is unpainted */
} painted_piece;

typedef LIST_OF(painted_piece) piece_list;

/* Replaces the pieces with those of a triangle, whose new corners join the positions. Returns
 * PHONG_ERROR_FORMAT, with no message, for a damaged code. */
phong_status ph_paint_split(word code, const uint32_t corners[3], double_list *positions,
                            piece_list *pieces);

#endif
