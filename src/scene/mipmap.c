/* Builds mip-maps. Each level halves the one before, rounding down, and each of its texels is the
 * mean of the area that it covers there. */
#include "base/float4.h"
#include "base/gamma.h"
#include "base/memory.h"
#include "scene/builder.h"
#include "scene/texture.h"

#include <string.h>

enum { TEXELS_PER_TASK = 1 << 14 };

/* Light is in fixed point, and its first digits choose a step. */
enum { LIGHT_BITS = 30, STEP_BITS = 18, STEPS = 1 << (LIGHT_BITS - STEP_BITS), STEEP = 0 };

/* Between bytes and light. */
typedef struct tables {
    uint32_t quarters[256]; /* of each byte's light */
    uint32_t limits[256];   /* the light at which each byte gives way to the next */
    /* Added to a light of its step, each gives the byte, above STEP_BITS. It is STEEP if the
     * step holds several limits, as none does under sRGB. */
    uint32_t steps[STEPS + 1];
} tables;

static void fill_tables(tables *lookup, float gamma) {
    const double white = 1 << LIGHT_BITS;
    for (int byte = 0; byte < 256; byte++) {
        lookup->quarters[byte] = (uint32_t)(white / 4 * gamma_decode(byte / 255.0, gamma) + 0.5);
        lookup->limits[byte] =
            byte < 255 ? (uint32_t)(white * gamma_decode((byte + 0.499) / 255, gamma)) + 1
                       : UINT32_MAX;
    }
    for (uint32_t step = 0, byte = 0; step <= STEPS; step++) {
        const uint32_t start = step << STEP_BITS, end = start + (1U << STEP_BITS);
        while (lookup->limits[byte] <= start)
            byte++;
        const uint32_t limit = MIN(lookup->limits[byte], end);
        const bool is_steep = limit < end && lookup->limits[byte + 1] < end;
        lookup->steps[step] = is_steep ? STEEP : ((byte + 1) << STEP_BITS) - limit;
    }
}

static inline uint32_t byte_of(const tables *lookup, uint32_t light) {
    const uint32_t step = lookup->steps[light >> STEP_BITS];
    if (step != STEEP)
        return (step + light) >> STEP_BITS;
    uint32_t byte = 0;
    for (uint32_t stride = 128; stride > 0; stride /= 2)
        byte += light >= lookup->limits[byte + stride - 1] ? stride : 0;
    return byte;
}

typedef struct level_job {
    const tables *lookup;
    mip_level from, to;
    bool weighted;
    bool is_linear; /* a byte is in proportion to its light */
    float steepest; /* of heights */
} level_job;

/* Texels 2i, 2i + 1 and, if there is an odd number, 2i + 2 make texel i of the next level. */
typedef struct taps {
    int count;
    float weights[3];
} taps;

static inline taps taps_at(int32_t size, int32_t i) {
    if (size == 1 || size % 2 == 0)
        return size == 1 ? (taps){1, {1}} : (taps){2, {0.5F, 0.5F}};
    const int32_t half = size / 2;
    const float4 shares = (float4){(float)(half - i), (float)half, (float)(i + 1)} / (float)size;
    return (taps){3, {shares[0], shares[1], shares[2]}};
}

static inline uint32_t mean_texel(const level_job *job, int32_t x, int32_t y, taps across,
                                  taps down) {
    const uint32_t *quarters = job->lookup->quarters;
    float4 sum = {0};
    float alpha = 0;
    for (int j = 0; j < down.count; j++)
        for (int i = 0; i < across.count; i++) {
            const uint32_t texel = job->from.texels[(2 * y + j) * job->from.width + 2 * x + i];
            const float area = across.weights[i] * down.weights[j];
            /* Where all are clear, the colours still count a little. */
            const float weight = job->weighted ? area * ((float)(texel >> 24) + 1e-3F) : area;
            sum += weight * __builtin_convertvector((int4){(int32_t)quarters[texel & 255],
                                                           (int32_t)quarters[texel >> 8 & 255],
                                                           (int32_t)quarters[texel >> 16 & 255], 1},
                                                    float4);
            alpha += area * (float)(texel >> 24);
        }
    if (job->weighted)
        sum /= sum[3];
    uint32_t texel = (uint32_t)(alpha + 0.5F) << 24;
    for (int channel = 0; channel < 3; channel++)
        texel |= byte_of(job->lookup, (uint32_t)(4 * sum[channel])) << 8 * channel;
    return texel;
}

/* Four texels of equal weight, which is the usual case. */
static inline uint32_t plain_mean(const tables *lookup, const uint32_t *upper,
                                  const uint32_t *lower) {
    const uint8_t *first = (const uint8_t *)upper, *second = (const uint8_t *)lower;
    const uint32_t *quarters = lookup->quarters;
    uint32_t texel = (uint32_t)(first[3] + first[7] + second[3] + second[7] + 2) / 4 << 24;
    for (int channel = 0; channel < 3; channel++) {
        const uint32_t light = quarters[first[channel]] + quarters[first[4 + channel]] +
                               quarters[second[channel]] + quarters[second[4 + channel]];
        texel |= byte_of(lookup, light) << 8 * channel;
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
            row[x] = mean_texel(job, x, y, taps_at(2, 0), taps_at(2, 0));
        else
            row[x] = plain_mean(job->lookup, upper, lower);
    }
}

static inline bool is_uniform(const mip_level *level, int32_t x, int32_t y, int across, int down) {
    const uint32_t *first = level->texels + (ptrdiff_t)2 * y * level->width + (ptrdiff_t)2 * x;
    uint32_t changes = 0;
    for (int j = 0; j < down; j++)
        for (int i = 0; i < across; i++)
            changes |= first[j * level->width + i] ^ *first;
    return !changes;
}

static void shrink_odd_row(const level_job *job, int32_t y, uint32_t *row) {
    const taps down = taps_at(job->from.height, y);
    for (int32_t x = 0; x < job->to.width; x++) {
        const taps across = taps_at(job->from.width, x);
        row[x] = is_uniform(&job->from, x, y, across.count, down.count)
                     ? job->from.texels[2 * y * job->from.width + 2 * x]
                     : mean_texel(job, x, y, across, down);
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

static float height_at(const mip_level *level, int32_t x, int32_t y) {
    const uint32_t texel = level->texels[MAX(MIN(y, level->height - 1), 0) * level->width +
                                         MAX(MIN(x, level->width - 1), 0)];
    return (float)((texel & 255) + (texel >> 8 & 255) + (texel >> 16 & 255)) / (3 * 255);
}

/* The fall in height across two texels, to the right and upward. */
static float4 fall_at(const mip_level *level, int32_t x, int32_t y) {
    return (float4){height_at(level, x - 1, y) - height_at(level, x + 1, y),
                    height_at(level, x, y + 1) - height_at(level, x, y - 1)};
}

static float steepest_fall(const mip_level *level) {
    float4 most = {1.0F / 255, 0};
    for (int32_t y = 0; y < level->height; y++)
        for (int32_t x = 0; x < level->width; x++)
            most = fmaximum4(most, fabs4(fall_at(level, x, y)));
    return fmaxf(most[0], most[1]);
}

/* The steepest slope takes the whole range of a byte, so that gentle ones survive. */
static void heights_to_normals(void *context, size_t begin, size_t end) {
    const level_job *job = context;
    for (int32_t y = (int32_t)begin; y < (int32_t)end; y++)
        for (int32_t x = 0; x < job->from.width; x++) {
            const float4 bytes = fall_at(&job->from, x, y) * (127 / job->steepest) + 128.5F;
            ((uint32_t *)job->to.texels)[y * job->from.width + x] =
                (uint32_t)bytes[0] | (uint32_t)bytes[1] << 8 | 0xffff0000;
        }
}

/* Exporters often call a normal map a bump map. Its mean is lilac, where that of heights is grey.
 */
static bool looks_like_normals(const mip_level *level) {
    const size_t count = (size_t)level->width * (size_t)level->height;
    int64_t sums[3] = {0}, taken = 0;
    for (size_t i = 0; i < count; i += count / 4099 + 1, taken++)
        for (int channel = 0; channel < 3; channel++)
            sums[channel] += level->texels[i] >> 8 * channel & 255;
    return sums[2] - MAX(sums[0], sums[1]) > 40 * taken;
}

static size_t padded_texels(mip_level level) {
    return (size_t)level.width * (size_t)level.height + TEXTURE_PADDING / sizeof(uint32_t);
}

static void run_rows(pool *workers, pool_range_task *task, level_job *job) {
    memset((uint32_t *)job->to.texels + (ptrdiff_t)job->to.width * job->to.height, 0,
           TEXTURE_PADDING);
    ph_pool_run_ranges(workers, (size_t)job->to.height,
                       TEXELS_PER_TASK / ((size_t)job->to.width + 1) + 1, task, job);
}

built_mipmap *ph_mipmap_build(const texture *picture, texture_use use, float gamma, pool *workers) {
    static _Atomic uint64_t last_serial;
    const bool converts = use == AS_HEIGHTS && !looks_like_normals(&picture->full);
    const float steepest = converts ? steepest_fall(&picture->full) : 0;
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
    tables lookup;
    fill_tables(&lookup, gamma);
    uint32_t *next = (uint32_t *)(built + 1);
    for (int i = converts ? 0 : 1; i < plan.level_count; i++) {
        result->levels[i].texels = next;
        next += padded_texels(plan.levels[i]);
        level_job job = {&lookup,
                         i > 0 ? result->levels[i - 1] : picture->full,
                         result->levels[i],
                         plan.weighted,
                         gamma == PHONG_GAMMA_NONE,
                         steepest};
        run_rows(workers, i > 0 ? shrink_rows : heights_to_normals, &job);
    }
    return built;
}
