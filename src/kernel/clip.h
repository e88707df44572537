/* Clips one triangle to the near plane and the guard band. Few need it, so it works in doubles. */
#ifndef PHONG_KERNEL_CLIP_H
#define PHONG_KERNEL_CLIP_H

#include "kernel/constants.h"

enum { CLIP_PLANES = 5, MAX_CLIPPED = 16 }; /* eight corners, and more if rounding dents it */

typedef struct clip_polygon {
    double corners[MAX_CLIPPED][4];
    int count;
} clip_polygon;

static inline double plane_distance(const double plane[4], const double p[4]) {
    return plane[0] * p[0] + plane[1] * p[1] + plane[2] * p[2] + plane[3] * p[3];
}

static inline void add_corner(clip_polygon *polygon, const double from[4], const double to[4],
                              double t) {
    if (polygon->count == MAX_CLIPPED)
        return;
    for (int i = 0; i < 4; i++)
        polygon->corners[polygon->count][i] = from[i] + t * (to[i] - from[i]);
    polygon->count++;
}

/* An edge is cut from its inner end, so the triangles on both sides of it get the same point. */
static inline clip_polygon clip_to_plane(const clip_polygon *polygon, const double plane[4]) {
    clip_polygon kept;
    kept.count = 0;
    for (int i = 0; i < polygon->count; i++) {
        const double *a = polygon->corners[i], *b = polygon->corners[(i + 1) % polygon->count];
        const double at_a = plane_distance(plane, a), at_b = plane_distance(plane, b);
        if (at_a >= 0)
            add_corner(&kept, a, a, 0);
        if (at_a > 0 && at_b < 0)
            add_corner(&kept, a, b, at_a / (at_a - at_b));
        if (at_a < 0 && at_b > 0)
            add_corner(&kept, b, a, at_b / (at_b - at_a));
    }
    return kept;
}

static inline void clip_to_view(const view_constants *view, clip_polygon *polygon) {
    const double planes[CLIP_PLANES][4] = {{0, 0, -1, view->near_key},
                                           {1, 0, 0, view->guard_x},
                                           {-1, 0, 0, view->guard_x},
                                           {0, 1, 0, view->guard_y},
                                           {0, -1, 0, view->guard_y}};
    for (int i = 0; i < CLIP_PLANES; i++)
        *polygon = clip_to_plane(polygon, planes[i]);
    /* Even doubles can lose a sliver that is vastly longer than the scene, as it passes the eye. */
    for (int i = 0; i < polygon->count; i++) {
        const double *p = polygon->corners[i], room = 1.001 * p[3];
        if (!(p[3] > 1e-30 && fabs(p[0]) < view->guard_x * room &&
              fabs(p[1]) < view->guard_y * room))
            polygon->count = 0;
    }
}

#endif
