/* Draws a tile: visibility first, and then each fragment is shaded once. */
#include "cpu/simd/stages.h"

static void draw_opaque(tile *workspace, const tile_row *row) {
    workspace->touched = (rect){BLOCKS_ACROSS, BLOCKS_ACROSS, -1, -1};
    draw_clusters(workspace, row, 0, row->opaque_count, SIZE_MAX);
}

static void add_nearest(tile *workspace, bool list_mixed) {
    const rect blocks = workspace->touched;
    add_fragments(workspace, &workspace->nearest,
                  first_sample(blocks.x0, blocks.y0, workspace->frame->view.samples), blocks,
                  list_mixed);
}

static void clear_nearest(const tile *workspace) {
    const rect blocks = workspace->touched;
    const int count = workspace->frame->view.samples;
    for (int y = blocks.y0; y <= blocks.y1; y++) {
        const size_t first = first_sample(blocks.x0, y, count);
        memset(workspace->nearest.keys + first, 0,
               (first_sample(blocks.x1 + 1, y, count) - first) * sizeof(float));
    }
}

static void mix_every_pixel(tile *workspace) {
    for (int pixel = 0; pixel < TILE_PIXELS; pixel += LANES)
        store_int(workspace->mixed + pixel, lane_numbers() + pixel);
    workspace->mixed_count = TILE_PIXELS;
}

static void copy_out(const tile *workspace, const phong_image *image) {
    const size_t width = (size_t)workspace->area.x1 + 1, stride = image->stride;
    uint8_t *to =
        image->pixels + (size_t)workspace->y * stride + (size_t)workspace->x * sizeof(uint32_t);
    const uint32_t *end = workspace->pixels + ((size_t)workspace->area.y1 + 1) * TILE;
    for (const uint32_t *from = workspace->pixels; from < end; from += TILE, to += stride) {
        if (width == TILE)
            for (size_t x = 0; x < TILE; x += LANES)
                store_int(to + x * sizeof *from, load_int(from + x));
        else
            memcpy(to, from, width * sizeof *from);
    }
}

/* From the visibility buffer, which it leaves as it is. False if all is background. */
static bool shade_picture(tile *workspace, const frame *view, const tile_row *row,
                          const phong_image *image) {
    if (!image->pixels)
        return false;
    workspace->frame = view;
    const bool layered = row->opaque_count < row->count && blend_layers(workspace, row);
    add_nearest(workspace, !layered);
    if (layered) {
        drop_hidden_fragments(workspace, NULL);
        mix_every_pixel(workspace);
    } else if (workspace->fragment_count == 0) {
        return false;
    }
    fill_background(workspace);

    take_batches(workspace, layered ? shade_behind : shade_opaque);
    resolve_mixed(workspace);
    copy_out(workspace, image);
    return true;
}

static bool draw_tile(tile *workspace, const frame_set *views, const tile_row *row) {
    const phong_passes *targets = workspace->targets;
    const bool has_pictures = targets->color.pixels || targets->albedo.pixels;
    bool drawn = false;
    if (has_pictures) {
        workspace->frame = &views->color;
        draw_opaque(workspace, row);
        drawn |= shade_picture(workspace, &views->color, row, &targets->color);
        drawn |= shade_picture(workspace, &views->albedo, row, &targets->albedo);
    }
    if (wants_centres(targets)) {
        /* Of the patterns of samples, only the single one has a pixel's centre. */
        const bool reuses = has_pictures && views->color.view.samples == 1;
        if (has_pictures && !reuses)
            clear_nearest(workspace);
        workspace->frame = &views->centres;
        if (!reuses)
            draw_opaque(workspace, row);
        draw_clusters(workspace, row, row->opaque_count, row->count, SIZE_MAX);
        add_nearest(workspace, false);
        take_batches(workspace, write_passes);
    }
    clear_nearest(workspace);
    return drawn;
}

static void draw_depth(tile *workspace, const frame *view, const tile_row *row, float *map) {
    workspace->frame = view;
    draw_opaque(workspace, row);
    copy_keys(workspace, map);
    clear_nearest(workspace);
}

static void draw_ground(tile *workspace, const frame *view) {
    workspace->frame = view;
    fill_background(workspace);
    copy_out(workspace, &workspace->targets->color);
}

const backend this_backend = {NAME_OF(ISA),   cull_clusters, draw_tile,     light_points,
                              locate_on_quad, draw_edges,    explain_pixel, draw_depth,
                              find_occlusion, draw_ground};
