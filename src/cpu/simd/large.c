/* Rasterises one triangle at a time, a block of pixels across the lanes. */
#include "cpu/simd/stages.h"

enum { MIDDLE = TILE / 2 };

/* A sample of the pixel (x, y) from the tile's middle is inside if a x + b y + c[sample] >= 0. */
typedef struct tile_edges {
    int32_t a[LANES], b[LANES], c[MAX_SAMPLES][LANES];
    int32_t best[LANES]; /* the most that it is in a block, less a x + b y at the block's corner */
} tile_edges;

/* A vector of triangles that are set up, to be read lane by lane. */
typedef struct lane_arrays {
    tile_edges edges[3];
    float key[LANES], dx[LANES], dy[LANES];
    float corner_x[LANES], corner_y[LANES]; /* where the key is given */
    int32_t ids[LANES], surfaces[LANES], blocks[4][LANES];
} lane_arrays;

/* Finds c again for the lanes in which 32 bits overflow. */
static void mend_long_edges(const view_constants *view, const vint from[3], uint32_t lanes,
                            tile_edges *result) {
    const int64_t far = (int64_t)1 << 30; /* this far off, it has one sign throughout the tile */
    int32_t x_y_bias[3][LANES];
    memcpy(x_y_bias, from, sizeof x_y_bias);
    for (; lanes; lanes &= lanes - 1) {
        const int lane = __builtin_ctz(lanes);
        for (int s = 0; s < view->samples; s++) {
            const int64_t x = MIDDLE * SUBPIXELS + view->sample_x[s] - x_y_bias[0][lane];
            const int64_t y = MIDDLE * SUBPIXELS + view->sample_y[s] - x_y_bias[1][lane];
            const int64_t c =
                (result->a[lane] * x + result->b[lane] * y + x_y_bias[2][lane]) >> SUBPIXEL_BITS;
            result->c[s][lane] = (int32_t)MAX(MIN(c, far), -far);
        }
    }
}

KERNEL void set_up_edge(const view_constants *view, const screen_triangle *t, int k, vfloat size,
                        uint32_t long_lanes, tile_edges *result, int samples_per_pixel) {
    const edge e = edge_of(t, k, size);
    store_int(result->a, e.a);
    store_int(result->b, e.b);
    for (int s = 0; s < samples_per_pixel; s++)
        store_int(result->c[s], edge_at(t, k, &e, splat_int(MIDDLE * SUBPIXELS + view->sample_x[s]),
                                        splat_int(MIDDLE * SUBPIXELS + view->sample_y[s])));
    if (long_lanes)
        mend_long_edges(view, (vint[]){t->x[k], t->y[k], e.bias}, long_lanes, result);
    vint best = load_int(result->c[0]);
    for (int s = 1; s < samples_per_pixel; s++)
        best = maximum_int(best, load_int(result->c[s]));
    store_int(result->best, best + (BLOCK - 1) * (maximum_int(e.a, splat_int(0)) +
                                                  maximum_int(e.b, splat_int(0))));
}

KERNEL void set_up(const view_constants *view, const triangles *some, const vint bounds[4],
                   uint32_t lanes, lane_arrays *all, int samples_per_pixel) {
    const screen_triangle *t = &some->screen;
    const vfloat size = signed_area(t);
    const vint extent = maximum_int(most_of(t->x) - least_of(t->x), most_of(t->y) - least_of(t->y));
    const uint32_t long_lanes = lanes & mask_bits(less_int(splat_int(TILE * SUBPIXELS), extent));
    UNROLLED
    for (int k = 0; k < 3; k++)
        set_up_edge(view, t, k, size, long_lanes, &all->edges[k], samples_per_pixel);
    const depth_plane plane = depth_plane_of(t, size);
    store(all->key, plane.key);
    store(all->dx, plane.dx);
    store(all->dy, plane.dy);
    store(all->corner_x, to_float(t->x[0]));
    store(all->corner_y, to_float(t->y[0]));
    store_int(all->ids, some->ids);
    store_int(all->surfaces, some->surfaces);
    UNROLLED
    for (int i = 0; i < 4; i++)
        store_int(all->blocks[i], bounds[i] >> 2);
}

enum { VECTORS = BLOCK_PIXELS / LANES }; /* in a block */

/* One lane of the arrays, spread over a block. */
typedef struct large_triangle {
    const lane_arrays *all;
    int lane;
    vint steps[3][VECTORS];        /* a x + b y */
    vfloat x[VECTORS], y[VECTORS]; /* subpixels from the triangle's corner */
    depth_plane plane;
    vint id, surface;
} large_triangle;

/* Up to 4 x 4 blocks, and what each adds to a large_triangle. */
typedef struct block_offsets {
    int32_t steps[3][BLOCK_PIXELS], places[BLOCK_PIXELS];
    float x[BLOCK_PIXELS], y[BLOCK_PIXELS];
} block_offsets;

typedef struct target {
    samples nearest, *collected; /* hits are collected unless that is NULL */
    float sample_x[MAX_SAMPLES], sample_y[MAX_SAMPLES];
} target;

KERNEL void draw_block(const target *to, const large_triangle *t, const block_offsets *offsets,
                       int block, int samples_per_pixel) {
    const tile_edges *edges = t->all->edges;
    UNROLLED
    for (int v = 0; v < VECTORS; v++) {
        const vfloat x = t->x[v] + offsets->x[block], y = t->y[v] + offsets->y[block];
        vint values[3];
        UNROLLED
        for (int k = 0; k < 3; k++)
            values[k] = t->steps[k][v] + offsets->steps[k][block];
        _Pragma("GCC unroll 4") for (int s = 0; s < samples_per_pixel; s++) {
            const int place = offsets->places[block] + s * BLOCK_PIXELS + v * LANES;
            const vint signs = (values[0] + edges[0].c[s][t->lane]) |
                               (values[1] + edges[1].c[s][t->lane]) |
                               (values[2] + edges[2].c[s][t->lane]);
            const vfloat key = depth_at(&t->plane, x + to->sample_x[s], y + to->sample_y[s]);
            const vmask won =
                less_int(splat_int(-1), signs) &
                wins(key, t->id, load(to->nearest.keys + place), load_int(to->nearest.ids + place));
            if (to->collected) {
                append_hits(to->collected, won, lane_numbers() + place, key, t->id, t->surface);
                continue;
            }
            store_where(to->nearest.keys + place, won, bits_of(key));
            store_where(to->nearest.ids + place, won, t->id);
            if (samples_per_pixel > 1)
                store_where(to->nearest.surfaces + place, won, t->surface);
        }
    }
}

/* Tests the first 4 x 4 blocks of a rectangle at once, and draws those that the triangle may touch.
 */
KERNEL void draw_blocks(const target *to, const large_triangle *t, rect blocks,
                        int samples_per_pixel) {
    block_offsets offsets;
    uint32_t touched = 0;
    UNROLLED
    for (int v = 0; v < VECTORS; v++) {
        const int first = v * LANES;
        const vint x = x_in_block(lane_numbers() + first) + blocks.x0,
                   y = y_in_block(lane_numbers() + first) + blocks.y0;
        vint signs = (blocks.x1 - x) | (blocks.y1 - y);
        UNROLLED
        for (int k = 0; k < 3; k++) {
            const tile_edges *e = &t->all->edges[k];
            const vint step =
                t->steps[k][v] * BLOCK + (e->a[t->lane] * (blocks.x0 * BLOCK - MIDDLE) +
                                          e->b[t->lane] * (blocks.y0 * BLOCK - MIDDLE));
            store_int(offsets.steps[k] + first, step);
            signs |= step + e->best[t->lane];
        }
        store(offsets.x + first, to_float(x * (BLOCK * SUBPIXELS)));
        store(offsets.y + first, to_float(y * (BLOCK * SUBPIXELS)));
        store_int(offsets.places + first,
                  (y * BLOCKS_ACROSS + x) * (samples_per_pixel * BLOCK_PIXELS));
        touched |= mask_bits(less_int(splat_int(-1), signs)) << first;
    }
    for (; touched; touched &= touched - 1)
        draw_block(to, t, &offsets, __builtin_ctz(touched), samples_per_pixel);
}

KERNEL void draw_lane(const target *to, const lane_arrays *all, int lane, int samples_per_pixel) {
    large_triangle t = {
        all, lane, .plane = {splat(all->key[lane]), splat(all->dx[lane]), splat(all->dy[lane])},
        splat_int(all->ids[lane]), splat_int(all->surfaces[lane])};
    UNROLLED
    for (int v = 0; v < VECTORS; v++) {
        const vint x = x_in_block(lane_numbers() + v * LANES),
                   y = y_in_block(lane_numbers() + v * LANES);
        UNROLLED
        for (int k = 0; k < 3; k++)
            t.steps[k][v] = x * all->edges[k].a[lane] + y * all->edges[k].b[lane];
        t.x[v] = to_float(x * SUBPIXELS) - all->corner_x[lane];
        t.y[v] = to_float(y * SUBPIXELS) - all->corner_y[lane];
    }
    const int right = all->blocks[2][lane], bottom = all->blocks[3][lane];
    for (int y = all->blocks[1][lane]; y <= bottom; y += BLOCK)
        for (int x = all->blocks[0][lane]; x <= right; x += BLOCK)
            draw_blocks(to, &t, (rect){x, y, right, bottom}, samples_per_pixel);
}

KERNEL void draw_lanes(tile *workspace, const triangles *some, const vint bounds[4], uint32_t lanes,
                       bool collecting, int samples_per_pixel) {
    const view_constants *view = &workspace->frame->view;
    lane_arrays all;
    set_up(view, some, bounds, lanes, &all, samples_per_pixel);
    target to;
    to.nearest = workspace->nearest;
    to.collected = collecting ? &workspace->collected : NULL;
    for (int s = 0; s < samples_per_pixel; s++) {
        to.sample_x[s] = (float)view->sample_x[s];
        to.sample_y[s] = (float)view->sample_y[s];
    }
    for (; lanes; lanes &= lanes - 1)
        if (!collecting || reserve_collected(workspace, (size_t)samples_per_pixel * TILE_PIXELS))
            draw_lane(&to, &all, __builtin_ctz(lanes), samples_per_pixel);
}

void draw_large(tile *workspace, const triangles *some, const vint bounds[4], uint32_t lanes) {
    if (workspace->collecting)
        WITH_SAMPLES(workspace, draw_lanes, workspace, some, bounds, lanes, true);
    else
        WITH_SAMPLES(workspace, draw_lanes, workspace, some, bounds, lanes, false);
}
