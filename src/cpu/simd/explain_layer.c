/* The working of one surface at a pixel. Every lane takes the steps that shade.c takes, so the
 * result is the same to the bit, and the values on the way are written down. */
#ifndef KERNEL
#define KERNEL static inline __attribute__((unused)) /* speed is no object, unlike size */
#endif

#include "cpu/simd/stages.h"
#include "kernel/shading.h"

static void write_color(vvec3 color, float result[3]) {
    result[0] = first_lane(color.x);
    result[1] = first_lane(color.y);
    result[2] = first_lane(color.z);
}

static phong_vec3 as_vector(vvec3 v) {
    return (phong_vec3){first_lane(v.x), first_lane(v.y), first_lane(v.z)};
}

/* A surface at the pixel's centre, and the kernel's state there. */
typedef struct shaded_layer {
    draw what;
    shading_needs needs;
    face_point at;
    shading state;
    surface finish; /* before Gouraud shading lends the decal to Ke */
} shaded_layer;

/* ---- Lights and points ---- */

static vfloat shadow_on(const shaded_layer *layer, size_t light) {
    if (!layer->needs.shadows)
        return splat(1);
    receiver shaded;
    find_receiver(&layer->what, layer->needs, &layer->at, &shaded);
    return light_reaching(&layer->what.view->effects.shadows[light], &shaded);
}

static void explain_light(const shaded_layer *layer, size_t index, const surface_point *at,
                          vvec3 Kd, phong_light_working *result) {
    const light_constants *light = &layer->what.view->lighting.lights[index];
    const vfloat shadow = shadow_on(layer, index);
    const material_constants *material = layer->what.material;
    const vfloat shininess = layer->needs.mode == PHONG_PHONG ? layer->finish.shininess
                                                              : splat(material->gloss.shininess);
    light_constants without_cone = *light;
    without_cone.kind = light->kind == PHONG_SPOT ? PHONG_POINT : light->kind;
    vvec3 L;
    const float with_cone = first_lane(attenuation(light, at->P, &L));
    const float falloff = first_lane(attenuation(&without_cone, at->P, &L));
    const vfloat N_dot_L = dot(at->N, L);
    const vfloat off_peak = highlight_versine(material->gloss.kind, at, L);
    const vmask shines = less(splat(0), N_dot_L) & less(off_peak, splat(1));
    const bool directional = light->kind == PHONG_DIRECTIONAL;
    *result = (phong_light_working){
        .kind = light->kind,
        .L = as_vector(L),
        .R = as_vector(sub(scale(at->N, 2.0F * N_dot_L), L)),
        .H = as_vector(normalize(add(L, at->V))),
        .distance = directional ? 0 : dlength(dsub(dvec3_from(light->position), as_vector(at->P))),
        .attenuation = (double)falloff * light->falloff_gain,
        .cone = falloff > 0 && isfinite(falloff) ? with_cone / falloff : 1,
        .shadow = first_lane(shadow),
        .N_dot_L = first_lane(N_dot_L),
        .R_dot_V = 1.0 - first_lane(highlight_versine(PHONG_HIGHLIGHT_PHONG, at, L)),
        .N_dot_H = 1.0 - first_lane(highlight_versine(PHONG_HIGHLIGHT_BLINN, at, L)),
        .S = first_lane(keep(shines, highlight(off_peak, 1, shininess)))};
    write_color(scale(splat3(light->color), splat(1 / light->falloff_gain)), result->color);

    reflection alone = {0};
    add_light(&alone, light, &material->gloss, at, shininess);
    write_color(scale(mul(Kd, alone.diffuse), shadow), result->diffuse);
    write_color(scale(mul(layer->finish.Ks, alone.specular), shadow), result->specular);
}

static void add_terms(phong_terms *sum, const phong_terms *terms, float weight) {
    for (int i = 0; i < 3; i++) {
        sum->ambient[i] += weight * terms->ambient[i];
        sum->diffuse[i] += weight * terms->diffuse[i];
        sum->specular[i] += weight * terms->specular[i];
        sum->total[i] += weight * terms->total[i];
    }
}

static bool explain_point(const shaded_layer *layer, const surface_point *at, vvec3 Kd,
                          vfloat weight, phong_layer_working *owner) {
    const material_constants *material = layer->what.material;
    const lighting_constants *lighting = &layer->what.view->lighting;
    phong_point_working *result = &owner->points[owner->point_count++];
    *result = (phong_point_working){first_lane(weight), as_vector(at->P), as_vector(at->N),
                                    as_vector(at->V),
                                    .light_count = material->unlit ? 0 : lighting->light_count};
    result->lights = ph_alloc(result->light_count, sizeof *result->lights);
    if (!result->lights)
        return false;
    write_color(Kd, result->Kd);
    write_color(material->has_own_ambient ? splat3(material->ambient) : Kd, result->Ka);

    phong_terms *terms = &result->terms;
    const vvec3 ambient =
        mad3(Kd, splat3(material->diffuse_ambient), splat3(material->own_ambient));
    write_color(scale(ambient, layer->finish.occlusion), terms->ambient);
    for (size_t j = 0; j < result->light_count; j++) {
        explain_light(layer, j, at, Kd, &result->lights[j]);
        for (int i = 0; i < 3; i++) {
            terms->diffuse[i] += result->lights[j].diffuse[i];
            terms->specular[i] += result->lights[j].specular[i];
        }
    }
    for (int i = 0; i < 3; i++)
        terms->total[i] = owner->Ke[i] + terms->ambient[i] + terms->diffuse[i] + terms->specular[i];
    add_terms(&owner->terms, terms, (float)result->weight);
    return true;
}

/* ---- Layers ---- */

static bool tints_corners(const shaded_layer *layer) {
    return layer->needs.mode == PHONG_GOURAUD && layer->needs.colors &&
           layer->what.material->workflow == PHONG_CLASSIC;
}

static void shade_layer(shaded_layer *layer) {
    const draw *what = &layer->what;
    const lighting_constants *lighting = &what->view->lighting;
    begin_shading(what, layer->needs, &layer->at, &layer->state);
    layer->finish = surface_of(what->material, layer->needs, &layer->state);
    if (tints_corners(layer) && layer->needs.maps) {
        uv_frame uvs[2];
        const vfloat occlusion = layer->finish.occlusion;
        layer->finish = plain_surface(what->material, true);
        find_uvs(what, &layer->at, uvs);
        apply_maps(what, uvs, false, &layer->finish);
        layer->finish.occlusion = occlusion;
    }
    layer->state.at.P = layer->at.P;
    if (!awaits_lights(layer->needs))
        return;
    face_the_lights(what, layer->needs, layer->at.sight, &layer->state);

    for (size_t i = 0; !what->material->unlit && i < lighting->light_count; i++)
        add_light(&layer->state.sum, &lighting->lights[i], &what->material->gloss, &layer->state.at,
                  layer->finish.shininess);
}

static surface_point lit_at(const draw *what, vvec3 P, vvec3 normal) {
    return surface_at(P, normal, toward_eye(&what->view->lighting, P));
}

/* The second half of a quad starts at the file's third corner. */
static size_t kernel_corner(const draw *what, uint32_t primitive, size_t count, size_t k) {
    return count == 4 && what->geometry->partners[primitive] < primitive ? (k + 2) % 4 : k;
}

static bool explain_points(const shaded_layer *layer, uint32_t primitive,
                           phong_layer_working *result) {
    const draw *what = &layer->what;
    const face *read = layer->at.faces;
    const surface *finish = &layer->finish;
    if (layer->needs.mode == PHONG_PHONG)
        return explain_point(layer, &layer->state.at, finish->Kd, splat(1), result);
    if (layer->needs.mode == PHONG_FLAT) {
        const surface_point at = lit_at(what, read->middle, read->normals[0]);
        return explain_point(layer, &at, finish->Kd, splat(1), result);
    }
    for (size_t corner = 0; corner < result->corner_count; corner++) {
        const size_t k = kernel_corner(what, primitive, result->corner_count, corner);
        const surface_point at = lit_at(what, read->corners[k], read->normals[k]);
        const vvec3 Kd = tints_corners(layer) ? mad3(sub(finish->Kd, finish->decal),
                                                     xyz(read->colors[k]), finish->decal)
                                              : finish->Kd;
        if (!explain_point(layer, &at, Kd, layer->at.weights[k], result))
            return false;
    }
    return true;
}

/* The corners come straight from the mesh, in the scene's coordinates. */
static void describe_corners(const shaded_layer *layer, const batch *alike, const mesh *owner,
                             uint32_t primitive, phong_layer_working *result) {
    const draw *what = &layer->what;
    const face *read = layer->at.faces;
    const uint32_t *indices = what->geometry->attributes[POSITIONS].indices;
    result->corner_count = any(equal_int(read->is_quad, splat_int(1))) ? 4 : 3 - (size_t)what->kind;
    for (size_t corner = 0; corner < result->corner_count; corner++) {
        const size_t k = kernel_corner(what, primitive, result->corner_count, corner);
        const uint32_t vertex = k < 3
                                    ? indices[3 * (size_t)primitive + k]
                                    : indices[3 * (size_t)what->geometry->partners[primitive] + 1];
        result->corners[corner] =
            affine_point(&alike->placed->to_world, mesh_position(owner, vertex));
        result->weights[corner] = first_lane(layer->at.weights[k]);
        if (layer->needs.mode != PHONG_FLAT)
            result->normals[corner] = as_vector(normalize(read->normals[k]));
    }
}

static bool shows_back(const draw *what, shading_needs needs, uint32_t primitive,
                       const face *read) {
    if (needs.mode != PHONG_FLAT)
        return first_lane(read->side) < 0;
    uint32_t primitives[LANES], offsets[3][LANES];
    store_int(primitives, splat_int((int32_t)primitive));
    const vvec4 normal = read_polygon(&(face_reader){what, primitives, NULL, offsets}, NORMALS);
    return first_lane(dot(normal_to_view(what, xyz(normal)), read->normals[0])) < 0;
}

bool explain_layer(const frame *view, uint32_t id, vvec2 place, phong_layer_working *result) {
    const batch alike = batch_of(view, id);
    const draw *what = &alike.what;
    const uint32_t primitive = id - alike.placed->first_id, *faces = what->geometry->faces;
    shaded_layer layer = {*what, needs_of(what)};
    uint32_t primitives[LANES];
    face read = {0};
    store_int(primitives, splat_int((int32_t)primitive));
    read_face(what, layer.needs, true, primitives, &read);
    locate(what, layer.needs, &read, splat_int(0), ray_through(what->view, place), &layer.at);
    shade_layer(&layer);

    const vvec4 color = finish_shading(what->material, layer.needs, &layer.state);
    *result = (phong_layer_working){
        .instance = (int32_t)alike.placed->number,
        .face = (int32_t)(alike.placed->first_face + (faces ? faces[primitive] : primitive)),
        .material = MAX((int32_t)(what->material - view->materials) - BUILT_IN_MATERIALS, -1),
        .back = shows_back(what, layer.needs, primitive, &read),
        .unlit = what->material->unlit,
        .shading = layer.needs.mode,
        .P = as_vector(layer.at.P),
        .shininess = first_lane(layer.finish.shininess),
        .highlight = what->material->gloss.kind,
        .occlusion = first_lane(layer.finish.occlusion),
        .color[3] = first_lane(color.w)};
    write_color(xyz(color), result->color);
    write_color(layer.finish.Ke, result->Ke);
    write_color(layer.finish.Ks, result->Ks);
    if (what->material->follows_uvs[0]) {
        const vvec2 uv = interpolate_uvs(&layer.at, 0).point.uv;
        result->has_uv = isfinite(first_lane(uv.x + uv.y));
        result->uv[0] = result->has_uv ? first_lane(uv.x) : 0;
        result->uv[1] = result->has_uv ? first_lane(uv.y) : 0;
    }
    describe_corners(&layer, &alike, &view->scene->meshes[alike.placed->mesh], primitive, result);
    return explain_points(&layer, primitive, result);
}
