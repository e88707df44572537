/* A texture as the kernel reads it. */
#ifndef PHONG_KERNEL_MIPMAP_H
#define PHONG_KERNEL_MIPMAP_H

#include <stdbool.h>
#include <stdint.h>

enum { MAX_LEVELS = 15 }; /* from PHONG_MAX_TEXTURE_SIZE down to one texel */

/* RGBA bytes with straight alpha, top row first, and three spare texels at the end. */
typedef struct mip_level {
    const uint32_t *texels;
    int32_t width, height;
} mip_level;

typedef struct mipmap {
    mip_level levels[MAX_LEVELS];
    int level_count;
    bool encoded;       /* R, G and B are display values, and are averaged as light */
    bool weighted;      /* colours are averaged by their alpha, so that holes leave no fringe */
    bool has_alpha;     /* somewhere below 255 */
    float level_normal; /* in a normal map, the value that stands for 0 */
    float slope_gain;   /* and what its X and Y are to be multiplied by */
    uint64_t serial;    /* no other mip-map of the process has had this number */
} mipmap;

#endif
