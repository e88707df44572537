#include "cpu/schedule.h"

#include "base/memory.h"

#include <stdatomic.h>
#include <string.h>

typedef struct draw_job {
    const backend *code;
    const frame *view;
    const bins *sorted;
    tile **tiles;
    const phong_image *image;
    atomic_bool out_of_memory;
} draw_job;

static uint8_t *pixel_address(const phong_image *image, int x, int y) {
    return image->pixels + (size_t)y * image->stride + 4 * (size_t)x;
}

static rect pixels_of(const phong_image *image, int row, int first_column, int last_column) {
    return (rect){first_column * TILE, row * TILE, MIN((last_column + 1) * TILE, image->width) - 1,
                  MIN((row + 1) * TILE, image->height) - 1};
}

static void fill_background(const draw_job *job, rect area) {
    const uint32_t pixel = job->view->view.background_pixel;
    const int width = area.x1 - area.x0 + 1;
    for (int y = area.y0; width > 0 && y <= area.y1; y++) {
        uint8_t *to = pixel_address(job->image, area.x0, y);
        if (pixel == (pixel & 255) * 0x01010101)
            memset(to, (int)(pixel & 255), (size_t)width * sizeof pixel);
        else
            for (size_t x = 0; x < (size_t)width; x++)
                memcpy(to + x * sizeof pixel, &pixel, sizeof pixel);
    }
}

static void draw_tile(draw_job *job, const tile_row *clusters, rect area, tile **slot) {
    if (!ph_tile_prepare(slot, job->view->view.samples)) {
        job->out_of_memory = true;
        return;
    }
    tile *workspace = *slot;
    workspace->frame = job->view;
    workspace->x = area.x0;
    workspace->y = area.y0;
    workspace->area = (rect){0, 0, area.x1 - area.x0, area.y1 - area.y0};
    workspace->out_of_memory = false;
    if (!job->code->draw_tile(workspace, clusters, pixel_address(job->image, area.x0, area.y0),
                              job->image->stride))
        fill_background(job, area);
    if (workspace->out_of_memory)
        job->out_of_memory = true;
}

/* The empty ends of a row are filled whole, by the tasks of its first and last tiles. */
static void draw_task(void *context, size_t index, int thread) {
    draw_job *job = context;
    const int columns = tiles_across(job->image->width);
    const int row = (int)index / columns, column = (int)index % columns;
    const row_bin *bin = &job->sorted->rows[row];
    if (column >= bin->first_column && column <= bin->last_column)
        draw_tile(job, &bin->clusters, pixels_of(job->image, row, column, column),
                  &job->tiles[thread]);
    else if (column == 0)
        fill_background(job, pixels_of(job->image, row, 0, bin->first_column - 1));
    else if (column == columns - 1 && bin->last_column >= 0)
        fill_background(job, pixels_of(job->image, row, bin->last_column + 1, column));
}

phong_status ph_cpu_draw(const backend *code, const frame *view, bins *sorted, pool *workers,
                         tile **tiles, const phong_image *image, phong_error *error) {
    if (!ph_bins_fill(sorted, code, view, workers))
        return FAIL_MEMORY(error);
    draw_job job = {code, view, sorted, tiles, image};
    const int count = tiles_across(image->width) * tiles_across(image->height);
    ph_pool_run(workers, (size_t)count, draw_task, &job);
    return job.out_of_memory ? FAIL_MEMORY(error) : PHONG_OK;
}
