/* The work that is sent to the GPU at once, and the memory that it passes through. */
#ifndef PHONG_CUDA_PORTION_H
#define PHONG_CUDA_PORTION_H

#include "cuda/device.h"
#include "cuda/mirror.h"

/* The most that is prepared at a time, and that one launch holds. */
enum {
    MAX_VIEWS = 256,
    MAX_CONSTANT_BYTES = 32 << 20,
    MAX_SAMPLES_AT_ONCE = 1 << 26,
    MAX_CLUSTERS = 1 << 23
};

typedef struct ready_view {
    frame_set frames;
    plane_rows targets[PLANES];
    const volatile int *stop;
    bool failed;
} ready_view;

/* The same rows of some views that agree in size, in samples, in the passes that they want and in
 * their number of depth maps. */
typedef struct portion {
    const cuda_order *order;
    ready_view *views;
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

/* The depth maps at one index of the plans, for each view of the last portion. */
typedef struct gpu_maps {
    card_buffer texels;
    map_plan last; /* zero if there is none */
    float *last_texels;
} gpu_maps;

struct cuda_device {
    card gpu;
    mirror copy;
    ready_view *views;
    size_t view_count, view_capacity;
    tray trays[2];
    unsigned next_tray;
    card_buffer scratch[SCRATCH_BUFFERS];
    gpu_maps *maps;
    size_t map_count, map_capacity;
    size_t clear_bytes; /* at the start of NEAREST, that are known to be zero */
};

/* One kind of frame of each of a launch's views, and the kernels that they call for. */
typedef struct packed_frames {
    const gpu_view *views;       /* on the GPU; NULL if no pass needs them */
    const view_constants *first; /* on the host */
    bool cuts, blends;
    kernel_name shader;
} packed_frames;

typedef struct packed_launch {
    const phong_scene *scene;
    const gpu_instance *instances;
    size_t count;
    int width, height, top, rows;
    packed_frames color, albedo, centres, map_faces;
    bool shows_color, finds_occlusion;
    size_t result_bytes; /* to be copied back */
} packed_launch;

/* One face of the map at index among a view's plans. */
typedef struct map_face {
    frame_set *frames;
    size_t index;
    int face;
    float *keys, *occlusion;
} map_face;

static inline const map_plan *plan_of(const map_face *each) {
    return &each->frames->planned.maps[each->index];
}

/* tray.c: waits until the GPU has done with the older tray, and hands over its results. */
phong_status ph_take_tray(cuda_device *device, pool *workers, tray **taken, phong_error *error);
/* Notes where some rows of the tray's results are to go. False when memory runs out. */
bool ph_add_delivery(tray *through, delivery whole);
/* Runs what was packed in the tray, and starts its results on their way back. */
phong_status ph_send_tray(cuda_device *device, tray *through, const packed_launch *packed,
                          phong_error *error);

/* pack.c: how many views of a scene one launch has room for, whatever their size. */
size_t ph_most_views(const phong_scene *scene);
/* These send constants to the GPU through a tray. */
phong_status ph_pack_portion(cuda_device *device, const portion *work, tray *through,
                             packed_launch *packed, phong_error *error);
phong_status ph_pack_faces(cuda_device *device, const cuda_order *order, const map_face *faces,
                           size_t count, tray *through, packed_launch *packed, phong_error *error);

/* stages.c: runs the kernels. PHONG_ERROR_MEMORY means that a smaller launch may succeed. */
phong_status ph_run_stages(cuda_device *device, const packed_launch *packed, phong_error *error);

/* maps.c: draws the depth maps of a portion's views, and points their colour frames at them. */
phong_status ph_cuda_draw_maps(cuda_device *device, const portion *work, phong_error *error);

#endif
