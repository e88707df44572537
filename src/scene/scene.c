#include "scene/scene.h"

#include "base/memory.h"

#include <stdarg.h>
#include <stdio.h>

/* Lengths are squared and cubed in doubles, which must not overflow. */
static const double MAX_COORDINATE = 1e90;

phong_scene *phong_scene_create(void) {
    phong_scene *scene = ph_alloc_zeroed(1, sizeof *scene);
    if (!scene || !RESERVE(scene->materials, scene->material_capacity, BUILT_IN_MATERIALS)) {
        free(scene);
        return NULL;
    }
    while (scene->material_count < BUILT_IN_MATERIALS)
        scene->materials[scene->material_count++] =
            (scene_material){phong_default_material(), false};
    pthread_mutex_init(&scene->lock, NULL);
    scene->bounds = dbox_empty();
    scene->up = (dvec3){0, 1, 0};
    return scene;
}

void phong_scene_destroy(phong_scene *scene) {
    if (!scene)
        return;
    ph_scene_restore(scene, (scene_mark){.materials = BUILT_IN_MATERIALS});
    pthread_mutex_destroy(&scene->lock);
    free(scene->meshes);
    free(scene->instances);
    ph_scene_forget_homes(scene);
    free(scene->objects);
    ph_names_free(&scene->instance_names);
    free(scene->materials);
    ph_names_free(&scene->material_names);
    free(scene->textures);
    free(scene->lights);
    ph_names_free(&scene->texture_names);
    ph_names_free(&scene->warnings);
    ph_names_free(&scene->inputs);
    free(scene);
}

scene_mark ph_scene_mark(const phong_scene *scene) {
    return (scene_mark){
        scene->mesh_count,     scene->instance_count,      scene->instance_names.count,
        scene->material_count, scene->texture_names.count, scene->warnings.count,
        scene->inputs.count,   scene->light_count,         scene->up,
        scene->bounds};
}

void ph_scene_restore(phong_scene *scene, scene_mark mark) {
    while (scene->mesh_count > mark.meshes)
        ph_mesh_free(&scene->meshes[--scene->mesh_count]);
    scene->instance_count = mark.instances;
    ph_names_truncate(&scene->instance_names, mark.instance_names);
    scene->material_count = mark.materials;
    ph_names_truncate(&scene->material_names, mark.materials - BUILT_IN_MATERIALS);
    for (size_t i = mark.textures; i < scene->texture_names.count; i++)
        ph_texture_free(&scene->textures[i]);
    ph_names_truncate(&scene->texture_names, mark.textures);
    scene->light_count = mark.lights;
    ph_names_truncate(&scene->warnings, mark.warnings);
    ph_names_truncate(&scene->inputs, mark.inputs);
    scene->up = mark.up;
    scene->bounds = mark.bounds;
}

phong_status ph_scene_make_mesh(phong_scene *scene, mesh_source *source, const char *name,
                                pool *workers, uint32_t *index, phong_error *error) {
    if (!RESERVE(scene->meshes, scene->mesh_capacity, scene->mesh_count + 1)) {
        ph_source_free(source);
        return FAIL_MEMORY(error);
    }
    mesh *fresh = &scene->meshes[scene->mesh_count];
    const phong_status status = ph_mesh_begin(fresh, source, workers, error);
    if (status != PHONG_OK)
        return status == PHONG_ERROR_ARGUMENT ? status : FAIL_IN(error, status, name);
    *index = (uint32_t)scene->mesh_count++;
    scene->load_threads = MAX(scene->load_threads, ph_pool_threads(workers));
    if (fresh->dropped_faces == 0)
        return PHONG_OK;
    return ph_scene_warn(scene, error,
                         "%s: left out %zu %s with a corner that is not a finite number", name,
                         fresh->dropped_faces, fresh->dropped_faces == 1 ? "face" : "faces");
}

static size_t scene_id_count(const phong_scene *scene) {
    if (scene->instance_count == 0)
        return 0;
    const instance *last = &scene->instances[scene->instance_count - 1];
    return last->first_id + scene->meshes[last->mesh].primitive_count;
}

static void mark_as_placed(const phong_scene *scene, mesh *owner) {
    owner->is_placed = true;
    for (const part *run = owner->parts; run < owner->parts + owner->part_count; run++) {
        scene_material *used = &scene->materials[run->material];
        for (int kind = 0; !used->is_used && kind < PHONG_MAP_KINDS; kind++)
            if (used->material.maps[kind].texture)
                scene->textures[used->material.maps[kind].texture - 1].is_used = true;
        used->is_used = true;
    }
}

static phong_status check_instance_count(size_t count, phong_error *error) {
    if (count < MAX_INSTANCES)
        return PHONG_OK;
    return FAIL(error, PHONG_ERROR_LIMIT, "past the limit of %d instances in a scene",
                MAX_INSTANCES);
}

phong_status ph_scene_begin_instance(phong_scene *scene, const char *name, phong_error *error) {
    TRY(check_instance_count(scene->instance_names.count, error));
    scene->next_face = 0;
    char kept[MAX_INSTANCE_NAME + 1]; /* a small file can repeat a name millions of times */
    (void)snprintf(kept, sizeof kept, "%.*s", MAX_INSTANCE_NAME, name);
    return ph_names_add(&scene->instance_names, kept) ? PHONG_OK : FAIL_MEMORY(error);
}

phong_status ph_check_coordinates(const affine *to_world, phong_error *error) {
    const dvec3 size = dadd(affine_half_box(to_world, (dvec3){1, 1, 1}), dabs(to_world->offset));
    if (dfinite(size) && dlargest(size) <= MAX_COORDINATE)
        return PHONG_OK;
    return FAIL(error, PHONG_ERROR_LIMIT, "past the limit of %g for a coordinate", MAX_COORDINATE);
}

phong_status ph_scene_add_instance(phong_scene *scene, instance placed, phong_error *error) {
    if (scene_id_count(scene) + scene->meshes[placed.mesh].primitive_count > MAX_PRIMITIVES)
        return FAIL(error, PHONG_ERROR_LIMIT,
                    "past the limit of %d triangles, lines and points in a scene", MAX_PRIMITIVES);
    TRY(check_instance_count(scene->instance_count, error));
    TRY(ph_check_coordinates(&placed.to_world, error));
    if (!RESERVE(scene->instances, scene->instance_capacity, scene->instance_count + 1))
        return FAIL_MEMORY(error);
    placed.first_id = (uint32_t)scene_id_count(scene);
    scene->instances[scene->instance_count++] = placed;
    mark_changed(scene);
    return PHONG_OK;
}

phong_status ph_scene_place(phong_scene *scene, uint32_t mesh_index, const affine *transform,
                            phong_error *error) {
    mesh *owner = &scene->meshes[mesh_index];
    const uint32_t first_face = scene->next_face;
    scene->next_face += (uint32_t)owner->face_count;
    if (owner->drawn[TRIANGLES] + owner->drawn[LINES] + owner->drawn[POINTS] == 0)
        return PHONG_OK;
    const instance placed = {affine_compose(transform, &owner->to_file), mesh_index,
                             (uint32_t)scene->instance_names.count - 1, first_face};
    TRY(ph_scene_add_instance(scene, placed, error));
    if (!owner->is_placed)
        mark_as_placed(scene, owner);
    scene->bounds = ph_mesh_bounds(owner, transform, scene->bounds);
    return PHONG_OK;
}

static bool may_show(const phong_scene *scene, const mesh *owner) {
    for (size_t i = 0; owner->is_placed && i < owner->part_count; i++)
        if (!is_invisible(&scene->materials[owner->parts[i].material]))
            return true;
    return false;
}

phong_status ph_scene_require_drawn(phong_scene *scene, scene_mark mark, const char *name,
                                    phong_error *error) {
    for (size_t i = mark.meshes; i < scene->mesh_count; i++)
        if (may_show(scene, &scene->meshes[i]))
            return PHONG_OK;
    if (scene->instance_count > mark.instances)
        return ph_scene_warn(
            scene, error, "%s: nothing shows, because every material is fully transparent", name);
    size_t primitives = 0, dropped = 0;
    for (size_t i = mark.meshes; i < scene->mesh_count; i++) {
        primitives += scene->meshes[i].primitive_count;
        dropped += scene->meshes[i].dropped_faces;
    }
    const char *cause = primitives > 0 ? ": no face has any area" : "";
    if (dropped > 0)
        cause = ": its faces have corners that are not finite numbers";
    return FAIL(error, PHONG_ERROR_FORMAT, "%s: nothing to draw%s", name, cause);
}

phong_status ph_scene_add_source(phong_scene *scene, mesh_source *source, const char *name,
                                 pool *workers, phong_error *error) {
    const scene_mark mark = ph_scene_mark(scene);
    const affine as_it_is = affine_scaling(1, (dvec3){0});
    uint32_t index;
    TRY(ph_scene_make_mesh(scene, source, name, workers, &index, error));
    TRY(ph_scene_begin_instance(scene, name, error));
    const phong_status status = ph_scene_place(scene, index, &as_it_is, error);
    if (status != PHONG_OK)
        return FAIL_IN(error, status, name);
    return ph_scene_require_drawn(scene, mark, name, error);
}

phong_status ph_scene_add_material(phong_scene *scene, const char *name,
                                   const phong_material *material, bool has_color, uint32_t *index,
                                   phong_error *error) {
    if (scene->material_names.count == MAX_MATERIALS)
        return FAIL(error, PHONG_ERROR_LIMIT, "past the limit of %d materials in a scene",
                    MAX_MATERIALS);
    if (!RESERVE(scene->materials, scene->material_capacity, scene->material_count + 1) ||
        !ph_names_add(&scene->material_names, name))
        return FAIL_MEMORY(error);
    *index = (uint32_t)scene->material_count;
    scene->materials[scene->material_count++] = (scene_material){*material, has_color};
    return PHONG_OK;
}

phong_status ph_scene_warn(phong_scene *scene, phong_error *error, const char *format, ...) {
    char text[sizeof error->message];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    ph_make_printable(text);
    return ph_names_add(&scene->warnings, text) ? PHONG_OK : FAIL_MEMORY(error);
}

phong_status ph_scene_add_input(phong_scene *scene, const char *path, phong_error *error) {
    return ph_names_add(&scene->inputs, path) ? PHONG_OK : FAIL_MEMORY(error);
}

phong_status ph_scene_add_light(phong_scene *scene, const phong_light *light, phong_error *error) {
    if (scene->light_count == MAX_FILE_LIGHTS)
        return FAIL(error, PHONG_ERROR_LIMIT, "past the limit of %d lights in a scene",
                    MAX_FILE_LIGHTS);
    if (!RESERVE(scene->lights, scene->light_capacity, scene->light_count + 1))
        return FAIL_MEMORY(error);
    scene->lights[scene->light_count++] = *light;
    return PHONG_OK;
}

void ph_scene_suggest_up(phong_scene *scene, dvec3 up) {
    if (scene->mesh_count == 0 && !scene->up_is_chosen)
        scene->up = up;
}

phong_status phong_scene_set_up(phong_scene *scene, phong_vec3 up, phong_error *error) {
    if (!scene || !dfinite(up) || dzero(up))
        return FAIL(error, PHONG_ERROR_ARGUMENT, "the up axis must be finite and not zero");
    scene->up = dnormalize(dscale(up, 1 / power_of_two_near(dlargest(up))));
    scene->up_is_chosen = true;
    return PHONG_OK;
}

phong_scene_info phong_scene_describe(const phong_scene *scene) {
    if (scene->has_moved)
        (void)ph_scene_complete(scene, NULL, NULL);
    phong_scene_info info = {.objects = scene->object_count,
                             .meshes = scene->mesh_count,
                             .instances = names_of(&scene->instance_names),
                             .lights = scene->light_count,
                             .up = scene->up,
                             .materials = names_of(&scene->material_names),
                             .textures = names_of(&scene->texture_names),
                             .warnings = names_of(&scene->warnings),
                             .inputs = names_of(&scene->inputs)};
    for (size_t i = 0; i < scene->instance_count; i++) {
        const mesh *owner = &scene->meshes[scene->instances[i].mesh];
        info.vertices += owner->vertex_count;
        info.polygons += owner->polygon_count;
        info.triangles += owner->drawn[TRIANGLES];
        info.lines += owner->drawn[LINES];
        info.points += owner->drawn[POINTS];
        info.min = dadd(scene->bounds.min, (dvec3){0}); /* adding 0 turns -0 into 0 */
        info.max = dadd(scene->bounds.max, (dvec3){0});
    }
    return info;
}
