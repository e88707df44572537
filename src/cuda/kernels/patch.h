/* The pixels of a thread, in the kernels that make pictures of the visibility buffer. A block takes
 * a patch of one view, and each warp a column of it, 8 x 4 pixels at a time. */
#ifndef PHONG_CUDA_KERNELS_PATCH_H
#define PHONG_CUDA_KERNELS_PATCH_H

#include "cuda/kernels/hits.h"

enum { PATCH_STEP = BLOCK_THREADS / PATCH_WIDTH };

/* Its pixels are (x, y), (x, y + PATCH_STEP), and so on while y is under end. */
typedef struct pixel_walk {
    const gpu_view *view;
    uint32_t view_index;
    int32_t x, y, end;
    int32_t top, bottom; /* the rows in which that column may show something, inclusive */
} pixel_walk;

KERNEL pixel_walk start_walk(const launch *job, thread self) {
    const int32_t x =
        (int32_t)(self.block[0] * PATCH_WIDTH + self.in_block / 32 * 8 + self.in_block % 8);
    const int32_t first = job->top + (int32_t)self.block[1] * PATCH_HEIGHT;
    const int32_t end = minimum_int(first + PATCH_HEIGHT, job->top + job->rows);
    const view_reach known = job->reaches[self.block[2]];
    const bool reached = x >= job->width - known.to_left && x < known.to_right;
    return (pixel_walk){&job->views[self.block[2]],
                        self.block[2],
                        x,
                        first + (int32_t)(self.in_block % 32 / 8),
                        x < job->width ? end : 0,
                        job->height - known.to_top,
                        reached ? known.to_bottom - 1 : -1};
}

KERNEL bool may_show(const pixel_walk *at) { return at->y >= at->top && at->y <= at->bottom; }

/* At one sample. It leaves nothing there. */
KERNEL hit take_hit(const launch *job, const pixel_walk *at) {
    hit *held = &job->nearest[place_of(job, at->view_index, at->x, at->y)];
    const hit seen = may_show(at) ? *held : 0;
    if (seen)
        *held = 0;
    return seen;
}

/* The start of the pixel's row in a plane, or NULL if that is not wanted. */
KERNEL void *row_in(const launch *job, const pixel_walk *at, plane_name name) {
    const plane_rows to = at->view->planes[name];
    return to.rows ? to.rows + (size_t)(at->y - job->top) * to.stride : NULL;
}

#endif
