/* The memory for the views that are drawn and encoded together, used again for each batch. */
#ifndef PHONG_JOB_BATCH_H
#define PHONG_JOB_BATCH_H

#include "job/options.h"

typedef struct encoded_picture {
    byte_buffer file;
    phong_error error;
} encoded_picture;

/* Each array has capacity items, of which count are in use. */
typedef struct view_batch {
    size_t count, capacity;
    size_t frame_bytes;
    uint8_t *pixels; /* frame after frame, as raw output has them */
    phong_camera *cameras;
    phong_view *views; /* of those cameras */
    phong_image *images;
    encoded_picture *encoded;
    const image_encoding *encoding;
} view_batch;

/* The caller frees the batch, also after a failure. */
phong_status ph_batch_create(view_batch *batch, const job_options *options, int threads,
                             phong_error *error);
void ph_batch_free(view_batch *batch);

phong_status ph_batch_encode(view_batch *batch, pool *workers, phong_error *error);

#endif
