/* The memory for the views that are drawn and encoded together, used again for each group. */
#ifndef PHONG_JOB_GROUP_H
#define PHONG_JOB_GROUP_H

#include "job/options.h"

typedef struct encoded_picture {
    byte_buffer file;
    phong_error error;
} encoded_picture;

/* Each array has capacity items, of which count are in use. */
typedef struct view_group {
    size_t count, capacity;
    size_t frame_bytes;
    uint8_t *pixels; /* frame after frame, as raw output has them */
    phong_camera *cameras;
    phong_view *views; /* of those cameras */
    phong_image *images;
    encoded_picture *encoded;
    const image_encoding *encoding;
} view_group;

/* The caller frees the group, also after a failure. */
phong_status ph_group_create(view_group *group, const job_options *options, int threads,
                             phong_error *error);
void ph_group_free(view_group *group);

phong_status ph_group_encode(view_group *group, pool *workers, phong_error *error);

#endif
