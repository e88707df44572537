#include "peer/patterns.h"

#include "base/error.h"
#include "base/memory.h"
#include "base/vector.h"

/* Rows of blocks, each of its own mix of two colours, with dark joints. */
typedef struct masonry {
    int columns, rows;
    double stagger; /* of every other row, in blocks */
    dvec3 first, second;
} masonry;

static const masonry kinds[] = {
    [PATTERN_BRICK] = {6, 16, 0.5, {170, 80, 55}, {205, 140, 100}},
    [PATTERN_TILE] = {4, 4, 0, {110, 125, 140}, {225, 220, 205}},
    [PATTERN_PLANK] = {1, 10, 0.4, {140, 95, 55}, {205, 165, 110}},
    [PATTERN_STONE] = {3, 6, 0.5, {150, 150, 140}, {215, 205, 180}},
    [PATTERN_MOSAIC] = {16, 16, 0, {40, 110, 190}, {235, 215, 130}},
};

/* Repeatable noise from 0 to 1. */
static double speck(uint32_t x, uint32_t y) {
    const uint32_t mixed = (x * 0x9e3779b1U ^ y * 0x85ebca6bU) + 1;
    return (double)((mixed ^ mixed >> 15) * 0xc2b2ae35U >> 8) / (1 << 24);
}

static dvec3 color_at(const masonry *wall, uint32_t x, uint32_t y, int side) {
    const double v = (y + 0.5) / side * wall->rows, row = floor(v);
    const double u = (x + 0.5) / side * wall->columns + wall->stagger * fmod(row, 2);
    const double mix = speck((uint32_t)fmod(u, wall->columns), (uint32_t)row);
    const bool joint = fmin(fmod(u, 1) / wall->columns, (v - row) / wall->rows) < 0.008;
    double shade = joint ? 0.45 : 0.8;
    for (int scale = 0; scale < 5; scale++)
        shade += 0.05 * speck(x >> scale, y >> scale);
    return dscale(dstep(wall->first, dsub(wall->second, wall->first), mix), shade);
}

phong_status pattern_generate(pattern kind, int side, phong_image *image, phong_error *error) {
    *image = (phong_image){ph_alloc((size_t)side * (size_t)side, 4), side, side};
    if (!image->pixels)
        return FAIL_MEMORY(error);
    uint8_t *texel = image->pixels;
    for (uint32_t y = 0; y < (uint32_t)side; y++)
        for (uint32_t x = 0; x < (uint32_t)side; x++, texel += 4) {
            const dvec3 color = color_at(&kinds[kind], x, y, side);
            texel[0] = (uint8_t)color.x;
            texel[1] = (uint8_t)color.y;
            texel[2] = (uint8_t)color.z;
            texel[3] = 255;
        }
    return PHONG_OK;
}
