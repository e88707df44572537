/* The code that is compiled once for each instruction set, and the choice among them. */
#ifndef PHONG_CPU_ISA_H
#define PHONG_CPU_ISA_H

#include "cpu/tile.h"

/* A cluster of one instance that may be seen. */
typedef struct visible_cluster {
    const uint32_t *columns; /* of the cluster, which has count primitives */
    const float *positions;
    uint32_t instance, part;
    float nearest_key;
    int16_t x0, y0, x1, y1; /* the pixels that it may touch, inclusive */
    uint8_t count;
    bool needs_clipping : 1, faces_away : 1, blended : 1, culled : 1;
} visible_cluster;

/* One that touches a row of tiles. */
typedef struct row_entry {
    uint16_t first_column, last_column;
    uint32_t visible; /* its index */
} row_entry;

/* What may be seen in a row of tiles: the opaque clusters, roughly nearest first, then the rest. */
typedef struct tile_row {
    const visible_cluster *visible;
    const row_entry *entries;
    size_t opaque_count, count;
} tile_row;

/* A point at which to evaluate the model. The fourth numbers are padding. */
typedef struct probe {
    float position[4], normal[4], toward_eye[4];
} probe;

typedef struct backend {
    const char *name;
    /* Of count clusters of the instance at index, writes those that may be seen, and gives their
     * number. */
    size_t (*cull)(const frame *view, uint32_t index, const cluster *clusters, size_t count,
                   visible_cluster *visible);
    /* Writes to the tile's targets. Of depth, normal, mask and id it writes only what is not empty.
     * If colour and albedo are all background, it leaves them and returns false. */
    bool (*draw_tile)(tile *workspace, const frame_set *views, const tile_row *row);
    void (*light_points)(const lighting_constants *lighting, const material_constants *material,
                         const probe *probes, size_t count, phong_terms *terms);
    /* Sets the point's normal from the corners' normals. False if it is outside the quad. */
    bool (*locate_on_quad)(const probe corners[4], probe *point, float uv[2]);
    /* Over the colour of a tile that is finished. */
    void (*draw_edges)(tile *workspace, const frame *centres, const tile_row *row);
    /* Works out a pixel of the picture, with positions in view space. The frame has one sample.
     * False when memory runs out. */
    bool (*explain_pixel)(tile *workspace, const frame *view, const tile_row *row, int x, int y,
                          phong_pixel_working *result);
    /* Writes the tile's depth keys to their place in a map of the frame's size. */
    void (*draw_depth)(tile *workspace, const frame *view, const tile_row *row, float *map);
    /* Searches one row, or smooths it if all have been found. Those arrays have no margin. */
    void (*find_occlusion)(const horizon_search *search, const float *found, int row,
                           float *result);
    /* For a tile in which the scene does not show. */
    void (*draw_ground)(tile *workspace, const frame *view);
} backend;

/* The named one, or the best on this machine if name is NULL. */
phong_status ph_choose_backend(const char *name, const backend **chosen, phong_error *error);

#endif
