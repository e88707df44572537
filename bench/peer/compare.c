#include "peer/compare.h"

#include "base/error.h"
#include "base/memory.h"
#include "peer/srgb.h"

static int levels_apart(const uint8_t a[4], const uint8_t b[4]) {
    int most = 0;
    for (int c = 0; c < 4; c++)
        most = MAX(most, abs(a[c] - b[c]));
    return most;
}

static void premultiply(const uint8_t straight[4], float gamma, uint8_t result[4]) {
    const double alpha = straight[3] / 255.0;
    const bool curved = gamma == PHONG_GAMMA_SRGB && alpha > 0 && alpha < 1;
    for (int c = 0; c < 3; c++) {
        const double value = straight[c] / 255.0;
        result[c] =
            (uint8_t)lround(255 * (curved ? encoded_of(linear_of(value) * alpha) : value * alpha));
    }
    result[3] = straight[3];
}

static bool on_edge(const uint8_t *pixels, long width, long height, long index, int step) {
    const long x = index % width, y = index / width;
    const uint8_t *centre = pixels + 4 * index;
    for (long row = MAX(y - 1, 0); row <= MIN(y + 1, height - 1); row++)
        for (long column = MAX(x - 1, 0); column <= MIN(x + 1, width - 1); column++)
            if (levels_apart(centre, pixels + 4 * (row * width + column)) > step)
                return true;
    return false;
}

phong_status compare_pictures(const phong_image *ours, const uint8_t *theirs, float gamma,
                              tolerance allowed, phong_error *error) {
    const long width = ours->width, height = ours->height;
    const difference limit = allowed.most;
    difference found = {0};
    double covered = 0;
    for (long i = 0; i < width * height; i++) {
        const uint8_t *wanted = theirs + 4 * i;
        if (ours->pixels[4 * i + 3] == 0 && wanted[3] == 0)
            continue;
        uint8_t got[4];
        premultiply(ours->pixels + 4 * i, gamma, got);
        const int levels = levels_apart(got, wanted);
        covered++;
        found.coverage += abs(got[3] - wanted[3]) > 1; /* a half may round either way */
        found.outliers += levels > 1;
        found.mean += levels;
        if (levels > found.smooth && !on_edge(theirs, width, height, i, allowed.edge_step))
            found.smooth = levels;
    }
    if (covered < 0.05 * (double)(width * height))
        return FAIL(error, PHONG_ERROR_ARGUMENT, "the pictures are almost empty");
    found.coverage /= covered;
    found.outliers /= covered;
    found.mean /= covered;
    if (found.coverage <= limit.coverage && found.outliers <= limit.outliers &&
        found.mean <= limit.mean && found.smooth <= limit.smooth)
        return PHONG_OK;
    return FAIL(error, PHONG_ERROR_ARGUMENT,
                "phong and OpenGL disagree: %.3f%% in coverage (limit %g), %.3f%% by over a level "
                "(%g), %.3f levels on average (%g), %d away from edges (%d)",
                100 * found.coverage, 100 * limit.coverage, 100 * found.outliers,
                100 * limit.outliers, found.mean, limit.mean, found.smooth, limit.smooth);
}
