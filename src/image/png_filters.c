/* A pixel depends on those to its left and above, so one row cannot use vectors. Four can, if each
 * is a pixel behind the one above it. */
#include "image/png_filters.h"

#include "base/memory.h"

#include <string.h>

typedef uint8_t byte_lanes __attribute__((vector_size(4 * ROWS_AT_ONCE)));
typedef uint32_t pixel_lanes __attribute__((vector_size(4 * ROWS_AT_ONCE)));

enum { FILTER_NONE, FILTER_SUB, FILTER_UP, FILTER_AVERAGE, FILTER_PAETH, FILTERS };

static inline byte_lanes choose(byte_lanes mask, byte_lanes yes, byte_lanes no) {
    return (mask & yes) | (~mask & no);
}

static inline byte_lanes distance(byte_lanes a, byte_lanes b) {
    const byte_lanes negative = (byte_lanes)(a <= b);
    return ((a - b) ^ negative) - negative;
}

/* Whichever is nearest to left + up - corner. The corner is only if it lies between the others,
 * which lets all of this fit in bytes. */
static inline byte_lanes paeth(byte_lanes left, byte_lanes up, byte_lanes corner) {
    const byte_lanes from_left = distance(up, corner), from_up = distance(left, corner);
    const byte_lanes from_corner =
        distance(from_left, from_up) | (byte_lanes)((left <= corner) == (up <= corner));
    return choose((byte_lanes)((from_left <= from_up) & (from_left <= from_corner)), left,
                  choose((byte_lanes)(from_up <= from_corner), up, corner));
}

typedef struct wavefront {
    const uint8_t *from;  /* the first row's first pixel */
    uint8_t *to;          /* likewise */
    const uint8_t *above; /* the row before it, or NULL */
    size_t width, rows, pixel_bytes;
    pixel_lanes opaque;       /* the bits of alpha, if the file has none */
    byte_lanes uses[FILTERS]; /* all ones in the lanes of the rows with each filter */
    byte_lanes left, corner;
} wavefront;

static inline uint32_t load_pixel(const uint8_t *at) {
    uint32_t pixel;
    memcpy(&pixel, at, sizeof pixel);
    return pixel;
}

/* Decodes pixel x - row of each row. is_inside says that they all exist, and so does the one above.
 */
static inline __attribute__((always_inline)) void advance(wavefront *front, size_t x,
                                                          bool is_inside) {
    const size_t width = front->width, from_stride = 1 + width * front->pixel_bytes;
    uint32_t given[ROWS_AT_ONCE] = {0};
    for (size_t row = 0; row < ROWS_AT_ONCE; row++)
        if (is_inside || (row < front->rows && x - row < width))
            given[row] =
                load_pixel(front->from + row * from_stride + (x - row) * front->pixel_bytes);
    const pixel_lanes top = {
        is_inside || (front->above && x < width) ? load_pixel(front->above + 4 * x) : 0};
    const byte_lanes left = front->left,
                     up = (byte_lanes)(top | __builtin_shufflevector((pixel_lanes)left,
                                                                     (pixel_lanes){0}, 4, 0, 1, 2));
    const byte_lanes average = (left & up) + ((left ^ up) >> 1), *uses = front->uses;
    front->left =
        (byte_lanes)(pixel_lanes){given[0], given[1], given[2], given[3]} +
        ((left & uses[FILTER_SUB]) | (up & uses[FILTER_UP]) | (average & uses[FILTER_AVERAGE]) |
         (paeth(left, up, front->corner) & uses[FILTER_PAETH]));
    front->corner = up;
    const pixel_lanes pixels = (pixel_lanes)front->left | front->opaque;
    for (size_t row = 0; row < ROWS_AT_ONCE; row++)
        if (is_inside || (row < front->rows && x - row < width))
            memcpy(front->to + 4 * (row * width + x - row), &(uint32_t){pixels[row]}, 4);
}

bool ph_unfilter_rows(const uint8_t *filtered, size_t pixel_bytes, const phong_image *image,
                      size_t first, size_t count) {
    const size_t width = (size_t)image->width;
    uint8_t *to = image->pixels + 4 * width * first;
    wavefront front = {filtered + 1, to, first ? to - 4 * width : NULL, width, count, pixel_bytes};
    if (pixel_bytes == 3)
        front.opaque += load_pixel((const uint8_t[]){0, 0, 0, UINT8_MAX});
    pixel_lanes filters = {0};
    for (size_t row = 0; row < count; row++) {
        filters[row] = filtered[row * (1 + width * pixel_bytes)];
        if (filters[row] >= FILTERS)
            return false;
    }
    for (uint32_t filter = 0; filter < FILTERS; filter++)
        front.uses[filter] = (byte_lanes)(filters == filter);

    size_t x = 0;
    for (; x < ROWS_AT_ONCE - 1; x++)
        advance(&front, x, false);
    for (const size_t end = first && count == ROWS_AT_ONCE ? width : 0; x < end; x++)
        advance(&front, x, true);
    for (; x < width + ROWS_AT_ONCE - 1; x++)
        advance(&front, x, false);
    return true;
}
