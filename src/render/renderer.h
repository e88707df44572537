/* What the layers above may borrow from a renderer. */
#ifndef PHONG_RENDER_RENDERER_H
#define PHONG_RENDER_RENDERER_H

#include "base/pool.h"
#include "phong.h"

/* Its threads, which are free between frames. */
pool *ph_renderer_pool(phong_renderer *renderer);

/* What drawing a single view on the CPU leaves, until the next. */
typedef struct drawn_view {
    const struct backend *code;
    const struct frame *color;
    const struct bins *sorted;
    struct tile **workspace;
} drawn_view;

drawn_view ph_renderer_last_view(const phong_renderer *renderer);

#endif
