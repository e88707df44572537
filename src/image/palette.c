/* Cuts the colours into clusters of small variance (Wan, Wong and Prusinkiewicz, "An algorithm for
 * multidimensional data clustering"), and improves those with a few rounds of k-means. */
#include "image/palette.h"

#include "base/memory.h"

#include <math.h>

enum {
    ROUNDS = 3,
    FLAT_SHARE = 32, /* a colour of one pixel in this many is kept exactly */
    FAR_AWAY = 600 /* from every colour, yet with squared distances that can be ranked in 32 bits */
};

typedef struct weighed_color {
    float rgb[3], weight;
    uint64_t pixels;
} weighed_color;

typedef struct moments {
    double weight, sums[3], squares[3];
} moments;

static void add_moments(moments *total, const weighed_color *color) {
    total->weight += color->weight;
    for (int channel = 0; channel < 3; channel++) {
        const double value = color->rgb[channel];
        total->sums[channel] += color->weight * value;
        total->squares[channel] += color->weight * value * value;
    }
}

static void set_to_mean(color_palette *palette, int index, const moments *total) {
    for (int channel = 0; total->weight > 0 && channel < 3; channel++)
        palette->channels[channel][index] = (float)round(total->sums[channel] / total->weight);
}

/* Written so that compilers use vectors: the least of integers that end in the index. */
int ph_palette_find(const color_palette *palette, const float color[3]) {
    int32_t best = INT32_MAX;
    for (int i = 0; i < PALETTE_SIZE; i++) {
        const float red = palette->channels[0][i] - color[0],
                    green = palette->channels[1][i] - color[1],
                    blue = palette->channels[2][i] - color[2];
        const int32_t ranked =
            (int32_t)(red * red + green * green + blue * blue) * PALETTE_SIZE + i;
        best = MIN(best, ranked);
    }
    return best % PALETTE_SIZE;
}

/* ---- Cutting ---- */

typedef struct cluster {
    weighed_color *begin, *end;
    moments total;
    int widest;    /* the channel that varies most */
    double spread; /* its weighted sum of squared errors; 0 if the cluster cannot be cut */
} cluster;

static cluster measure(weighed_color *begin, weighed_color *end) {
    cluster self = {begin, end};
    for (const weighed_color *color = begin; color < end; color++)
        add_moments(&self.total, color);
    for (int channel = 0; end - begin > 1 && channel < 3; channel++) {
        const double sum = self.total.sums[channel],
                     spread = self.total.squares[channel] - sum * sum / self.total.weight;
        if (spread > self.spread) {
            self.spread = spread;
            self.widest = channel;
        }
    }
    return self;
}

/* Moves the colours below the mean to the front, and returns the first of the rest. */
static weighed_color *partition(const cluster *self) {
    const double mean = self->total.sums[self->widest] / self->total.weight;
    weighed_color *middle = self->begin;
    for (weighed_color *color = self->begin; color < self->end; color++) {
        if (color->rgb[self->widest] < mean) {
            const weighed_color moved = *middle;
            *middle++ = *color;
            *color = moved;
        }
    }
    return middle;
}

static void cut(weighed_color *colors, size_t count, color_palette *palette) {
    cluster clusters[MOST_PALETTE_COLORS] = {measure(colors, colors + count)};
    while (palette->count < MOST_PALETTE_COLORS) {
        cluster *worst = clusters;
        for (int i = 1; i < palette->count; i++)
            worst = clusters[i].spread > worst->spread ? &clusters[i] : worst;
        if (worst->spread == 0)
            break;
        weighed_color *middle = partition(worst);
        if (middle == worst->begin || middle == worst->end) { /* the spread was only rounding */
            worst->spread = 0;
            continue;
        }
        clusters[palette->count++] = measure(middle, worst->end);
        *worst = measure(worst->begin, middle);
    }
    for (int i = 0; i < palette->count; i++)
        set_to_mean(palette, i, &clusters[i].total);
}

/* ---- Improving ---- */

static void move_to_means(const weighed_color *colors, size_t count, color_palette *palette) {
    moments totals[PALETTE_SIZE] = {0};
    for (size_t i = 0; i < count; i++)
        add_moments(&totals[ph_palette_find(palette, colors[i].rgb)], &colors[i]);
    for (int i = 0; i < palette->count; i++)
        set_to_mean(palette, i, &totals[i]);
}

/* A background must match the page round it, and would look dirty if it were dithered. */
static void keep_flat_colors(const weighed_color *colors, size_t count, color_palette *palette) {
    uint64_t pixels = 0;
    for (size_t i = 0; i < count; i++)
        pixels += colors[i].pixels;
    color_palette movable = *palette;
    for (size_t i = 0; i < count; i++) {
        if (colors[i].pixels * FLAT_SHARE < pixels)
            continue;
        const int index = ph_palette_find(&movable, colors[i].rgb);
        for (int channel = 0; channel < 3; channel++) {
            palette->channels[channel][index] = roundf(colors[i].rgb[channel]);
            movable.channels[channel][index] = FAR_AWAY;
        }
    }
}

/* The power of 3/4 leaves a small highlight its own colours beside a large dull surface. */
static weighed_color weigh(const color_bin *bin) {
    const double pixels = (double)bin->pixels;
    weighed_color color = {.weight = (float)sqrt(pixels * sqrt(pixels)), .pixels = bin->pixels};
    for (int channel = 0; channel < 3; channel++)
        color.rgb[channel] = (float)((double)bin->sums[channel] / pixels);
    return color;
}

bool ph_palette_choose(const color_census *census, color_palette *palette) {
    weighed_color *colors = ph_alloc(census->bin_count, sizeof *colors);
    if (!colors)
        return false;
    size_t count = 0;
    for (size_t slot = 0; count < census->bin_count; slot++)
        if (census->slots[slot].pixels)
            colors[count++] = weigh(&census->slots[slot]);
    *palette = (color_palette){.count = 1};
    for (int i = 1; i < PALETTE_SIZE; i++)
        palette->channels[0][i] = palette->channels[1][i] = palette->channels[2][i] = FAR_AWAY;
    cut(colors, count, palette);
    if (count > MOST_PALETTE_COLORS) {
        for (int round = 0; round < ROUNDS; round++)
            move_to_means(colors, count, palette);
        keep_flat_colors(colors, count, palette);
    }
    free(colors);
    return true;
}
