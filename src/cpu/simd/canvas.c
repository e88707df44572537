#include "cpu/simd/canvas.h"

#include "cpu/simd/strip.h"

/* An edge shows through this many pixels' widths of depth for each pixel of its reach, because a
 * curved surface leaves the plane of any one triangle. */
static const float DEPTH_SLACK = 0.5F;

/* ---- What hides edges ---- */

static void measure_slopes(tile *workspace, const batch *alike, size_t begin, size_t end) {
    const draw *what = &alike->what;
    for (size_t first = begin; what->kind == TRIANGLES && first < end;) {
        strip some;
        read_strip(&some, what, (shading_needs){PHONG_PHONG}, false, workspace->list.ids + first,
                   end - first, alike->placed->first_id);
        for (size_t v = 0; v < some.vectors; v++, first += LANES) {
            const vint spots = load_int(workspace->list.spots + first);
            const vint x = spots & (TILE - 1), y = spots >> TILE_BITS & (TILE - 1);
            const vvec2 corner = pixel_corners(workspace, spots);
            const face_point at = {some.face_of[v], some.slots[v]};
            const vvec2 slope =
                depth_slope(what->view, corner_of(&at, 0), corner_of(&at, 1), corner_of(&at, 2),
                            (vvec2){corner.x + 0.5F, corner.y + 0.5F});
            uint32_t places[LANES];
            float slopes[2][LANES];
            store_int(places, place_in_tile(x, y));
            memcpy(slopes, &slope, sizeof slopes);
            for (size_t lane = 0; lane < MIN(end - first, LANES); lane++) {
                workspace->canvas->slope_x[places[lane]] = slopes[0][lane];
                workspace->canvas->slope_y[places[lane]] = slopes[1][lane];
            }
        }
    }
}

/* Takes the keys out of the visibility buffer, and the slopes from pixels' widths to keys. */
static void settle_block(const tile *workspace, int block) {
    const view_constants *view = &workspace->frame->view;
    edge_canvas *canvas = workspace->canvas;
    float floors[BLOCK_PIXELS], floor = HUGE_VALF;
    for (int pixel = 0; pixel < BLOCK_PIXELS; pixel += LANES) {
        const int place = block * BLOCK_PIXELS + pixel;
        const vfloat held = load(workspace->nearest.keys + place);
        const vfloat width = pixel_in_keys(view, held);
        const vfloat x = load(canvas->slope_x + place) * width,
                     y = load(canvas->slope_y + place) * width, steep = absolute(x) + absolute(y);
        /* The last two terms are for the rounding of keys, and for snapping. */
        const vfloat key = held - (width * (DEPTH_SLACK * view->edges.reach) +
                                   (held + 1.0F) * 0x1p-19F + steep * (2.0F / SUBPIXELS));
        store(canvas->keys + place, key);
        store(canvas->slope_x + place, x);
        store(canvas->slope_y + place, y);
        store(floors + pixel, key - outline_allowance(view, key, steep * view->edges.reach));
        store(workspace->nearest.keys + place, splat(0));
    }
    for (int pixel = 0; pixel < BLOCK_PIXELS; pixel++)
        floor = MIN(floor, floors[pixel]);
    canvas->floors[block] = floor;
}

void prepare_canvas(tile *workspace, const tile_row *row) {
    memset(workspace->canvas, 0, sizeof *workspace->canvas);
    workspace->touched = (rect){BLOCKS_ACROSS, BLOCKS_ACROSS, -1, -1};
    draw_clusters(workspace, row, 0, row->count, SIZE_MAX);
    const rect blocks = workspace->touched;
    add_fragments(workspace, &workspace->nearest,
                  (size_t)(blocks.y0 * BLOCKS_ACROSS + blocks.x0) * BLOCK_PIXELS, blocks, false);
    take_batches(workspace, measure_slopes);
    for (int y = blocks.y0; y <= blocks.y1; y++)
        for (int x = blocks.x0; x <= blocks.x1; x++)
            settle_block(workspace, y * BLOCKS_ACROSS + x);
}

/* ---- Ink ---- */

KERNEL vint ink_pixels(const view_constants *view, vint pixels, vfloat cover) {
    const vvec4 under = decode_pixel(pixels, view->gamma);
    const vfloat through = under.w * (1.0F - cover);
    const vfloat alpha = cover + through;
    const vvec3 color =
        mad3(saturate3(splat3(view->edges.color)), grey(cover), scale(xyz(under), through));
    return encode_pixel(saturate3(scale(color, 1.0F / alpha)), saturate(alpha), view->gamma);
}

/* Pixels that no stroke touches keep their bytes. */
static void ink_block(const tile *workspace, int block) {
    const view_constants *view = &workspace->frame->view;
    const phong_image *image = &workspace->targets->color;
    const int left = block % BLOCKS_ACROSS * BLOCK, top = block / BLOCKS_ACROSS * BLOCK;
    const int columns = MIN(workspace->area.x1 + 1 - left, BLOCK),
              rows = MIN(workspace->area.y1 + 1 - top, BLOCK);
    uint8_t *corner = image->pixels + (size_t)(workspace->y + top) * image->stride +
                      (size_t)(workspace->x + left) * sizeof(uint32_t);
    uint32_t pixels[BLOCK_PIXELS] = {0};
    for (int y = 0; y < rows; y++)
        for (int x = 0; x < columns; x++) /* odd rows of a block run backward */
            memcpy(&pixels[y * BLOCK + ((x ^ -(y & 1)) & 3)],
                   corner + (size_t)y * image->stride + (size_t)x * sizeof *pixels, sizeof *pixels);
    for (int pixel = 0; pixel < BLOCK_PIXELS; pixel += LANES) {
        const vfloat cover =
            load(&workspace->canvas->cover[block * BLOCK_PIXELS + pixel]) * view->edges.strength;
        store_where(pixels + pixel, less(splat(0.5F / 255), cover),
                    ink_pixels(view, load_int(pixels + pixel), cover));
    }
    for (int y = 0; y < rows; y++)
        for (int x = 0; x < columns; x++)
            memcpy(corner + (size_t)y * image->stride + (size_t)x * sizeof *pixels,
                   &pixels[y * BLOCK + ((x ^ -(y & 1)) & 3)], sizeof *pixels);
}

void ink_canvas(const tile *workspace) {
    for (int block = 0; block < TILE_BLOCKS; block++)
        if (workspace->canvas->inked[block] &&
            block % BLOCKS_ACROSS * BLOCK <= workspace->area.x1 &&
            block / BLOCKS_ACROSS * BLOCK <= workspace->area.y1)
            ink_block(workspace, block);
}
