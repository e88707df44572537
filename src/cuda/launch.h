/* What the host hands to every kernel. All of its pointers are addresses on the GPU. */
#ifndef PHONG_CUDA_LAUNCH_H
#define PHONG_CUDA_LAUNCH_H

#include "cuda/kernel_list.h"
#include "kernel/cluster.h"
#include "kernel/coverage.h"

enum {
    PATCH_WIDTH = 32, /* the pixels that one block shades */
    PATCH_HEIGHT = 16
};

typedef struct QUAD_ALIGNED gpu_mesh {
    geometry shape;
    const cluster *clusters;
    const uint32_t *columns;
    const uint32_t *surfaces; /* of each primitive, as in SURFACE_COLUMN */
    const part *parts;
    uint32_t part_count, primitive_count;
    bool has_points, has_lines;
} gpu_mesh;

/* As the scene's instance. */
typedef struct gpu_instance {
    const gpu_mesh *owner;
    uint32_t number, first_face, first_id, first_cluster;
} gpu_instance;

typedef enum plane_name {
    COLOR_PLANE,
    ALBEDO_PLANE,
    NORMAL_PLANE,
    DEPTH_PLANE,
    MASK_PLANE,
    ID_PLANE,
    PLANES
} plane_name;

/* Where one pass goes. */
typedef struct plane_rows {
    uint8_t *rows; /* NULL if it is not wanted */
    size_t stride;
} plane_rows;

/* One frame of a view. Its planes start at the launch's top row. */
typedef struct QUAD_ALIGNED gpu_view {
    view_constants constants;
    const instance_constants *instances;
    const material_constants *materials;
    plane_rows planes[PLANES];
    /* For a face of a depth map, instead of planes. */
    float *keys, *occlusion;
    const horizon_search *search;
} gpu_view;

/* A cluster of one instance that one view may see. */
typedef struct QUAD_ALIGNED listed_cluster {
    const uint32_t *columns;
    const float *positions;
    const instance_constants *placed;
    uint32_t first_id;
    uint16_t view;
    uint8_t count;
    bool culled;
} listed_cluster;

/* In subpixels from the picture's corner. */
typedef struct QUAD_ALIGNED queued_triangle {
    screen_triangle screen;
    uint32_t id, view;
    solidity hides;
} queued_triangle;

/* A depth key's bits above the complement of an id, so that the greatest wins. 0 is nothing. */
typedef uint64_t hit;

/* One of a sample's blended hits. */
typedef struct QUAD_ALIGNED layer {
    hit seen;
    uint32_t next; /* 0 at the end of the list */
} layer;

/* The large triangles' counter holds their number above that of their pieces. */
enum { PIECE_COUNT_BITS = 40 };

typedef struct counters {
    uint32_t plain_clusters, other_clusters, medium_triangles;
    uint64_t large_triangles, layers;
} counters;

/* What a view's clusters may touch, as pixels from the left, top, right and bottom of the picture
 * to their far side. All are 0 if there are none. */
typedef struct QUAD_ALIGNED view_reach {
    int32_t to_right, to_bottom, to_left, to_top;
} view_reach;

/* The same rows of some views of one size and one number of samples. Faces of depth maps may
 * be smaller than that size. */
typedef struct launch {
    const gpu_view *views;
    const gpu_instance *instances;
    uint32_t view_count, instance_count, cluster_count;
    int32_t width, height, top, rows;
    int32_t samples, sample_x[MAX_SAMPLES], sample_y[MAX_SAMPLES], sample_inset;

    counters *counts;
    view_reach *reaches;      /* for each view */
    listed_cluster *clusters; /* the plain ones from the start, and the others from the end */
    queued_triangle *medium, *large;
    uint64_t *first_pieces; /* of each large triangle */
    uint32_t medium_capacity, large_capacity;
    hit *nearest; /* by view, row, pixel and sample. It is zero between launches */

    uint32_t *first_layers; /* as nearest; NULL until the opaque faces have been drawn */
    layer *layers;          /* from index 1 */
    uint32_t layer_capacity;

    plane_name picture; /* that shading writes */
    bool clears;        /* this kernel is the last to read nearest */
} launch;

#endif
