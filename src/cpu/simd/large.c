/* Rasterises one triangle at a time, a block of pixels across the lanes. */
#include "cpu/simd/stages.h"

enum { MIDDLE = TILE / 2 };

/* A vector of triangles that are set up, to be read lane by lane. */
typedef struct lane_arrays {
    int32_t x[3][LANES], y[3][LANES], a[3][LANES], b[3][LANES], bias[3][LANES];
    float key[LANES], dx[LANES], dy[LANES];
    int32_t ids[LANES], surfaces[LANES], bounds[4][LANES];
} lane_arrays;

/* A sample of the pixel (x, y) from the tile's middle is inside if a x + b y + c[sample] >= 0. */
typedef struct tile_edge {
    int32_t a, b, c[MAX_SAMPLES];
    int32_t best; /* the most that it is in a block, less a x + b y at the block's corner */
} tile_edge;

KERNEL void set_up_edge(tile_edge *result, const view_constants *view, const lane_arrays *all,
                        int k, int lane, int samples_per_pixel) {
    const int64_t a = result->a = all->a[k][lane], b = result->b = all->b[k][lane];
    const int64_t middle = a * (MIDDLE * SUBPIXELS - all->x[k][lane]) +
                           b * (MIDDLE * SUBPIXELS - all->y[k][lane]) + all->bias[k][lane];
    /* An edge this far away has the same sign throughout the tile. */
    const int64_t far = (int64_t)1 << (30 + SUBPIXEL_BITS), near = MAX(MIN(middle, far), -far);
    int32_t best = INT32_MIN;
    UNROLLED
    for (int sample = 0; sample < samples_per_pixel; sample++) {
        result->c[sample] =
            (int32_t)((near + a * view->sample_x[sample] + b * view->sample_y[sample]) >>
                      SUBPIXEL_BITS);
        best = MAX(best, result->c[sample]);
    }
    result->best = best + (BLOCK - 1) * (MAX(result->a, 0) + MAX(result->b, 0));
}

typedef struct large_triangle {
    tile_edge edges[3];
    vint steps[3][BLOCK_PIXELS / LANES]; /* a x + b y over a block */
    depth_plane plane;
    int32_t corner_x, corner_y; /* where the plane's key is given */
    vint id, surface;
} large_triangle;

/* offsets holds a x + b y at the block's corner, for each edge. */
KERNEL void draw_block(tile *workspace, const samples *nearest, const large_triangle *t, int x,
                       int y, const int32_t offsets[3], bool collecting, int samples_per_pixel) {
    const view_constants *view = &workspace->frame->view;
    const int first = (y * BLOCKS_ACROSS + x) * samples_per_pixel * BLOCK_PIXELS;
    const int32_t from_x = x * BLOCK * SUBPIXELS - t->corner_x,
                  from_y = y * BLOCK * SUBPIXELS - t->corner_y;
    UNROLLED
    for (int pixel = 0; pixel < BLOCK_PIXELS; pixel += LANES) {
        const vfloat pixel_x = to_float(block_x(pixel) * SUBPIXELS + from_x),
                     pixel_y = to_float(block_y(pixel) * SUBPIXELS + from_y);
        vint values[3];
        UNROLLED
        for (int k = 0; k < 3; k++)
            values[k] = t->steps[k][pixel / LANES] + offsets[k];
        _Pragma("GCC unroll 4") for (int sample = 0; sample < samples_per_pixel; sample++) {
            const int place = first + sample * BLOCK_PIXELS + pixel;
            const vint signs = (values[0] + t->edges[0].c[sample]) |
                               (values[1] + t->edges[1].c[sample]) |
                               (values[2] + t->edges[2].c[sample]);
            const vfloat key = depth_at(&t->plane, pixel_x + (float)view->sample_x[sample],
                                        pixel_y + (float)view->sample_y[sample]);
            const vfloat held_key = load(nearest->keys + place);
            const vint held_id = load_int(nearest->ids + place);
            const vmask won = less_int(splat_int(-1), signs) & wins(key, t->id, held_key, held_id);
            if (collecting) {
                append_hits(&workspace->collected, won, lane_numbers() + place, key, t->id,
                            t->surface);
                continue;
            }
            store(nearest->keys + place, choose(won, key, held_key));
            store_int(nearest->ids + place, choose_int(won, t->id, held_id));
            if (samples_per_pixel > 1)
                store_int(nearest->surfaces + place,
                          choose_int(won, t->surface, load_int(nearest->surfaces + place)));
        }
    }
}

/* Tests up to 4 x 4 blocks at once, and draws those that the triangle may touch. */
KERNEL void draw_blocks(tile *workspace, const samples *nearest, const large_triangle *t,
                        rect blocks, bool collecting, int samples_per_pixel) {
    int32_t offsets[3][BLOCK_PIXELS];
    uint32_t touched = 0;
    UNROLLED
    for (int block = 0; block < BLOCK_PIXELS; block += LANES) {
        vint signs =
            (blocks.x1 - blocks.x0 - block_x(block)) | (blocks.y1 - blocks.y0 - block_y(block));
        UNROLLED
        for (int k = 0; k < 3; k++) {
            const tile_edge *e = &t->edges[k];
            const vint offset =
                t->steps[k][block / LANES] * BLOCK +
                (e->a * (blocks.x0 * BLOCK - MIDDLE) + e->b * (blocks.y0 * BLOCK - MIDDLE));
            store_int(offsets[k] + block, offset);
            signs |= offset + e->best;
        }
        touched |= mask_bits(less_int(splat_int(-1), signs)) << block;
    }
    for (; touched; touched &= touched - 1) {
        const int block = __builtin_ctz(touched);
        draw_block(workspace, nearest, t, blocks.x0 + block % BLOCK, blocks.y0 + block / BLOCK,
                   (int32_t[]){offsets[0][block], offsets[1][block], offsets[2][block]}, collecting,
                   samples_per_pixel);
    }
}

KERNEL void draw_lanes(tile *workspace, const lane_arrays *all, uint32_t lanes, bool collecting,
                       int samples_per_pixel) {
    const samples nearest = workspace->nearest;
    for (; lanes; lanes &= lanes - 1) {
        const int lane = __builtin_ctz(lanes);
        if (collecting && !reserve_collected(workspace, (size_t)samples_per_pixel * TILE_PIXELS))
            return;
        large_triangle t;
        UNROLLED
        for (int k = 0; k < 3; k++) {
            set_up_edge(&t.edges[k], &workspace->frame->view, all, k, lane, samples_per_pixel);
            UNROLLED
            for (int pixel = 0; pixel < BLOCK_PIXELS; pixel += LANES)
                t.steps[k][pixel / LANES] =
                    block_x(pixel) * t.edges[k].a + block_y(pixel) * t.edges[k].b;
        }
        t.plane = (depth_plane){splat(all->key[lane]), splat(all->dx[lane]), splat(all->dy[lane])};
        t.corner_x = all->x[0][lane];
        t.corner_y = all->y[0][lane];
        t.id = splat_int(all->ids[lane]);
        t.surface = splat_int(all->surfaces[lane]);
        const rect blocks = {all->bounds[0][lane], all->bounds[1][lane], all->bounds[2][lane],
                             all->bounds[3][lane]};
        for (int y = blocks.y0; y <= blocks.y1; y += BLOCK)
            for (int x = blocks.x0; x <= blocks.x1; x += BLOCK)
                draw_blocks(workspace, &nearest, &t, (rect){x, y, blocks.x1, blocks.y1}, collecting,
                            samples_per_pixel);
    }
}

void draw_large(tile *workspace, const triangles *batch, const vint bounds[4], uint32_t lanes) {
    const screen_triangle *t = &batch->screen;
    const vfloat size = signed_area(t);
    lane_arrays all;
    UNROLLED
    for (int k = 0; k < 3; k++) {
        const edge e = edge_of(t, k, size);
        store_int(all.x[k], t->x[k]);
        store_int(all.y[k], t->y[k]);
        store_int(all.a[k], e.a);
        store_int(all.b[k], e.b);
        store_int(all.bias[k], e.bias);
    }
    const depth_plane plane = depth_plane_of(t, size);
    store(all.key, plane.key);
    store(all.dx, plane.dx);
    store(all.dy, plane.dy);
    store_int(all.ids, batch->ids);
    store_int(all.surfaces, batch->surfaces);
    UNROLLED
    for (int i = 0; i < 4; i++)
        store_int(all.bounds[i], bounds[i] >> 2);
    if (workspace->collecting)
        WITH_SAMPLES(workspace, draw_lanes, workspace, &all, lanes, true);
    else
        WITH_SAMPLES(workspace, draw_lanes, workspace, &all, lanes, false);
}
