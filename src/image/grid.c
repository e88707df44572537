#include "image/grid.h"

#include "base/memory.h"
#include "image/pixels.h"

#include <limits.h>
#include <math.h>
#include <string.h>

enum { MOST_COLUMNS_FOR_A_ROW = 3 };

static size_t choose_columns(size_t count) {
    const size_t square = (size_t)ceil(sqrt((double)count));
    for (size_t columns = square; columns <= MOST_COLUMNS_FOR_A_ROW * (count / columns); columns++)
        if (count % columns == 0)
            return columns;
    return square;
}

image_grid ph_grid_for(size_t count, int columns, int width, int height) {
    const size_t across = columns ? MIN((size_t)columns, count) : choose_columns(count);
    return (image_grid){(int)across, (int)MIN((count + across - 1) / across, INT_MAX), width,
                        height};
}

/* From the sheet's edge to the start of a cell. */
static int64_t offset_of(const image_grid *grid, int64_t cells, int side) {
    return grid->gap + cells * ((int64_t)side + grid->gap);
}

phong_status ph_grid_size(const image_grid *grid, int *width, int *height, phong_error *error) {
    const int64_t across = offset_of(grid, grid->columns, grid->cell_width),
                  down = offset_of(grid, grid->rows, grid->cell_height);
    if (MAX(across, down) > PHONG_MAX_SIZE)
        return FAIL(error, PHONG_ERROR_ARGUMENT,
                    "a sheet of %d by %d pictures of %dx%d is past the limit of %d pixels along a "
                    "side",
                    grid->columns, grid->rows, grid->cell_width, grid->cell_height, PHONG_MAX_SIZE);
    *width = (int)across;
    *height = (int)down;
    return PHONG_OK;
}

phong_status ph_grid_create(const image_grid *grid, const uint8_t fill[4], phong_image *sheet,
                            phong_error *error) {
    int width, height;
    TRY(ph_grid_size(grid, &width, &height, error));
    const size_t count = (size_t)width * (size_t)height;
    uint32_t color, *pixels = ph_alloc(count, sizeof *pixels);
    if (!pixels)
        return FAIL(error, PHONG_ERROR_MEMORY, "out of memory for a sheet of %dx%d", width, height);
    memcpy(&color, fill, sizeof color);
    for (size_t i = 0; i < count; i++)
        pixels[i] = color;
    *sheet = (phong_image){(uint8_t *)pixels, width, height, 4 * (size_t)width};
    return PHONG_OK;
}

phong_image ph_grid_cell(const image_grid *grid, const phong_image *sheet, size_t index) {
    const size_t x = (size_t)offset_of(grid, (int64_t)index % grid->columns, grid->cell_width),
                 y = (size_t)offset_of(grid, (int64_t)index / grid->columns, grid->cell_height);
    return image_part(sheet, x, y, grid->cell_width, grid->cell_height);
}

void ph_image_paste(const phong_image *to, const phong_image *from) {
    const size_t row_bytes = 4 * (size_t)MIN(to->width, from->width);
    for (size_t y = 0; y < (size_t)MIN(to->height, from->height); y++)
        memcpy(image_row(to, y), image_row(from, y), row_bytes);
}
