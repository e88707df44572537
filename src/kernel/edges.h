/* Which edges are drawn, and how much of a pixel their strokes cover. */
#ifndef PHONG_KERNEL_EDGES_H
#define PHONG_KERNEL_EDGES_H

#include "kernel/face.h"

/* How two triangles meet at an edge, as the eye sees them. */
typedef struct fold {
    vmask faces_eye; /* the first of them */
    vmask outline;   /* one lies behind the other */
    vmask crease;
} fold;

/* Of the triangles (a, b, own) and (b, a, other), in the mesh's space. */
KERNEL fold fold_at(const draw *what, vvec3 a, vvec3 b, vvec3 own, vvec3 other) {
    const float *eye = what->instance->eye, edge_on = 1e-5F;
    const vvec3 along = sub(b, a), to_eye = normalize(mad3(a, grey(splat(-eye[3])), splat3(eye)));
    vvec3 first = normalize(cross(along, sub(own, a))),
          second = normalize(cross(sub(other, a), along));
    const vfloat first_facing = dot(first, to_eye), second_facing = dot(second, to_eye);
    if (what->instance->distorted) {
        first = normalize(normal_to_view(what, first));
        second = normalize(normal_to_view(what, second));
    }
    const vmask has_area = less(splat(0.5F), dot(first, first));
    fold result;
    result.faces_eye = less(splat(-edge_on), first_facing);
    result.outline = has_area & less(minimum(first_facing, second_facing), splat(edge_on)) &
                     less(splat(-edge_on), maximum(first_facing, second_facing));
    result.crease =
        has_area & less(splat(what->view->edges.crease_versine), versine(first, second));
    return result;
}

/* How the depth key of a triangle's plane changes for each pixel right and down, in pixels' widths.
 * The corners are in view space, and place is in pixels from the picture's centre. */
KERNEL vvec2 depth_slope(const view_constants *view, vvec3 a, vvec3 b, vvec3 c, vvec2 place) {
    const vvec3 normal = cross(sub(b, a), sub(c, a));
    vfloat along_ray = -normal.z;
    if (!view->lighting.ortho)
        along_ray += normal.x * (place.x * view->pixel_size[0] + view->ray_centre[0]) +
                     normal.y * (place.y * view->pixel_size[1] + view->ray_centre[1]);
    const vfloat inverse = keep(less(splat(TINY), absolute(along_ray)), 1.0F / along_ray);
    vvec2 slope;
    slope.x = normal.x * inverse;
    slope.y = normal.y * inverse * (view->pixel_size[1] / view->pixel_size[0]);
    return slope;
}

/* The change of depth key over a depth as great as a pixel is wide there. */
KERNEL vfloat pixel_in_keys(const view_constants *view, vfloat key) {
    return (view->lighting.ortho ? splat(1) : key + 1.0F) * view->pixel_size[0];
}

/* What a pixel's centre shows: the depth key, and how it changes for each pixel right and down. */
typedef struct backdrop {
    vfloat key;
    vvec2 slope;
} backdrop;

/* An edge in the picture, in pixels. */
typedef struct stroke {
    float x, y, key;
    float dx, dy, dkey;   /* to its other end */
    float inverse_square; /* of its length */
} stroke;

/* A stroke as some places see it. */
typedef struct stroke_point {
    vvec2 off;    /* from its nearest point to the place */
    vfloat key;   /* at that point */
    vfloat rise;  /* how much nearer the backdrop's plane is at the place than at that point */
    vfloat cover; /* from 0 to 1, if it is not hidden */
} stroke_point;

KERNEL stroke_point meet_stroke(const stroke *line, float reach, vvec2 place,
                                const backdrop *behind) {
    const vfloat x = place.x - line->x, y = place.y - line->y;
    const vfloat t = saturate((x * line->dx + y * line->dy) * line->inverse_square);
    stroke_point at;
    at.off.x = x - t * line->dx;
    at.off.y = y - t * line->dy;
    at.key = line->key + t * line->dkey;
    at.rise = maximum(behind->slope.x * at.off.x + behind->slope.y * at.off.y, splat(0));
    at.cover = saturate(reach - square_root(at.off.x * at.off.x + at.off.y * at.off.y));
    return at;
}

/* A stroke is wider than its edge, and the faces beside it would bury half of it. So it is hidden
 * only where the plane of the face also passes in front of the edge itself. */
KERNEL vmask stroke_shows(const stroke_point *at, const backdrop *behind) {
    return less(maximum(behind->key - at->rise, splat(0)), at->key);
}

/* Toward an outline, a rounded surface falls away far more steeply than the plane of any triangle
 * that is wide enough to hold a pixel. This is how far behind the backdrop its outline may be. */
KERNEL vfloat outline_allowance(const view_constants *view, vfloat key, vfloat rise) {
    return 5.0F * rise + 4.0F * view->edges.reach * pixel_in_keys(view, key);
}

/* A place across the stroke's middle line, whose whole pixel lies on that side. */
KERNEL vvec2 across_stroke(const stroke *line, vvec2 place, const stroke_point *at) {
    const vfloat step = with_sign_of(splat(0.75F * sqrtf(line->inverse_square)),
                                     at->off.x * line->dy - at->off.y * line->dx);
    vvec2 across;
    across.x = place.x - at->off.x - step * line->dy;
    across.y = place.y - at->off.y + step * line->dx;
    return across;
}

#endif
