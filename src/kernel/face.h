/* What shading needs of a primitive, read once for all the places where it shows. */
#ifndef PHONG_KERNEL_FACE_H
#define PHONG_KERNEL_FACE_H

#include "kernel/color.h"
#include "kernel/constants.h"
#include "kernel/lighting.h"
#include "kernel/weights.h"

/* What a batch must be ready for. Where these are constants, the plain case compiles lean. */
typedef struct shading_needs {
    phong_shading mode;
    bool colors, quads, maps, blended; /* maps includes a workflow */
    bool shadows, occlusion;
} shading_needs;

/* One primitive in each lane. The fourth corner is that of a bilinear quad. */
typedef struct face {
    vvec3 corners[4]; /* in view space */
    vvec3 middle;     /* of the polygon, for flat shading */
    vvec3 normals[4]; /* in view space, on the side that is seen; all equally long */
    vfloat side;      /* -1 if that is the back, and otherwise 1 */
    vint is_quad;     /* 0 or 1 */
    quad_basis quad;
    vvec4 colors[4]; /* linear; with flat shading, only their mean */
    vvec2 uvs[2][3];
    reflection lit[4]; /* at each corner for Gouraud shading, and at the middle for flat */
} face;

KERNEL int corner_count(shading_needs needs) { return needs.quads ? 4 : 3; }

/* Over k. It unrolls, although the count is known only to be 3 or 4. */
#define FOR_EACH_CORNER(count)                                                                     \
    UNROLLED                                                                                       \
    for (int k = 0; k < 4; k++)                                                                    \
        if (k < (count))

KERNEL bool has(const draw *what, attribute_name name) {
    return what->geometry->attributes[name].values != NULL;
}

/* The arrays are apart from it, or the compiler would keep it all in memory, with what it points
 * to. */
typedef struct face_reader {
    const draw *what;
    const uint32_t *primitives, *partners;
    uint32_t (*offsets)[LANES]; /* where each corner's value starts, in floats */
    const uint32_t *indices;    /* that they were made from, which the next attribute may share */
    uint32_t floats;
} face_reader;

KERNEL void read_corners(face_reader *from, attribute_name name, int count, vvec4 values[4]) {
    const attribute *source = &from->what->geometry->attributes[name];
    const uint32_t floats = attribute_floats(name);
    if (from->floats != floats || from->indices != source->indices) {
        const vvec4 indices = gather_records((const float *)source->indices, 3, from->primitives);
        store_int(from->offsets[0], (vint)((vuint)bits_of(indices.x) * floats));
        store_int(from->offsets[1], (vint)((vuint)bits_of(indices.y) * floats));
        store_int(from->offsets[2], (vint)((vuint)bits_of(indices.z) * floats));
        from->indices = source->indices;
        from->floats = floats;
    }
    UNROLLED
    for (int k = 0; k < 3; k++)
        values[k] = gather_records(source->values, 1, from->offsets[k]);
    values[3] = values[0];
    if (count == 4) {
        uint32_t fourth[LANES];
        for (int lane = 0; lane < LANES; lane++)
            fourth[lane] = source->indices[3 * (size_t)from->partners[lane] + 1];
        values[3] = gather_records(source->values, floats, fourth);
    }
}

KERNEL vvec4 mad4(vvec4 a, vfloat b, vvec4 c) {
    return with_w(mad3(xyz(a), grey(b), xyz(c)), mad(a.w, b, c.w));
}

/* The file's polygon's mean position or colour, or its normal. */
KERNEL vvec4 read_polygon(face_reader *from, attribute_name name) {
    const geometry *shape = from->what->geometry;
    if (shape->faces) {
        uint32_t faces[LANES];
        for (int lane = 0; lane < LANES; lane++)
            faces[lane] = shape->faces[from->primitives[lane]];
        return gather_records(shape->face_values[name], attribute_floats(name), faces);
    }
    vvec4 at[4], mean = {0};
    read_corners(from, name == NORMALS ? POSITIONS : name, 3, at);
    if (name == NORMALS)
        return with_w(normalize(cross(sub(xyz(at[1]), xyz(at[0])), sub(xyz(at[2]), xyz(at[0])))),
                      splat(0));
    for (int k = 0; k < 3; k++)
        mean = mad4(at[k], splat(1.0F / 3), mean);
    return mean;
}

KERNEL vvec4 as_linear(const draw *what, vvec4 vertex_color) {
    if (what->view->gamma == PHONG_GAMMA_SRGB || !what->geometry->colors_encoded)
        return vertex_color;
    return with_w(decode_again(xyz(vertex_color), what->view->gamma), vertex_color.w);
}

KERNEL vfloat row_times(const float row[4], vvec3 v) {
    return mad(splat(row[0]), v.x, mad(splat(row[1]), v.y, mad(splat(row[2]), v.z, splat(row[3]))));
}

KERNEL vvec3 transform(const float rows[3][4], vvec3 v) {
    return (vvec3){row_times(rows[0], v), row_times(rows[1], v), row_times(rows[2], v)};
}

KERNEL vvec3 point_to_view(const draw *what, vvec3 p) {
    return transform(what->instance->to_view, p);
}
KERNEL vvec3 normal_to_view(const draw *what, vvec3 n) {
    const float(*m)[4] = what->instance->normals_to_view;
    return (vvec3){dot(splat3(m[0]), n), dot(splat3(m[1]), n), dot(splat3(m[2]), n)};
}

/* -1 where a normal at a point, both in the mesh's space, is turned away from the eye; or else 1.
 */
KERNEL vfloat side_of(const draw *what, vvec3 point, vvec3 normal) {
    const float *eye = what->instance->eye;
    if (what->material->culled && what->kind == TRIANGLES)
        return splat(1);
    return with_sign_of(splat(1), dot(normal, mad3(point, grey(splat(-eye[3])), splat3(eye))));
}

/* A point, a line or a triangle with next to no area has no side but that of its normals. */
KERNEL vfloat side_of_primitive(const draw *what, const vvec4 positions[3],
                                const vvec4 normals[3]) {
    const vvec3 first = xyz(positions[0]), ab = sub(xyz(positions[1]), first),
                ac = sub(xyz(positions[2]), first);
    const vvec3 winding = cross(ab, ac);
    const vfloat size = length_squared(ab) + length_squared(ac);
    const vmask has_area = less(1e-12F * size * size, dot(winding, winding));
    return side_of(what, first, choose3(has_area, winding, xyz(normals[0])));
}

KERNEL void read_normals(face_reader *from, int count, const vvec4 positions[4], face *result) {
    const draw *what = from->what;
    vvec4 normals[4];
    if (has(what, NORMALS))
        read_corners(from, NORMALS, count, normals);
    else
        normals[0] = normals[1] = normals[2] = normals[3] = (vvec4){0};
    const bool one_sided = what->material->culled && what->kind == TRIANGLES;
    result->side = one_sided ? splat(1) : side_of_primitive(what, positions, normals);
    FOR_EACH_CORNER (count) {
        const vvec3 normal = normal_to_view(what, xyz(normals[k]));
        result->normals[k] =
            scale(what->instance->distorted ? normalize(normal) : normal, result->side);
    }
}

KERNEL void read_colors(face_reader *from, shading_needs needs, face *result) {
    const int count = needs.mode == PHONG_FLAT ? 1 : corner_count(needs);
    if (needs.mode == PHONG_FLAT)
        result->colors[0] = read_polygon(from, COLORS);
    else
        read_corners(from, COLORS, count, result->colors);
    for (int k = 0; k < count; k++)
        result->colors[k] = as_linear(from->what, result->colors[k]);
}

KERNEL void read_uvs(face_reader *from, face *result) {
    for (int set = 0; set < 2; set++) {
        const attribute_name name = set == 0 ? UVS : SECOND_UVS;
        if (!from->what->material->follows_uvs[set])
            continue;
        vvec4 values[4];
        if (has(from->what, name))
            read_corners(from, name, 3, values);
        else
            values[0] = values[1] = values[2] = with_w(grey(splat(NAN)), splat(0));
        for (int k = 0; k < 3; k++)
            result->uvs[set][k] = (vvec2){values[k].x, values[k].y};
    }
}

/* With shadows, each light is left for add_shadowed_lights. */
KERNEL_CALL void light_once(const draw *what, const vvec3 *P, const vvec3 *normal,
                            reflection *result) {
    const lighting_constants *lighting = &what->view->lighting;
    const surface_point at = surface_at(*P, *normal, toward_eye(lighting, *P));
    *result = what->view->effects.shadows ? (reflection){grey(splat(0)), grey(splat(0))}
                                          : reflect_lights(lighting, what->material, &at,
                                                           splat(what->material->gloss.shininess));
}

/* Flat shading: the polygon is lit once, at its middle and with its own normal. */
KERNEL void light_polygon(face_reader *from, face *result) {
    const vvec3 middle = xyz(read_polygon(from, POSITIONS)),
                normal = xyz(read_polygon(from, NORMALS));
    const vvec3 P = point_to_view(from->what, middle),
                seen =
                    scale(normal_to_view(from->what, normal), side_of(from->what, middle, normal));
    result->middle = P;
    result->normals[0] = seen;
    light_once(from->what, &P, &seen, &result->lit[0]);
}

/* With lit false, it reads only what the alpha needs. */
KERNEL void read_face(const draw *what, shading_needs needs, bool lit,
                      const uint32_t primitives[LANES], face *result) {
    const int count = corner_count(needs);
    uint32_t partners[LANES] = {0}, offsets[3][LANES];
    face_reader from = {what, primitives, partners, offsets};
    if (needs.quads) {
        for (int lane = 0; lane < LANES; lane++)
            partners[lane] = what->geometry->partners[primitives[lane]];
        result->is_quad =
            keep_int(negate(equal_int(load_int(partners), load_int(primitives))), splat_int(1));
    }

    vvec4 positions[4];
    read_corners(&from, POSITIONS, count, positions);
    FOR_EACH_CORNER (count)
        result->corners[k] = point_to_view(what, xyz(positions[k]));
    if (needs.quads)
        result->quad = basis_of_quad(result->corners);
    if (lit && needs.mode == PHONG_FLAT)
        light_polygon(&from, result);
    else if (lit)
        read_normals(&from, count, positions, result);
    /* Gouraud shading: each corner is lit, with its vertex normal. */
    for (int k = 0; lit && needs.mode == PHONG_GOURAUD && k < count; k++)
        light_once(what, &result->corners[k], &result->normals[k], &result->lit[k]);
    if (needs.colors)
        read_colors(&from, needs, result);
    if (needs.maps)
        read_uvs(&from, result);
}

KERNEL shading_needs needs_of(const draw *what) {
    const material_constants *material = what->material;
    const effect_constants *effects = &what->view->effects;
    const phong_shading mode = what->kind == TRIANGLES ? what->view->shading : PHONG_PHONG;
    return (shading_needs){
        mode,
        has(what, COLORS),
        what->geometry->partners && what->view->quads == PHONG_QUADS_BILINEAR && mode != PHONG_FLAT,
        material->follows_uvs[0] || material->follows_uvs[1] || material->workflow != PHONG_CLASSIC,
        solidity_of(material, what->geometry) == BLENDED,
        what->kind == TRIANGLES && effects->shadows && !material->unlit,
        what->kind == TRIANGLES && effects->occlusion.keys && material->takes_occlusion};
}

#endif
