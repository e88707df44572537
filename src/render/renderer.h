/* What the layers above may borrow from a renderer. */
#ifndef PHONG_RENDER_RENDERER_H
#define PHONG_RENDER_RENDERER_H

#include "base/pool.h"
#include "phong.h"

/* Its threads, which are free between frames. */
pool *ph_renderer_pool(phong_renderer *renderer);

#endif
