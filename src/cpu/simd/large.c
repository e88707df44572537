/* Rasterises one triangle at a time, a patch of pixels across the lanes. */
#include "cpu/simd/queue.h"

enum {
    MIDDLE = TILE / 2,
    VECTORS = BLOCK_PIXELS / LANES, /* in a block */
    MAX_PATCHES = 2
};

/* A block is drawn in halves where the samples that this skips repay the test. */
KERNEL int patches_in_block(int samples_per_pixel) {
    return VECTORS > 1 && samples_per_pixel > 1 ? MAX_PATCHES : 1;
}

/* A sample of the pixel (x, y) from the tile's middle is inside if a x + b y + c[sample] >= 0. */
typedef struct tile_edges {
    int32_t a[LANES], b[LANES], c[MAX_SAMPLES][LANES];
    int32_t best[MAX_PATCHES]
                [LANES];           /* its most in a patch, less a x + b y at the block's corner */
    int32_t best_of_blocks[LANES]; /* likewise in 4 x 4 blocks, if the triangle is long */
} tile_edges;

/* A vector of triangles that are set up, to be read lane by lane. */
typedef struct lane_arrays {
    tile_edges edges[3];
    float keys[MAX_SAMPLES][LANES], dx[LANES], dy[LANES];
    float corner_x[LANES], corner_y[LANES]; /* where the keys are given */
    int32_t ids[LANES], surfaces[LANES];
    int32_t left[LANES], right[LANES], top[LANES], bottom[LANES]; /* pixels */
    uint32_t long_lanes; /* a bit for each that is longer than a tile */
} lane_arrays;

/* Finds c again for the lanes in which 32 bits overflow. */
static void mend_long_edges(const view_constants *view, const whole_edge *e, uint32_t lanes,
                            tile_edges *result) {
    struct {
        int32_t a[LANES], b[LANES], x[LANES], y[LANES], bias[LANES];
    } of;
    memcpy(&of, e, sizeof of);
    for (; lanes; lanes &= lanes - 1) {
        const int lane = __builtin_ctz(lanes);
        for (int s = 0; s < view->samples; s++)
            result->c[s][lane] = long_edge_at(of.a[lane], of.b[lane], of.bias[lane],
                                              MIDDLE * SUBPIXELS + view->sample_x[s] - of.x[lane],
                                              MIDDLE * SUBPIXELS + view->sample_y[s] - of.y[lane]);
    }
}

KERNEL void set_up_edge(const view_constants *view, whole_edge e, uint32_t long_lanes,
                        tile_edges *result, int samples_per_pixel) {
    const int patches = patches_in_block(samples_per_pixel), rows = BLOCK / patches;
    store_int(result->a, e.a);
    store_int(result->b, e.b);
    for (int s = 0; s < samples_per_pixel; s++)
        store_int(result->c[s], edge_at(&e, MIDDLE * SUBPIXELS + view->sample_x[s],
                                        MIDDLE * SUBPIXELS + view->sample_y[s]));
    if (long_lanes) {
        const whole_edge copy = e; /* so that only this branch needs it in memory */
        mend_long_edges(view, &copy, long_lanes, result);
    }
    vint best = load_int(result->c[0]);
    for (int s = 1; s < samples_per_pixel; s++)
        best = maximum_int(best, load_int(result->c[s]));
    const vint rising_x = maximum_int(e.a, splat_int(0)), rising_y = maximum_int(e.b, splat_int(0));
    if (long_lanes)
        store_int(result->best_of_blocks, best + (BLOCK * BLOCK - 1) * (rising_x + rising_y));
    best += (BLOCK - 1) * rising_x + (rows - 1) * rising_y;
    for (int patch = 0; patch < patches; patch++)
        store_int(result->best[patch], best + patch * rows * e.b);
}

/* Gives those of the lanes whose triangles show. */
KERNEL uint32_t set_up(const tile *workspace, const triangles *some, uint32_t lanes, bool culled,
                       lane_arrays *all, int samples_per_pixel) {
    const view_constants *view = &workspace->frame->view;
    const rect area = workspace->area;
    const screen_triangle *t = &some->screen;
    const vfloat size = signed_area(t);
    const pixel_range x = pixels_under(t->x, view->sample_inset, area.x0, area.x1),
                      y = pixels_under(t->y, view->sample_inset, area.y0, area.y1);
    all->long_lanes = lanes & mask_bits(less(splat(TILE * SUBPIXELS), maximum(x.span, y.span)));
    UNROLLED
    for (int k = 0; k < 3; k++)
        set_up_edge(view, in_integers(edge_of(t, k, size)), all->long_lanes, &all->edges[k],
                    samples_per_pixel);
    const depth_plane plane = depth_plane_of(t, size);
    for (int s = 0; s < samples_per_pixel; s++)
        store(all->keys[s], depth_of_sample(&plane, view->sample_x[s], view->sample_y[s]));
    store(all->dx, plane.dx);
    store(all->dy, plane.dy);
    store(all->corner_x, t->x[0]);
    store(all->corner_y, t->y[0]);
    store_int(all->ids, some->ids);
    store_int(all->surfaces, some->surfaces);
    store_int(all->left, round_to_int(x.first));
    store_int(all->right, last_pixel(x));
    store_int(all->top, round_to_int(y.first));
    store_int(all->bottom, last_pixel(y));
    return lanes & mask_bits(less(splat(0), culled ? size : absolute(size)));
}

/* One lane of the arrays, spread over a block. */
typedef struct large_triangle {
    vint steps[3][VECTORS];        /* a x + b y */
    vfloat x[VECTORS], y[VECTORS]; /* subpixels from the triangle's corner */
} large_triangle;

/* Up to 4 x 4 blocks, and what each adds to a large_triangle. */
typedef struct block_offsets {
    int32_t steps[3][BLOCK_PIXELS], places[BLOCK_PIXELS];
    float x[BLOCK_PIXELS], y[BLOCK_PIXELS];
} block_offsets;

typedef struct target {
    samples nearest, *collected; /* hits are collected unless that is NULL */
    const lane_arrays *all;
    int lane;
} target;

KERNEL void draw_patch(const target *to, const large_triangle *t, const block_offsets *offsets,
                       size_t block, size_t patch, int samples_per_pixel) {
    const lane_arrays *all = to->all;
    const int lane = to->lane;
    const size_t vectors = VECTORS / (size_t)patches_in_block(samples_per_pixel);
    const depth_plane slopes = {splat(0), splat(all->dx[lane]), splat(all->dy[lane])};
    const vint id = splat_int(all->ids[lane]), surface = splat_int(all->surfaces[lane]);
    UNROLLED
    for (size_t i = 0; i < vectors; i++) {
        const size_t v = patch * vectors + i;
        const vfloat change =
            depth_change(&slopes, t->x[v] + offsets->x[block], t->y[v] + offsets->y[block]);
        const size_t first = (size_t)offsets->places[block] + v * LANES;
        vint values[3];
        UNROLLED
        for (int k = 0; k < 3; k++)
            values[k] = t->steps[k][v] + offsets->steps[k][block];
        _Pragma("GCC unroll 4") for (size_t s = 0; s < (size_t)samples_per_pixel; s++) {
            const size_t place = first + s * BLOCK_PIXELS;
            const vint outside = (values[0] + all->edges[0].c[s][lane]) |
                                 (values[1] + all->edges[1].c[s][lane]) |
                                 (values[2] + all->edges[2].c[s][lane]);
            const vfloat key = all->keys[s][lane] + change;
            const vint held_key = load_int(to->nearest.keys + place),
                       held_id = load_int(to->nearest.ids + place);
            const vint lost = outside | margin_of_win(key, id, from_bits(held_key), held_id);
            if (to->collected) {
                append_hits(to->collected, less_int(splat_int(-1), lost),
                            lane_numbers() + (int32_t)place, key, id, surface);
                continue;
            }
            store_int(to->nearest.keys + place, choose_by_sign(lost, held_key, bits_of(key)));
            store_int(to->nearest.ids + place, choose_by_sign(lost, held_id, id));
            if (samples_per_pixel > 1)
                store_int(to->nearest.surfaces + place,
                          choose_by_sign(lost, load_int(to->nearest.surfaces + place), surface));
        }
    }
}

/* Tests 4 x 4 blocks at once, from that at the pixel (left, top), and draws the patches that the
 * triangle may touch. */
KERNEL void draw_blocks(const target *to, const large_triangle *t, int left, int top,
                        int samples_per_pixel) {
    const lane_arrays *all = to->all;
    const int lane = to->lane;
    const int patches = patches_in_block(samples_per_pixel), rows = BLOCK / patches;
    block_offsets offsets;
    uint32_t missed = 0;
    UNROLLED
    for (int v = 0; v < VECTORS; v++) {
        const int first = v * LANES;
        const vint x = x_in_block(lane_numbers() + first) * BLOCK + left,
                   y = y_in_block(lane_numbers() + first) * BLOCK + top;
        vint steps[3];
        UNROLLED
        for (int k = 0; k < 3; k++) {
            const tile_edges *e = &all->edges[k];
            steps[k] = t->steps[k][v] * BLOCK +
                       (e->a[lane] * (left - MIDDLE) + e->b[lane] * (top - MIDDLE));
            store_int(offsets.steps[k] + first, steps[k]);
        }
        store(offsets.x + first, to_float(x * SUBPIXELS));
        store(offsets.y + first, to_float(y * SUBPIXELS));
        store_int(offsets.places + first, (y * BLOCKS_ACROSS + x) * (samples_per_pixel * BLOCK));
        UNROLLED
        for (int patch = 0; patch < patches; patch++) {
            vint signs = (all->right[lane] - x) | (all->bottom[lane] - patch * rows - y);
            if (patch + 1 < patches)
                signs |= y + (rows - 1) - all->top[lane];
            UNROLLED
            for (int k = 0; k < 3; k++)
                signs |= steps[k] + all->edges[k].best[patch][lane];
            missed |= sign_bits(signs) << (patch * BLOCK_PIXELS + first);
        }
    }
    for (uint32_t touched = ~missed & (UINT32_MAX >> (32 - patches * BLOCK_PIXELS)); touched;
         touched &= touched - 1) {
        const size_t bit = (size_t)__builtin_ctz(touched);
        draw_patch(to, t, &offsets, bit % BLOCK_PIXELS, bit / BLOCK_PIXELS, samples_per_pixel);
    }
}

/* Whether a triangle is clear of the 4 x 4 blocks from the pixel (left, top), as a long, slanting
 * one is of most in its box. */
KERNEL bool misses_blocks(const target *to, int left, int top) {
    int32_t signs = 0;
    UNROLLED
    for (int k = 0; k < 3; k++) {
        const tile_edges *e = &to->all->edges[k];
        signs |= e->a[to->lane] * (left - MIDDLE) + e->b[to->lane] * (top - MIDDLE) +
                 e->best_of_blocks[to->lane];
    }
    return signs < 0;
}

KERNEL void draw_lane(const target *to, int samples_per_pixel) {
    const lane_arrays *all = to->all;
    const int lane = to->lane;
    large_triangle t;
    UNROLLED
    for (int v = 0; v < VECTORS; v++) {
        const vint x = x_in_block(lane_numbers() + v * LANES),
                   y = y_in_block(lane_numbers() + v * LANES);
        UNROLLED
        for (int k = 0; k < 3; k++) {
            const tile_edges *e = &all->edges[k];
            t.steps[k][v] =
                2 * v < VECTORS
                    ? x * e->a[lane] + y * e->b[lane] /* the lower half repeats the upper */
                    : t.steps[k][v - VECTORS / 2] + BLOCK / 2 * e->b[lane];
        }
        t.x[v] = to_float(x * SUBPIXELS) - all->corner_x[lane];
        t.y[v] = to_float(y * SUBPIXELS) - all->corner_y[lane];
    }
    const bool is_long = all->long_lanes >> lane & 1;
    for (int y = all->top[lane] & -BLOCK; y <= all->bottom[lane]; y += BLOCK * BLOCK)
        for (int x = all->left[lane] & -BLOCK; x <= all->right[lane]; x += BLOCK * BLOCK)
            if (!is_long || !misses_blocks(to, x, y))
                draw_blocks(to, &t, x, y, samples_per_pixel);
}

KERNEL void draw_lanes(tile *workspace, const triangles *some, uint32_t lanes, bool culled,
                       bool collecting, int samples_per_pixel) {
    lane_arrays all;
    lanes = set_up(workspace, some, lanes, culled, &all, samples_per_pixel);
    target to = {workspace->nearest, collecting ? &workspace->collected : NULL, &all};
    for (; lanes; lanes &= lanes - 1) {
        to.lane = __builtin_ctz(lanes);
        if (!collecting || reserve_collected(workspace, (size_t)samples_per_pixel * TILE_PIXELS))
            draw_lane(&to, samples_per_pixel);
    }
}

void draw_large(tile *workspace, const triangles *some, uint32_t lanes, bool culled) {
    if (workspace->collecting)
        WITH_SAMPLES(workspace, draw_lanes, workspace, some, lanes, culled, true);
    else
        WITH_SAMPLES(workspace, draw_lanes, workspace, some, lanes, culled, false);
}
