/* Moves a source's positions, colours and texture coordinates into the forms that the kernel reads.
 */
#include "base/gamma.h"
#include "scene/draft.h"

#include <string.h>

static uint32_t *take(uint32_t **array) {
    uint32_t *taken = *array;
    *array = NULL;
    return taken;
}

typedef struct position_job {
    const mesh *mesh;
    size_t first;
} position_job;

static void store_positions(void *context, size_t begin, size_t end) {
    const position_job *job = context;
    const mesh owner = *job->mesh;
    const mesh_source source = *owner.source;
    for (size_t i = job->first + begin; i < job->first + end; i++)
        fstore(is_used(&owner, i) ? as_stored(&owner.to_file, source_position(&source, i))
                                  : NAN + (float4){0},
               owner.geometry.attributes[POSITIONS].values + 3 * i);
}

/* Narrows doubles from the end, giving their memory back on the way, and so needs little extra. */
static bool convert_positions(draft *work) {
    enum { SLICE = 1 << 19 };
    mesh_source *source = work->source;
    const size_t count = source->position_count, floats = 3 * count + RECORD_PADDING;
    attribute *positions = draft_attribute(work, POSITIONS);
    if (source->float_positions && !RESIZE(source->float_positions, floats))
        return false;
    positions->values =
        source->float_positions ? source->float_positions : ph_alloc(floats, sizeof(float));
    if (!positions->values)
        return false;
    for (position_job job = {work->mesh, count}; job.first > 0;) {
        const size_t slice = MIN(job.first, SLICE);
        job.first -= slice;
        ph_pool_run_ranges(work->workers, slice, GRAIN, store_positions, &job);
        if (source->positions)
            (void)RESIZE(source->positions, 3 * job.first);
    }
    source->float_positions = NULL;
    memset(positions->values + 3 * count, 0, RECORD_PADDING * sizeof(float));
    work->mesh->position_count = count;
    return true;
}

typedef struct color_job {
    const mesh_source *source;
    float *colors;
    float decoded_bytes[256]; /* most colours were bytes, and pow() is slow */
} color_job;

static float linear_channel(const color_job *job, float value) {
    value = value > 0 ? MIN(value, 1e6F) : 0;
    if (!job->source->colors_encoded)
        return value;
    const int byte = (int)(MIN(value, 1) * 255 + 0.5F);
    if (fabsf(value * 255 - (float)byte) < 2e-3F)
        return job->decoded_bytes[byte];
    return (float)gamma_decode(value, PHONG_GAMMA_SRGB);
}

static void store_colors(void *context, size_t begin, size_t end) {
    const color_job *job = context;
    for (size_t i = begin; i < end; i++) {
        for (size_t channel = 0; channel < 3; channel++)
            job->colors[4 * i + channel] =
                linear_channel(job, job->source->colors[3 * i + channel]);
        job->colors[4 * i + 3] =
            job->source->alphas ? fminf(fmaxf(job->source->alphas[i], 0), 1) : 1;
    }
}

/* Corners that have no value get the one after the last. */
static void take_indices(const draft *work, attribute *to, uint32_t **from, size_t value_count) {
    if (!*from) {
        to->indices = draft_attribute(work, POSITIONS)->indices;
        return;
    }
    uint32_t *indices = to->indices = take(from);
    for (size_t corner = 0; corner < work->corner_count; corner++)
        indices[corner] = MIN(indices[corner], (uint32_t)value_count);
}

static bool convert_uvs(const draft *work, int set) {
    mesh_source *source = work->source;
    const size_t count = source->uv_counts[set];
    if (!RESIZE(source->uvs[set], 2 * (count + 1) + RECORD_PADDING))
        return false;
    attribute *uvs = draft_attribute(work, set == 0 ? UVS : SECOND_UVS);
    uvs->values = source->uvs[set];
    source->uvs[set] = NULL;
    for (size_t i = 0; i < 2 + RECORD_PADDING; i++)
        uvs->values[2 * count + i] = NAN;
    take_indices(work, uvs, &source->corner_uvs[set], count);
    return true;
}

/* One more colour follows the source's: white, for corners that have none. */
static bool convert_colors(draft *work) {
    mesh_source *source = work->source;
    const size_t count = source->color_count;
    attribute *colors = draft_attribute(work, COLORS);
    color_job job = {.source = source, .colors = ph_alloc(count + 1, 4 * sizeof(float))};
    colors->values = job.colors;
    if (!job.colors)
        return false;
    for (int byte = 0; byte < 256; byte++)
        job.decoded_bytes[byte] = (float)gamma_decode(byte / 255.0, PHONG_GAMMA_SRGB);
    ph_pool_run_ranges(work->workers, count, GRAIN, store_colors, &job);
    memcpy(job.colors + 4 * count, (float[]){1, 1, 1, 1}, 4 * sizeof(float));
    work->mesh->geometry.colors_encoded = source->colors_encoded;
    free(source->colors);
    source->colors = NULL;
    for (size_t i = 0; source->alphas && i < count; i++)
        work->mesh->geometry.has_alpha |= source->alphas[i] < 1;
    take_indices(work, colors, &source->corner_colors, count);
    return true;
}

static uint32_t *count_from_zero(size_t count) {
    uint32_t *numbers = ph_alloc(count + RECORD_PADDING, sizeof *numbers);
    for (size_t i = 0; numbers && i < count; i++)
        numbers[i] = (uint32_t)i;
    return numbers;
}

bool ph_draft_attributes(draft *work) {
    mesh_source *source = work->source;
    if (!convert_positions(work))
        return false;

    work->shares_vertices =
        source->was_soup ? source->position_count < work->corner_count : source->corners != NULL;
    uint32_t *corners =
        source->corners ? take(&source->corners) : count_from_zero(work->corner_count);
    draft_attribute(work, POSITIONS)->indices = corners;
    if (source->normals) {
        *draft_attribute(work, NORMALS) = (attribute){
            source->normals, source->corner_normals ? take(&source->corner_normals) : corners};
        source->normals = NULL;
    }
    return corners && (!source->colors || convert_colors(work)) &&
           (!source->uvs[0] || convert_uvs(work, 0)) && (!source->uvs[1] || convert_uvs(work, 1));
}
