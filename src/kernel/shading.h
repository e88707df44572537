/* The colour of a primitive at a place in the picture: flat, Gouraud and Phong shading. */
#ifndef PHONG_KERNEL_SHADING_H
#define PHONG_KERNEL_SHADING_H

#include "kernel/color.h"
#include "kernel/face.h"
#include "kernel/lighting.h"

/* A reflection whose diffuse part has the vertex colour in it. */
KERNEL reflection light_point(const draw *what, vvec3 P, vvec3 normal, vvec3 tint, vfloat side) {
    const material_constants *material = what->material;
    const lighting_constants *lighting = &what->view->lighting;
    const surface_point at = surface_at(P, scale(normal, side), toward_eye(lighting, P));
    reflection sum = reflect_lights(lighting, material, &at, splat(material->shininess),
                                    splat3(material->diffuse_ambient));
    sum.diffuse = mul(sum.diffuse, tint);
    return sum;
}

/* -1 where a normal points away from the eye and both sides are drawn, and 1 elsewhere. */
KERNEL vfloat side_by_normal(const draw *what, vvec3 P, vvec3 normal) {
    if (what->material->culled && what->kind == TRIANGLES)
        return splat(1);
    return with_sign_of(splat(1), what->view->lighting.ortho ? normal.z : -dot(P, normal));
}

KERNEL reflection shade_phong(const draw *what, const face_point *at) {
    const vvec3 normal = interpolate_normal(what, at);
    vvec3 tint = grey(splat(1));
    if (has(what, COLORS)) {
        tint = grey(splat(0));
        for (int k = 0; k < at->corner_count; k++)
            tint = mad3(corner_color(what, at, k), grey(at->weights[k]), tint);
    }
    vfloat side = at->side;
    if (any(at->side_unknown))
        side = choose(at->side_unknown, side_by_normal(what, at->P, normal), side);
    return light_point(what, at->P, normal, tint, side);
}

KERNEL reflection shade_gouraud(const draw *what, const face_point *at) {
    reflection sum = {grey(splat(0)), grey(splat(0))};
    for (int k = 0; k < at->corner_count; k++) {
        const vvec3 normal = normal_to_view(what, corner_normal(what, at, k));
        const vvec3 tint = has(what, COLORS) ? corner_color(what, at, k) : grey(splat(1));
        const vfloat side =
            choose(at->side_unknown, side_by_normal(what, at->corners[k], normal), at->side);
        const reflection corner = light_point(what, at->corners[k], normal, tint, side);
        sum.diffuse = mad3(corner.diffuse, grey(at->weights[k]), sum.diffuse);
        sum.specular = mad3(corner.specular, grey(at->weights[k]), sum.specular);
    }
    return sum;
}

KERNEL vvec3 mean_of_three(vvec3 a, vvec3 b, vvec3 c) {
    return scale(add(add(a, b), c), splat(1.0F / 3));
}

KERNEL reflection shade_flat(const draw *what, const face_point *at) {
    vvec3 P, normal, tint = grey(splat(1));
    if (what->geometry->faces) {
        P = point_to_view(what, face_value(what, at, POSITIONS));
        normal = face_value(what, at, NORMALS);
        if (has(what, COLORS))
            tint = as_linear(what, face_value(what, at, COLORS));
    } else {
        const vvec3 a = xyz(corner_value(what, at, POSITIONS, 0));
        P = mean_of_three(at->corners[0], at->corners[1], at->corners[2]);
        normal = normalize(cross(sub(xyz(corner_value(what, at, POSITIONS, 1)), a),
                                 sub(xyz(corner_value(what, at, POSITIONS, 2)), a)));
        if (has(what, COLORS))
            tint = mean_of_three(corner_color(what, at, 0), corner_color(what, at, 1),
                                 corner_color(what, at, 2));
    }
    normal = normal_to_view(what, normal);
    return light_point(what, P, normal, tint, side_by_normal(what, P, normal));
}

/* Linear light from 0 to 1, and alpha. x and y are pixels from the picture's centre, with y down.
 */
KERNEL vvec4 shade(const draw *what, const uint32_t primitives[LANES], vfloat x, vfloat y) {
    const material_constants *material = what->material;
    face_point at;
    locate(what, primitives, x, y, &at);
    reflection sum;
    if (what->view->shading == PHONG_PHONG || what->kind != TRIANGLES)
        sum = shade_phong(what, &at);
    else if (what->view->shading == PHONG_GOURAUD)
        sum = shade_gouraud(what, &at);
    else
        sum = shade_flat(what, &at);

    const bool white = material->takes_vertex_colors && has(what, COLORS);
    vvec3 color = add(splat3(material->emissive), splat3(material->own_ambient));
    color = mad3(white ? grey(splat(1)) : splat3(material->diffuse), sum.diffuse, color);
    color = mad3(splat3(material->specular), sum.specular, color);
    return with_w(saturate3(color), splat(material->opacity));
}

#endif
