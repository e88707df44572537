#include "cpu/schedule.h"

#include "base/memory.h"

#include <stdatomic.h>
#include <string.h>

typedef struct draw_job {
    const backend *code;
    const frame_set *views;
    const bins *sorted;
    tile **tiles;
    const phong_passes *targets;
    atomic_bool out_of_memory;
} draw_job;

/* Fills an area of a plane, if there is one, with a pattern of four bytes. */
static void fill_plane(void *plane, size_t stride, size_t pixel_bytes, rect area,
                       uint32_t pattern) {
    const size_t bytes = (size_t)(area.x1 - area.x0 + 1) * pixel_bytes;
    for (int y = area.y0; plane && y <= area.y1; y++) {
        uint8_t *to = (uint8_t *)plane + (size_t)y * stride + (size_t)area.x0 * pixel_bytes;
        if (pattern == (pattern & 255) * 0x01010101)
            memset(to, (int)(pattern & 255), bytes);
        else
            for (size_t i = 0; i < bytes; i += sizeof pattern)
                memcpy(to + i, &pattern, sizeof pattern);
    }
}

static void empty_pictures(const draw_job *job, rect area) {
    const phong_passes *to = job->targets;
    fill_plane(to->color.pixels, to->color.stride, 4, area,
               job->views->color.view.background_pixel);
    fill_plane(to->albedo.pixels, to->albedo.stride, 4, area,
               job->views->color.view.background_pixel);
}

static void empty_centres(const draw_job *job, rect area) {
    const phong_passes *to = job->targets;
    const size_t width = (size_t)job->views->color.view.width;
    fill_plane(to->normal.pixels, to->normal.stride, 4, area, 0);
    fill_plane(to->depth, width * sizeof *to->depth, sizeof *to->depth, area, 0);
    fill_plane(to->mask, width, 1, area, 0);
    fill_plane(to->id, width * 2 * sizeof *to->id, 2 * sizeof *to->id, area, UINT32_MAX);
}

static void draw_tile(draw_job *job, const tile_row *clusters, rect area, tile **slot) {
    if (!ph_tile_prepare(slot, job->views->color.view.samples)) {
        job->out_of_memory = true;
        return;
    }
    tile *workspace = *slot;
    workspace->targets = job->targets;
    place_tile(workspace, area);
    empty_centres(job, area);
    if (!job->code->draw_tile(workspace, job->views, clusters)) {
        empty_pictures(job, area);
        if (shows_ground(&job->views->color.view, area))
            job->code->draw_ground(workspace, &job->views->color);
    }
    if (wants_edges(job->views, job->targets))
        job->code->draw_edges(workspace, &job->views->centres, clusters);
    if (workspace->out_of_memory)
        job->out_of_memory = true;
}

/* The empty ends of a row are filled whole, by the tasks of its first and last tiles. */
static void draw_task(void *context, size_t index, int thread) {
    draw_job *job = context;
    const view_constants *view = &job->views->color.view;
    const int columns = tiles_across(view->width);
    const int row = (int)index / columns, column = (int)index % columns;
    const row_bin *bin = &job->sorted->rows[row];
    if (job->targets->stop && __atomic_load_n(job->targets->stop, __ATOMIC_RELAXED))
        return;
    if (column >= bin->first_column && column <= bin->last_column) {
        draw_tile(job, &bin->clusters, pixels_of(view, row, column, column), &job->tiles[thread]);
    } else if (column == 0 || (column == columns - 1 && bin->last_column >= 0)) {
        const rect end = column == 0 ? pixels_of(view, row, 0, bin->first_column - 1)
                                     : pixels_of(view, row, bin->last_column + 1, column);
        empty_pictures(job, end);
        empty_centres(job, end);
    }
}

/* Tiles that show only the ground are drawn too. */
static void widen_for_ground(bins *sorted, const ground_constants *ground) {
    for (int row = ground->y0 / TILE; ground->darkness && row <= ground->y1 / TILE; row++) {
        row_bin *bin = &sorted->rows[row];
        bin->first_column = MIN(bin->first_column, ground->x0 / TILE);
        bin->last_column = MAX(bin->last_column, ground->x1 / TILE);
    }
}

phong_status ph_cpu_draw(const backend *code, const frame_set *views, bins *sorted, pool *workers,
                         tile **tiles, const phong_passes *targets, phong_error *error) {
    if (!ph_bins_fill(sorted, code, &views->color, workers))
        return FAIL_MEMORY(error);
    widen_for_ground(sorted, &views->color.view.effects.ground);
    draw_job job = {code, views, sorted, tiles, targets};
    const int count =
        tiles_across(views->color.view.width) * tiles_across(views->color.view.height);
    ph_pool_run(workers, (size_t)count, draw_task, &job);
    return job.out_of_memory ? FAIL_MEMORY(error) : PHONG_OK;
}
