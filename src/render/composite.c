/* Lays a picture over the caller's own, in linear light. */
#include "base/levels.h"
#include "base/memory.h"
#include "frame/lights.h"
#include "render/renderer.h"

#include <pthread.h>
#include <string.h>

static level_tables srgb_table;
static void fill_srgb_table(void) { ph_fill_level_tables(&srgb_table, PHONG_GAMMA_SRGB); }

typedef struct composite_job {
    phong_image image;
    phong_backdrop backdrop;
    const level_tables *table;
} composite_job;

static inline void cover(const uint8_t *top, uint8_t *under, int channels, bool bgr,
                         const level_tables *table) {
    const uint8_t color[3] = {top[bgr ? 2 : 0], top[1], top[bgr ? 0 : 2]};
    if (top[3] == UINT8_MAX) {
        memcpy(under, color, sizeof color);
        if (channels == 4)
            under[3] = UINT8_MAX;
        return;
    }
    float share = (float)top[3] * (1.0F / 255);
    if (channels == 4 && under[3] != UINT8_MAX) {
        const float alpha = (float)top[3] + (float)under[3] * (1 - share);
        share = (float)top[3] / alpha;
        under[3] = (uint8_t)lrintf(alpha);
    }
    for (int i = 0; i < 3; i++) {
        const float light = share * table->light[color[i]] + (1 - share) * table->light[under[i]];
        under[i] = (uint8_t)byte_of(table, light);
    }
}

enum { RUN = 16 }; /* pixels that are passed over at once */

static bool is_clear(const uint8_t *pixels) {
    uint32_t words[RUN], any = 0;
    memcpy(words, pixels, sizeof words);
    for (int i = 0; i < RUN; i++)
        any |= words[i];
    return any >> 24 == 0;
}

static void cover_rows(void *context, size_t begin, size_t end) {
    const composite_job job = *(const composite_job *)context;
    const size_t width = (size_t)job.image.width, channels = (size_t)job.backdrop.channels;
    for (size_t y = begin; y < end; y++) {
        const uint8_t *top = job.image.pixels + y * job.image.stride;
        uint8_t *under = job.backdrop.pixels + y * job.backdrop.stride;
        for (size_t first = 0; first < width; first += RUN) {
            if (first + RUN <= width && is_clear(top + 4 * first))
                continue;
            for (size_t x = first; x < MIN(first + RUN, width); x++)
                if (top[4 * x + 3])
                    cover(top + 4 * x, under + channels * x, job.backdrop.channels,
                          job.backdrop.bgr, job.table);
        }
    }
}

static phong_status settle_layout(composite_job *job, phong_error *error) {
    phong_backdrop *backdrop = &job->backdrop;
    backdrop->channels = backdrop->channels ? backdrop->channels : 4;
    if (job->image.width <= 0 || job->image.height <= 0 || backdrop->channels < 3 ||
        backdrop->channels > 4)
        return FAIL(error, PHONG_ERROR_ARGUMENT,
                    "compositing needs a size, and a backdrop of 3 or 4 channels");
    const size_t width = (size_t)job->image.width, row = width * (size_t)backdrop->channels;
    job->image.stride = job->image.stride ? job->image.stride : 4 * width;
    backdrop->stride = backdrop->stride ? backdrop->stride : row;
    if (job->image.stride < 4 * width || backdrop->stride < row)
        return FAIL(error, PHONG_ERROR_ARGUMENT, "a stride is less than a row of pixels");
    return PHONG_OK;
}

phong_status phong_composite(phong_renderer *renderer, const phong_image *image, float gamma,
                             const phong_backdrop *backdrop, phong_error *error) {
    enum { PIXELS_IN_A_TASK = 1 << 15 };
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if (!image || !image->pixels || !backdrop || !backdrop->pixels)
        return FAIL(error, PHONG_ERROR_ARGUMENT, "compositing needs an image and a backdrop");
    TRY(ph_check_gamma(gamma, error));
    level_tables other;
    composite_job job = {*image, *backdrop, gamma == PHONG_GAMMA_SRGB ? &srgb_table : &other};
    TRY(settle_layout(&job, error));
    if (gamma == PHONG_GAMMA_SRGB)
        pthread_once(&once, fill_srgb_table);
    else
        ph_fill_level_tables(&other, gamma);
    ph_pool_run_ranges(renderer ? ph_renderer_pool(renderer) : NULL, (size_t)image->height,
                       (size_t)MAX(PIXELS_IN_A_TASK / image->width, 1), cover_rows, &job);
    return PHONG_OK;
}
