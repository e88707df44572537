#include "image/dither.h"

#include "base/memory.h"
#include "image/pixels.h"

#include <math.h>

enum {
    LEVELS = 64,         /* of the pattern */
    FINEST_MIXTURE = 13, /* a squared distance; colours that are nearer show no bands */
    EDGE_CONTRAST = 96   /* of alpha */
};

/* How much the eye minds speckle, beside an error of the same size in the mean. */
static const float SPECKLE_COST = 0.1F;

ditherer *ph_ditherer_create(const color_census *census) {
    ditherer *self = ph_alloc_zeroed(1, sizeof *self);
    if (self && ph_palette_choose(census, &self->palette))
        return self;
    free(self);
    return NULL;
}

/* Bayer's 8x8 matrix: the bits of x ^ y and of y, interleaved and reversed. */
static unsigned threshold_at(size_t x, size_t y) {
    static const uint8_t SPREAD[8] = {0, 16, 4, 20, 1, 17, 5, 21};
    return 2U * SPREAD[(x ^ y) % 8] + SPREAD[y % 8];
}

/* ---- Colour ---- */

typedef struct mixture {
    uint32_t key; /* the colour with a bit above it, so that no colour looks like an empty slot */
    uint8_t indices[2];
    uint16_t share; /* of the second, out of LEVELS */
} mixture;

typedef struct palette_step {
    float squared_length;
    float pull; /* (1 - SPECKLE_COST) * squared_length * the share of it that looks best */
} palette_step;

/* From one colour of the palette to another, for a pixel that the first misses by error. */
static palette_step step_between(const color_palette *palette, int from, int to,
                                 const float error[3]) {
    palette_step step = {0};
    for (int channel = 0; channel < 3; channel++) {
        const float change = palette->channels[channel][to] - palette->channels[channel][from];
        step.squared_length += change * change;
        step.pull += change * (error[channel] - SPECKLE_COST / 2 * change);
    }
    return step;
}

/* The nearest colour, and the one that improves it most. */
static mixture choose_mixture(const color_palette *palette, const uint8_t *pixel, uint32_t key) {
    float error[3] = {pixel[0], pixel[1], pixel[2]};
    const int nearest = ph_palette_find(palette, error);
    for (int channel = 0; channel < 3; channel++)
        error[channel] -= palette->channels[channel][nearest];
    int32_t best = 0; /* a gain that ends in its index, so that compilers use vectors */
    for (int i = 0; i < palette->count; i++) {
        const palette_step step = step_between(palette, nearest, i, error);
        const float gain = step.pull * fabsf(step.pull) / (step.squared_length + 1);
        const int32_t ranked = (int32_t)(8 * gain) * PALETTE_SIZE + i;
        best = MAX(best, ranked);
    }
    const palette_step step = step_between(palette, nearest, best % PALETTE_SIZE, error);
    mixture result = {key, {(uint8_t)nearest, (uint8_t)best}};
    if (best >= PALETTE_SIZE && step.squared_length >= FINEST_MIXTURE)
        result.share =
            (uint16_t)lroundf(LEVELS * step.pull / ((1 - SPECKLE_COST) * step.squared_length));
    return result;
}

static mixture find_mixture(ditherer *self, const uint8_t *pixel) {
    const uint32_t key = packed_rgb(pixel) | 1U << 24;
    _Atomic uint64_t *slot = &self->mixtures[hash_color(key, MIXTURE_BITS)];
    union {
        uint64_t bits;
        mixture mixture;
    } found = {atomic_load_explicit(slot, memory_order_relaxed)};
    if (found.mixture.key != key) {
        found.mixture = choose_mixture(&self->palette, pixel, key);
        atomic_store_explicit(slot, found.bits, memory_order_relaxed);
    }
    return found.mixture;
}

/* ---- Alpha ---- */

static bool is_on_an_edge(const phong_image *image, size_t x, size_t y) {
    const size_t columns[] = {x - (x > 0), x, x + (x + 1 < (size_t)image->width)},
                 rows[] = {y - (y > 0), y, y + (y + 1 < (size_t)image->height)};
    int least = UINT8_MAX, most = 0;
    for (size_t i = 0; i < 9; i++) {
        const int alpha = image_row(image, rows[i / 3])[4 * columns[i % 3] + 3];
        least = MIN(least, alpha);
        most = MAX(most, alpha);
    }
    return most - least >= EDGE_CONTRAST;
}

/* An outline is cut where it is half covered, and keeps its own colour, so it has no fringe on any
 * page. Glass and shadows would be lost that way, and become a fine screen. */
static bool shows(const phong_image *image, size_t x, size_t y, unsigned alpha) {
    if (alpha == 0 || alpha == UINT8_MAX)
        return alpha;
    if (is_on_an_edge(image, x, y))
        return alpha >= UINT8_MAX / 2;
    return alpha * LEVELS > threshold_at(x, y) * UINT8_MAX + UINT8_MAX / 2;
}

void ph_dither_row(ditherer *self, const phong_image *image, size_t y, uint8_t *indices) {
    const uint8_t *pixel = image_row(image, y), transparent = (uint8_t)self->palette.count;
    for (size_t x = 0; x < (size_t)image->width; x++, pixel += 4) {
        if (shows(image, x, y, pixel[3])) {
            const mixture mix = find_mixture(self, pixel);
            indices[x] = mix.indices[mix.share > threshold_at(x, y)];
        } else {
            indices[x] = transparent;
        }
    }
}
