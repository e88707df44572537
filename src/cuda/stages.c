/* Runs the kernels that draw a portion: visibility first, and then each fragment is shaded once. */
#include "base/memory.h"
#include "cuda/portion.h"

#include <string.h>

enum {
    MAX_MEDIUM_TRIANGLES = 1 << 21,
    MAX_LARGE_TRIANGLES = 1 << 19,
    MAX_LAYERS = 1 << 26,
    BLOCKS_PER_PROCESSOR = 16 /* as many as it can hold at once */
};

typedef struct stages {
    cuda_device *device;
    launch job;
    phong_error *error;
} stages;

static uint32_t blocks_for(size_t items, size_t per_block) {
    return (uint32_t)((items + per_block - 1) / per_block);
}

static size_t sample_count(const launch *job) {
    return job->view_count * (size_t)job->rows * (size_t)job->width * (size_t)job->samples;
}

static phong_status run(const stages *self, kernel_name name, grid blocks) {
    return ph_card_run(&self->device->gpu, name, blocks, &self->job, self->error);
}

/* For a kernel that strides through a list, in which there is work for at most so many blocks. */
static phong_status run_through(const stages *self, kernel_name name, size_t most_blocks) {
    const size_t filling = BLOCKS_PER_PROCESSOR * (size_t)self->device->gpu.processors;
    return run(self, name, (grid){(uint32_t)MIN(most_blocks, filling), 1, 1});
}

static phong_status run_on_pixels(const stages *self, kernel_name name) {
    const launch *job = &self->job;
    return run(self, name,
               (grid){blocks_for((size_t)job->width, PATCH_WIDTH),
                      blocks_for((size_t)job->rows, PATCH_HEIGHT), job->view_count});
}

static phong_status reserve(const stages *self, scratch_name name, size_t size, void *field) {
    card_buffer *buffer = &self->device->scratch[name];
    TRY(ph_card_reserve(&self->device->gpu, buffer, size, self->error));
    memcpy(field, &buffer->bytes, sizeof buffer->bytes);
    return PHONG_OK;
}

static phong_status zero(const stages *self, void *memory, size_t size) {
    phong_error *error = self->error;
    return CUDA(cuMemsetD8Async, memory, 0, size, self->device->gpu.stream);
}

static size_t counter_bytes(const launch *job) {
    return on_boundary(sizeof(counters)) + job->view_count * sizeof(view_reach);
}

/* A primitive seldom becomes more than two triangles, and a full queue only costs time. */
static phong_status reserve_lists(stages *self) {
    launch *job = &self->job;
    const size_t triangles = job->view_count * (2 * self->device->copy.primitive_count + 64);
    job->medium_capacity =
        (uint32_t)MIN(MIN(triangles, sample_count(job) / 4), MAX_MEDIUM_TRIANGLES);
    job->large_capacity =
        (uint32_t)MIN(MIN(triangles, sample_count(job) / 16), MAX_LARGE_TRIANGLES);
    TRY(reserve(self, QUEUES,
                ((size_t)job->medium_capacity + job->large_capacity) * sizeof(queued_triangle) +
                    job->large_capacity * sizeof *job->first_pieces,
                &job->medium));
    job->large = job->medium + job->medium_capacity;
    job->first_pieces = (uint64_t *)(job->large + job->large_capacity);
    TRY(reserve(self, COUNTERS, counter_bytes(job), &job->counts));
    job->reaches = (view_reach *)((char *)job->counts + on_boundary(sizeof(counters)));
    return reserve(self, CLUSTER_LIST,
                   (size_t)job->view_count * job->cluster_count * sizeof(listed_cluster),
                   &job->clusters);
}

/* The last kernel to read it leaves it zero, so this seldom has to. */
static phong_status reserve_nearest(stages *self) {
    const size_t size = sample_count(&self->job) * sizeof(hit);
    TRY(reserve(self, NEAREST, size, &self->job.nearest));
    return size <= self->device->clear_bytes ? PHONG_OK : zero(self, self->job.nearest, size);
}

/* Draws the opaque faces, or if the job has layers, the blended ones. */
static phong_status rasterise(const stages *self, bool all_solid) {
    const launch *job = &self->job;
    const size_t cluster_blocks =
        blocks_for((size_t)job->view_count * job->cluster_count, BLOCK_THREADS / CLUSTER_SIZE);
    TRY(zero(self, job->counts, job->first_layers ? sizeof(counters) : counter_bytes(job)));
    if (job->cluster_count == 0)
        return PHONG_OK;
    TRY(run(self, KERNEL_cull,
            (grid){blocks_for(job->cluster_count, BLOCK_THREADS), job->view_count, 1}));
    if (!job->first_layers)
        TRY(run_through(self, KERNEL_set_up_plain, cluster_blocks));
    TRY(run_through(self, KERNEL_set_up_any, cluster_blocks));
    return run_through(self, all_solid ? KERNEL_fill_solid : KERNEL_fill_any, SIZE_MAX);
}

static phong_status count_layers(const stages *self, uint64_t *count) {
    phong_error *error = self->error;
    void *stream = self->device->gpu.stream;
    TRY(CUDA(cuMemcpyDtoHAsync, count, &self->job.counts->layers, sizeof *count, stream));
    return CUDA(cuStreamSynchronize, stream);
}

/* Only drawing them tells how many there are, so it may take a second try. */
static phong_status stack_layers(stages *self) {
    launch *job = &self->job;
    const size_t list_bytes = sample_count(job) * sizeof *job->first_layers;
    TRY(reserve(self, FIRST_LAYERS, list_bytes, &job->first_layers));
    uint64_t count = sample_count(job) / 4;
    do {
        if (count >= MAX_LAYERS)
            return FAIL(self->error, PHONG_ERROR_MEMORY,
                        "past the GPU's limit of %d blended samples in a row of pixels",
                        MAX_LAYERS);
        TRY(reserve(self, LAYERS, (count + 1) * sizeof(layer), &job->layers));
        job->layer_capacity = (uint32_t)(self->device->scratch[LAYERS].size / sizeof(layer));
        TRY(zero(self, job->first_layers, list_bytes));
        TRY(rasterise(self, false));
        TRY(count_layers(self, &count));
    } while (count >= job->layer_capacity);
    return run_through(self, KERNEL_sort_layers, blocks_for(sample_count(job), BLOCK_THREADS));
}

static phong_status shade(stages *self, const packed_frames *frames, plane_name picture,
                          bool clears) {
    self->job.views = frames->views;
    self->job.picture = picture;
    self->job.clears = clears;
    return run_on_pixels(self, frames->shader);
}

static void take_frames(launch *job, const packed_frames *frames) {
    job->views = frames->views;
    job->samples = frames->first->samples;
    job->sample_inset = frames->first->sample_inset;
    memcpy(job->sample_x, frames->first->sample_x, sizeof job->sample_x);
    memcpy(job->sample_y, frames->first->sample_y, sizeof job->sample_y);
}

static phong_status draw_pictures(stages *self, const packed_launch *packed, bool clears) {
    TRY(rasterise(self, !packed->color.cuts));
    if (packed->color.blends)
        TRY(stack_layers(self));
    if (packed->shows_color)
        TRY(shade(self, &packed->color, COLOR_PLANE, clears && !packed->albedo.views));
    if (packed->albedo.views)
        TRY(shade(self, &packed->albedo, ALBEDO_PLANE, clears));
    self->job.first_layers = NULL;
    return PHONG_OK;
}

static phong_status draw_passes(stages *self, const packed_launch *packed) {
    /* Of the patterns of samples, only the single one has a pixel's centre. */
    const bool reuses = packed->color.views && packed->centres.views && self->job.samples == 1 &&
                        !packed->color.blends;
    if (packed->color.views)
        TRY(draw_pictures(self, packed, !reuses));
    if (!packed->centres.views)
        return PHONG_OK;
    take_frames(&self->job, &packed->centres);
    if (!reuses)
        TRY(rasterise(self, !packed->centres.cuts));
    return run_on_pixels(self, KERNEL_write_passes);
}

static phong_status draw_map_faces(const stages *self, const packed_launch *packed) {
    TRY(rasterise(self, !packed->map_faces.cuts));
    TRY(run_on_pixels(self, KERNEL_write_keys));
    if (!packed->finds_occlusion)
        return PHONG_OK;
    TRY(run_on_pixels(self, KERNEL_search_horizons));
    return run_on_pixels(self, KERNEL_smooth_occlusion);
}

phong_status ph_run_stages(cuda_device *device, const packed_launch *packed, phong_error *error) {
    stages self = {device,
                   {.instances = packed->instances,
                    .view_count = (uint32_t)packed->count,
                    .instance_count = (uint32_t)packed->scene->instance_count,
                    .cluster_count = (uint32_t)packed->scene->cluster_count,
                    .width = packed->width,
                    .height = packed->height,
                    .top = packed->top,
                    .rows = packed->rows},
                   error};
    const packed_frames *views = packed->color.views ? &packed->color : &packed->centres;
    take_frames(&self.job, views->views ? views : &packed->map_faces);
    const size_t clear_bytes = MAX(device->clear_bytes, sample_count(&self.job) * sizeof(hit));
    TRY(reserve_lists(&self));
    const phong_status status = reserve_nearest(&self);
    device->clear_bytes = 0;
    TRY(status);
    TRY(views->views ? draw_passes(&self, packed) : draw_map_faces(&self, packed));
    device->clear_bytes = clear_bytes;
    return PHONG_OK;
}
