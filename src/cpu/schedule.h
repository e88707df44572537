/* Draws a frame on the CPU: culls clusters, sorts them into rows of tiles, and draws the tiles. */
#ifndef PHONG_CPU_SCHEDULE_H
#define PHONG_CPU_SCHEDULE_H

#include "cpu/bins.h"

/* bins is one frame's working memory. tiles has a slot for each of the pool's threads. */
phong_status ph_cpu_draw(const backend *code, const frame_set *views, bins *sorted, pool *workers,
                         tile **tiles, const phong_passes *targets, phong_error *error);

#endif
