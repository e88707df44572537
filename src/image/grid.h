/* Pictures of one size side by side on a sheet. */
#ifndef PHONG_IMAGE_GRID_H
#define PHONG_IMAGE_GRID_H

#include "base/error.h"

/* Cells are numbered along the rows, from the top left. Lengths are pixels. */
typedef struct image_grid {
    int columns, rows;
    int cell_width, cell_height;
    int gap; /* between the cells, and round them */
} image_grid;

/* A grid with no gaps for count pictures, from 1. With 0 columns it is near a square, and full if
 * it can be. */
image_grid ph_grid_for(size_t count, int columns, int width, int height);

/* Refuses a sheet of more than PHONG_MAX_SIZE pixels along a side. */
phong_status ph_grid_size(const image_grid *grid, int *width, int *height, phong_error *error);

/* A sheet of one RGBA colour, for phong_image_free. */
phong_status ph_grid_create(const image_grid *grid, const uint8_t fill[4], phong_image *sheet,
                            phong_error *error);

/* A cell as a picture that shares the sheet's pixels, to render, paste or write into. */
phong_image ph_grid_cell(const image_grid *grid, const phong_image *sheet, size_t index);

/* Copies a picture to the top left of another, as far as it fits, and blends nothing. */
void ph_image_paste(const phong_image *to, const phong_image *from);

#endif
