/* The stages of drawing a tile. This folder is compiled once for each instruction set. */
#ifndef PHONG_CPU_SIMD_STAGES_H
#define PHONG_CPU_SIMD_STAGES_H

#include "base/memory.h"
#include "cpu/isa.h"
#include "cpu/simd/buffers.h"
#include "kernel/coverage.h"

/* Gives a symbol the name ph_ISA_name, so that the compiled copies do not clash. */
#define QUOTED(text) #text
#define NAME_OF(macro) QUOTED(macro)
#define PER_ISA(name) __asm__("ph_" NAME_OF(ISA) "_" #name)

/* Calls an inline function with the number of samples last, as a constant that it can unroll by. */
#define WITH_SAMPLES(workspace, function, ...)                                                     \
    ((workspace)->frame->view.samples == 1   ? function(__VA_ARGS__, 1)                            \
     : (workspace)->frame->view.samples == 4 ? function(__VA_ARGS__, 4)                            \
                                             : function(__VA_ARGS__, 16))

extern const backend this_backend PER_ISA(backend);

/* cull.c */
size_t cull_clusters(const frame *view, uint32_t index, const cluster *clusters, size_t count,
                     visible_cluster *visible) PER_ISA(cull_clusters);

/* setup.c: draws the row's entries from begin to end that touch the tile's area. While collecting,
 * it gives up and returns false once there are more than max_hits. */
bool draw_clusters(tile *workspace, const tile_row *row, size_t begin, size_t end, size_t max_hits)
    PER_ISA(draw_clusters);

/* A vector of triangles in subpixels from the tile's corner. */
typedef struct triangles {
    screen_triangle screen;
    vint ids, surfaces;
} triangles;

/* small.c: draws the queue's full vectors, or all of it, with a triangle in each lane. */
void draw_small(tile *workspace, bool to_the_end) PER_ISA(draw_small);

/* large.c: draws the triangle of each lane in the bits of lanes, one after another. */
void draw_large(tile *workspace, const triangles *some, uint32_t lanes, bool culled)
    PER_ISA(draw_large);

/* back_faces.c: draws those that have waited. Small ones may be left in their queue. */
void draw_back_faces(tile *workspace) PER_ISA(draw_back_faces);

/* cut_out.c: moves the collected hits of one cluster into the visibility buffer, where it is solid.
 */
void keep_solid_hits(tile *workspace, const draw *what, uint32_t first_id) PER_ISA(keep_solid_hits);

/* fragments.c: adds the fragments of some blocks, whose samples start at first. It can also list
 * the pixels that no one fragment fills. */
void add_fragments(tile *workspace, const samples *from, size_t first, rect blocks, bool list_mixed)
    PER_ISA(add_fragments);

/* Fragments whose ids lie from first_id up to end_id, and which are drawn alike. */
typedef struct batch {
    draw what;
    const instance *placed;
    uint32_t first_id, end_id;
} batch;

/* Deals with the fragments from begin to end. */
typedef void batch_task(tile *workspace, const batch *alike, size_t begin, size_t end);

batch batch_of(const frame *view, uint32_t id) PER_ISA(batch_of);

/* batches.c: hands the list of fragments to a task, batch by batch, and empties it. */
void take_batches(tile *workspace, batch_task *task) PER_ISA(take_batches);

/* passes.c */
batch_task write_passes PER_ISA(write_passes);

/* rays.c: for some vectors of fragments. */
void find_rays(const tile *workspace, const uint32_t *spots, size_t vectors, vvec2 *rays)
    PER_ISA(find_rays);

/* shade.c: each hands its colours to the like-named function below. */
batch_task shade_opaque PER_ISA(shade_opaque);
batch_task shade_behind PER_ISA(shade_behind);

/* pixels.c: finishes whole pixels at once, and adds the other fragments to the sums. spots is
 * padded to a vector. */
void put_opaque(tile *workspace, const uint32_t *spots, const vvec4 *colors, size_t count)
    PER_ISA(put_opaque);
/* Puts each fragment behind what the sums hold. */
void put_behind(tile *workspace, const uint32_t *spots, const vvec4 *colors, size_t count)
    PER_ISA(put_behind);
/* Finishes the mixed pixels from their sums. */
void resolve_mixed(tile *workspace) PER_ISA(resolve_mixed);

/* layers.c: adds the row's blended clusters to the sums. False if the tile has none of them. */
bool blend_layers(tile *workspace, const tile_row *row) PER_ISA(blend_layers);

/* What shows less than this is hidden: a tenth of a level, even on black. */
#define FAINTEST_LAYER 0x1p-15F

/* Takes out the fragments that the layers in front hide. Marks the blocks of the rest, if asked. */
void drop_hidden_fragments(tile *workspace, bool shows[TILE_BLOCKS]) PER_ISA(drop_hidden_fragments);

/* edges.c */
void draw_edges(tile *workspace, const frame *centres, const tile_row *row) PER_ISA(draw_edges);

/* explain.c */
bool explain_pixel(tile *workspace, const frame *view, const tile_row *row, int x, int y,
                   phong_pixel_working *result) PER_ISA(explain_pixel);

/* effects.c: copies the keys of a tile of one sample to their place in a map. */
void copy_keys(const tile *workspace, float *map) PER_ISA(copy_keys);
void find_occlusion(const horizon_search *search, const float *found, int row, float *result)
    PER_ISA(find_occlusion);
/* Gives each of the tile's pixels the background, with the ground's shadow. */
void fill_background(tile *workspace) PER_ISA(fill_background);

/* explain_layer.c: place is in pixels from the picture's centre. False when memory runs out. */
bool explain_layer(const frame *view, uint32_t id, vvec2 place, phong_layer_working *result)
    PER_ISA(explain_layer);

/* probes.c */
void light_points(const lighting_constants *lighting, const material_constants *material,
                  const probe *probes, size_t count, phong_terms *terms) PER_ISA(light_points);
bool locate_on_quad(const probe corners[4], probe *point, float uv[2]) PER_ISA(locate_on_quad);

#endif
