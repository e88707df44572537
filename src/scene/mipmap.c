/* Builds mip-maps. Each level halves the one before, rounding down, and each of its texels is the
 * mean of the area that it covers there. */
#include "base/float4.h"
#include "base/levels.h"
#include "base/memory.h"
#include "scene/builder.h"
#include "scene/heights.h"
#include "scene/texture.h"

#include <string.h>

typedef struct level_job {
    const level_tables *lookup;
    mip_level from, to;
    bool weighted;
    bool is_linear; /* a byte is in proportion to its light */
} level_job;

/* Texels 2i, 2i + 1 and, if there is an odd number, 2i + 2 make texel i of the next level. */
static inline float4 weights_at(int32_t size, int32_t i) {
    if (size == 1 || size % 2 == 0)
        return (float4){0.5F, 0.5F};
    const int32_t half = size / 2;
    return (float4){(float)(half - i), (float)half, (float)(i + 1)} / (float)size;
}

/* Its light and alpha, as they are added up. Where all are clear, the colours still count a little.
 */
static inline float4 term_of(const level_job *job, uint32_t texel) {
    const float *light = job->lookup->light, alpha = (float)(texel >> 24);
    const float4 term = {light[texel & 255], light[texel >> 8 & 255], light[texel >> 16 & 255],
                         job->weighted ? 1 : alpha};
    return job->weighted ? term * (alpha + 1e-3F) : term;
}

static inline uint32_t texel_of(const level_job *job, float4 mean) {
    uint32_t texel = (uint32_t)(mean[3] + 0.5F) << 24;
    if (job->weighted)
        mean /= mean[3];
    for (int channel = 0; channel < 3; channel++)
        texel |= byte_of(job->lookup, mean[channel]) << 8 * channel;
    return texel;
}

/* Four texels of equal weight, which is the usual case. */
static inline uint32_t plain_mean(const level_tables *lookup, const uint32_t *upper,
                                  const uint32_t *lower) {
    const uint8_t *first = (const uint8_t *)upper, *second = (const uint8_t *)lower;
    const uint64_t *quarters = lookup->quarters;
    uint32_t texel = (uint32_t)(first[3] + first[7] + second[3] + second[7] + 2) / 4 << 24;
    for (int channel = 0; channel < 3; channel++) {
        const uint64_t light = quarters[first[channel]] + quarters[first[4 + channel]] +
                               quarters[second[channel]] + quarters[second[4 + channel]];
        texel |= byte_of_sum(lookup, light) << 8 * channel;
    }
    return texel;
}

/* With two channels in each word, and no branch, so that compilers use vectors. */
static void average_bytes(const uint32_t *upper, const uint32_t *lower, size_t count,
                          uint32_t *restrict row) {
    for (size_t x = 0; x < count; x++) {
        const uint32_t texels[] = {upper[2 * x], upper[2 * x + 1], lower[2 * x], lower[2 * x + 1]},
                       mask = 0x00ff00ff;
        uint32_t even = 0x00020002, odd = even;
        for (int i = 0; i < 4; i++) {
            even += texels[i] & mask;
            odd += texels[i] >> 8 & mask;
        }
        row[x] = (even >> 2 & mask) | (odd >> 2 & mask) << 8;
    }
}

static void shrink_even_row(const level_job *job, int32_t y, uint32_t *row) {
    const uint32_t *upper = job->from.texels + (ptrdiff_t)2 * y * job->from.width,
                   *lower = upper + job->from.width;
    if (job->is_linear && !job->weighted) {
        average_bytes(upper, lower, (size_t)job->to.width, row);
        return;
    }
    for (int32_t x = 0; x < job->to.width; x++, upper += 2, lower += 2) {
        const uint32_t changes =
            (upper[0] ^ upper[1]) | (upper[0] ^ lower[0]) | (upper[0] ^ lower[1]);
        if (!changes)
            row[x] = upper[0];
        else if (job->weighted && changes >> 24)
            row[x] = texel_of(job, 0.25F * (term_of(job, upper[0]) + term_of(job, upper[1]) +
                                            term_of(job, lower[0]) + term_of(job, lower[1])));
        else
            row[x] = plain_mean(job->lookup, upper, lower);
    }
}

static inline float4 column_mean(const level_job *job, const uint32_t *const rows[3], float4 down,
                                 int32_t x) {
    x = MIN(x, job->from.width - 1);
    return down[0] * term_of(job, rows[0][x]) + down[1] * term_of(job, rows[1][x]) +
           down[2] * term_of(job, rows[2][x]);
}

static void shrink_odd_row(const level_job *job, int32_t y, uint32_t *row) {
    const uint32_t *rows[3];
    for (int32_t j = 0; j < 3; j++)
        rows[j] =
            job->from.texels + (ptrdiff_t)MIN(2 * y + j, job->from.height - 1) * job->from.width;
    const float4 down = weights_at(job->from.height, y);
    float4 left = column_mean(job, rows, down, 0);
    for (int32_t x = 0; x < job->to.width; x++) {
        const float4 across = weights_at(job->from.width, x),
                     middle = column_mean(job, rows, down, 2 * x + 1),
                     right = column_mean(job, rows, down, 2 * x + 2);
        row[x] = texel_of(job, across[0] * left + across[1] * middle + across[2] * right);
        left = right;
    }
}

static void shrink_rows(void *context, size_t begin, size_t end) {
    const level_job job = *(const level_job *)context;
    for (int32_t y = (int32_t)begin; y < (int32_t)end; y++) {
        uint32_t *row = (uint32_t *)job.to.texels + (ptrdiff_t)y * job.to.width;
        if (job.from.width % 2 == 0 && job.from.height % 2 == 0)
            shrink_even_row(&job, y, row);
        else
            shrink_odd_row(&job, y, row);
    }
}

static size_t padded_texels(mip_level level) {
    return (size_t)level.width * (size_t)level.height + TEXTURE_PADDING / sizeof(uint32_t);
}

built_mipmap *ph_mipmap_build(const texture *picture, texture_use use, float gamma, pool *workers) {
    static _Atomic uint64_t last_serial;
    const bool converts = use == AS_HEIGHTS && !ph_looks_like_normals(&picture->full);
    const float steepest = converts ? ph_steepest_fall(&picture->full, workers) : 0;
    const float relief = 0.01F * (float)picture->full.width; /* of white over black, in texels */
    mipmap plan = {.levels = {picture->full},
                   .level_count = 1,
                   .encoded = use <= AS_COLOR_WITH_ALPHA,
                   .weighted = use == AS_COLOR_WITH_ALPHA,
                   .has_alpha = picture->has_alpha,
                   .level_normal = converts ? 128.0F / 255 : 0.5F,
                   .slope_gain = converts ? steepest / 2 * relief : 1,
                   .serial = ++last_serial};
    size_t texels = converts ? padded_texels(picture->full) : 0;
    for (mip_level level = picture->full; level.width > 1 || level.height > 1;) {
        level = (mip_level){NULL, MAX(level.width / 2, 1), MAX(level.height / 2, 1)};
        plan.levels[plan.level_count++] = level;
        texels += padded_texels(level);
    }
    built_mipmap *built = ph_alloc(sizeof *built + texels * sizeof(uint32_t), 1);
    if (!built)
        return NULL;
    *built = (built_mipmap){plan, use, gamma};
    mipmap *result = &built->mipmap;
    level_tables lookup;
    ph_fill_level_tables(&lookup, gamma);
    uint32_t *next = (uint32_t *)(built + 1);
    for (int i = converts ? 0 : 1; i < plan.level_count; i++) {
        uint32_t *own = next;
        result->levels[i].texels = own;
        next += padded_texels(plan.levels[i]);
        memset((char *)next - TEXTURE_PADDING, 0, TEXTURE_PADDING);
        if (i == 0) {
            ph_heights_to_normals(&picture->full, steepest, own, workers);
            continue;
        }
        level_job job = {&lookup, result->levels[i - 1], result->levels[i], plan.weighted,
                         gamma == PHONG_GAMMA_NONE};
        ph_pool_run_ranges(workers, (size_t)job.to.height, rows_per_task(&job.to), shrink_rows,
                           &job);
    }
    return built;
}
