/* The work that is sent to the GPU at once, and the memory that it passes through. */
#ifndef PHONG_CUDA_PORTION_H
#define PHONG_CUDA_PORTION_H

#include "cuda/device.h"
#include "cuda/mirror.h"

typedef struct ready_view {
    frame_set frames;
    plane_rows targets[PLANES];
    bool failed;
} ready_view;

/* The same rows of some views that agree in size, in samples and in the passes that they want. */
typedef struct portion {
    const cuda_order *order;
    const ready_view *views;
    size_t count;
    int top, rows;
} portion;

static inline size_t pixel_bytes(plane_name name) {
    if (name == MASK_PLANE)
        return 1;
    return name == ID_PLANE ? 8 : 4;
}

/* Rows on their way from pinned memory to the caller's. */
typedef struct delivery {
    const uint8_t *from;
    plane_rows to;
    size_t row_bytes, rows;
} delivery;

/* The host's side of one portion. There are two, so that it fills one while the GPU uses the other.
 */
typedef struct tray {
    card_buffer constants, results;
    void *done; /* an event */
    delivery *deliveries;
    size_t delivery_count, delivery_capacity;
} tray;

typedef enum scratch_name {
    CONSTANTS,
    RESULTS,
    COUNTERS,
    CLUSTER_LIST,
    QUEUES,
    NEAREST,
    FIRST_LAYERS,
    LAYERS,
    SCRATCH_BUFFERS
} scratch_name;

struct cuda_device {
    card gpu;
    mirror copy;
    ready_view *views;
    size_t view_count, view_capacity;
    tray trays[2];
    unsigned next_tray;
    card_buffer scratch[SCRATCH_BUFFERS];
    size_t clear_bytes; /* at the start of NEAREST, that are known to be zero */
};

/* One kind of frame of each of a portion's views, and the kernels that they call for. */
typedef struct packed_frames {
    const gpu_view *views; /* on the GPU; NULL if no pass needs them */
    bool cuts, blends, needs_general_shading;
} packed_frames;

typedef struct packed_portion {
    const gpu_instance *instances;
    packed_frames color, albedo, centres;
    size_t result_bytes; /* to be copied back */
} packed_portion;

/* pack.c: the bytes of constants that one view of a scene may need, apart from its lights. */
size_t ph_packed_view_size(const phong_scene *scene);
/* Sends a portion's constants to the GPU, and notes in the tray where its results are to go. */
phong_status ph_pack_portion(cuda_device *device, const portion *work, tray *through,
                             packed_portion *packed, phong_error *error);

/* stages.c: runs the kernels. PHONG_ERROR_MEMORY means that a smaller portion may succeed. */
phong_status ph_run_stages(cuda_device *device, const portion *work, const packed_portion *packed,
                           phong_error *error);

#endif
