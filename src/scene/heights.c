#include "scene/heights.h"

#include "base/memory.h"

#include <stdatomic.h>

enum { WHITE = 3 * 255, AT_ONCE = 512 /* texels */ };

/* Exporters often call a normal map a bump map. Its mean is lilac, where that of heights is grey.
 */
bool ph_looks_like_normals(const mip_level *level) {
    const size_t count = (size_t)level->width * (size_t)level->height;
    int64_t sums[3] = {0}, taken = 0;
    for (size_t i = 0; i < count; i += count / 4099 + 1, taken++)
        for (int channel = 0; channel < 3; channel++)
            sums[channel] += level->texels[i] >> 8 * channel & 255;
    return sums[2] - MAX(sums[0], sums[1]) > 40 * taken;
}

static inline int32_t height_of(uint32_t texel) {
    return (int32_t)((texel & 255) + (texel >> 8 & 255) + (texel >> 16 & 255));
}

/* The fall in height across two texels, for some of a row. */
typedef struct falls {
    size_t count;
    int32_t rightward[AT_ONCE], upward[AT_ONCE];
} falls;

static void find_falls(const mip_level *heights, size_t first, size_t y, falls *found) {
    const size_t width = (size_t)heights->width, count = MIN(width - first, AT_ONCE);
    const uint32_t *row = heights->texels + y * width + first, *above = y > 0 ? row - width : row,
                   *below = y + 1 < (size_t)heights->height ? row + width : row;
    int32_t along[AT_ONCE + 2];
    along[0] = height_of(row[first > 0 ? -1 : 0]);
    for (size_t x = 0; x < count; x++)
        along[x + 1] = height_of(row[x]);
    along[count + 1] = height_of(row[first + count < width ? count : count - 1]);
    for (size_t x = 0; x < count; x++) {
        found->rightward[x] = along[x] - along[x + 2];
        found->upward[x] = height_of(below[x]) - height_of(above[x]);
    }
    found->count = count;
}

typedef struct height_job {
    const mip_level *heights;
    atomic_int steepest;
    float gain;
    uint32_t *normals;
} height_job;

static void measure_rows(void *context, size_t begin, size_t end) {
    height_job *job = context;
    int32_t steepest = 0;
    falls some;
    for (size_t y = begin; y < end; y++)
        for (size_t first = 0; first < (size_t)job->heights->width; first += AT_ONCE) {
            find_falls(job->heights, first, y, &some);
            for (size_t x = 0; x < some.count; x++)
                steepest = MAX(steepest, MAX(abs(some.rightward[x]), abs(some.upward[x])));
        }
    for (int known = job->steepest; known < steepest;)
        if (atomic_compare_exchange_weak(&job->steepest, &known, steepest))
            break;
}

float ph_steepest_fall(const mip_level *heights, pool *workers) {
    height_job job = {heights, WHITE / 255};
    ph_pool_run_ranges(workers, (size_t)heights->height, rows_per_task(heights), measure_rows,
                       &job);
    return (float)job.steepest / WHITE;
}

static void convert_rows(void *context, size_t begin, size_t end) {
    const height_job *job = context;
    const size_t width = (size_t)job->heights->width;
    const float gain = job->gain;
    falls some;
    for (size_t y = begin; y < end; y++)
        for (size_t first = 0; first < width; first += AT_ONCE) {
            find_falls(job->heights, first, y, &some);
            uint32_t *normals = job->normals + y * width + first;
            for (size_t x = 0; x < some.count; x++)
                normals[x] = (uint32_t)((int32_t)((float)some.rightward[x] * gain + 128.5F) |
                                        (int32_t)((float)some.upward[x] * gain + 128.5F) << 8) |
                             0xffff0000;
        }
}

void ph_heights_to_normals(const mip_level *heights, float steepest, uint32_t *normals,
                           pool *workers) {
    height_job job = {heights, .gain = 127 / (steepest * WHITE)};
    job.normals = normals;
    ph_pool_run_ranges(workers, (size_t)heights->height, rows_per_task(heights), convert_rows,
                       &job);
}
