/* What each call added to a scene, so that it can be repeated, moved and deformed as one. */
#include "base/memory.h"
#include "scene/scene.h"

phong_status ph_scene_conclude(phong_scene *scene, scene_mark mark, phong_status status,
                               phong_error *error) {
    if (status == PHONG_OK &&
        !RESERVE(scene->objects, scene->object_capacity, scene->object_count + 1))
        status = FAIL_MEMORY(error);
    if (status != PHONG_OK) {
        ph_scene_restore(scene, mark);
        return status;
    }
    scene->objects[scene->object_count++] =
        (object){.instances = {mark.instances, scene->instance_count - mark.instances},
                 .names = {mark.instance_names, scene->instance_names.count - mark.instance_names},
                 .lights = {mark.lights, scene->light_count - mark.lights},
                 .motion = affine_scaling(1, (dvec3){0})};
    return PHONG_OK;
}

void ph_scene_forget_homes(phong_scene *scene) {
    for (size_t i = 0; i < scene->object_count; i++) {
        object *each = &scene->objects[i];
        free(each->homes);
        free(each->home_lights);
        each->homes = NULL;
        each->home_lights = NULL;
        each->motion = affine_scaling(1, (dvec3){0});
    }
}

static bool remember_home(const phong_scene *scene, object *it) {
    if (it->lights.count > 0 && !it->home_lights)
        it->home_lights =
            ph_alloc_copy(scene->lights + it->lights.first, it->lights.count, sizeof(phong_light));
    if (it->lights.count > 0 && !it->home_lights)
        return false;
    if (it->homes)
        return true;
    it->homes = ph_alloc(it->instances.count, sizeof *it->homes);
    for (size_t i = 0; it->homes && i < it->instances.count; i++) {
        const instance *placed = &scene->instances[it->instances.first + i];
        const affine *to_file = &scene->meshes[placed->mesh].to_file;
        const double shrink = 1 / to_file->rows[0].x;
        const affine to_stored = affine_scaling(shrink, dscale(to_file->offset, -shrink));
        it->homes[i] = affine_compose(&placed->to_world, &to_stored);
    }
    return it->homes != NULL;
}

static affine moved_instance(const object *it, size_t index, const affine *motion,
                             const mesh *owner) {
    const affine placement = affine_compose(motion, &it->homes[index]);
    return affine_compose(&placement, &owner->to_file);
}

/* With another mesh in place of the object's own, if one is given. */
static phong_status check_motion(const phong_scene *scene, object *it, const affine *motion,
                                 const mesh *other, phong_error *error) {
    if (!remember_home(scene, it))
        return FAIL_MEMORY(error);
    for (size_t i = 0; i < it->instances.count; i++) {
        const mesh *owner = &scene->meshes[scene->instances[it->instances.first + i].mesh];
        const affine to_world = moved_instance(it, i, motion, other ? other : owner);
        TRY(ph_check_coordinates(&to_world, error));
    }
    return PHONG_OK;
}

static void apply_motion(phong_scene *scene, const object *it) {
    for (size_t i = 0; i < it->instances.count; i++) {
        instance *placed = &scene->instances[it->instances.first + i];
        placed->to_world = moved_instance(it, i, &it->motion, &scene->meshes[placed->mesh]);
    }
    for (size_t i = 0; i < it->lights.count; i++) {
        phong_light *light = &scene->lights[it->lights.first + i];
        light->position = affine_point(&it->motion, it->home_lights[i].position);
        light->direction = affine_vector(&it->motion, it->home_lights[i].direction);
    }
    scene->has_moved = true;
    mark_changed(scene);
}

static phong_status check_objects(const phong_scene *scene, size_t first, size_t count,
                                  phong_error *error) {
    if (!scene)
        return FAIL(error, PHONG_ERROR_ARGUMENT, "no scene was given");
    if (first > scene->object_count || count > scene->object_count - first)
        return FAIL(error, PHONG_ERROR_ARGUMENT, "there is no object %zu: the scene has %zu",
                    MAX(first, scene->object_count), scene->object_count);
    return PHONG_OK;
}

phong_status phong_scene_move(phong_scene *scene, size_t first_object, size_t count,
                              const double *transforms, phong_error *error) {
    TRY(check_objects(scene, first_object, count, error));
    if (count > 0 && !transforms)
        return FAIL(error, PHONG_ERROR_ARGUMENT, "moving objects needs transforms");
    for (size_t i = 0; i < count; i++) {
        affine motion;
        TRY(ph_read_transform(transforms, i, &motion, error));
        TRY(check_motion(scene, &scene->objects[first_object + i], &motion, NULL, error));
    }
    for (size_t i = 0; i < count; i++) {
        object *it = &scene->objects[first_object + i];
        it->motion = affine_of_matrix(transforms + 16 * i);
        apply_motion(scene, it);
    }
    return PHONG_OK;
}

static phong_status add_repeat(phong_scene *scene, const object *original, phong_error *error) {
    const affine at_home = affine_scaling(1, (dvec3){0});
    const size_t first_name = scene->instance_names.count;
    for (size_t i = 0; i < original->names.count; i++)
        TRY(ph_scene_begin_instance(scene, scene->instance_names.items[original->names.first + i],
                                    error));
    for (size_t i = 0; i < original->instances.count; i++) {
        instance copy = scene->instances[original->instances.first + i];
        copy.to_world = moved_instance(original, i, &at_home, &scene->meshes[copy.mesh]);
        copy.number += (uint32_t)(first_name - original->names.first);
        TRY(ph_scene_add_instance(scene, copy, error));
    }
    for (size_t i = 0; i < original->lights.count; i++)
        TRY(ph_scene_add_light(scene, &original->home_lights[i], error));
    scene->has_moved = true;
    return PHONG_OK;
}

phong_status phong_scene_repeat(phong_scene *scene, size_t number, phong_error *error) {
    TRY(check_objects(scene, number, 1, error));
    if (!remember_home(scene, &scene->objects[number]))
        return FAIL_MEMORY(error);
    const scene_mark mark = ph_scene_mark(scene);
    return ph_scene_conclude(scene, mark, add_repeat(scene, &scene->objects[number], error), error);
}

/* An object whose mesh deforms has no other. */
static uint32_t first_mesh(const phong_scene *scene, const object *it) {
    return scene->instances[it->instances.first].mesh;
}

phong_status phong_scene_deform(phong_scene *scene, size_t number, const phong_mesh *given,
                                phong_error *error) {
    TRY(check_objects(scene, number, 1, error));
    const uint32_t index = first_mesh(scene, &scene->objects[number]);
    mesh *old = &scene->meshes[index], fresh;
    if (!old->pattern || !given)
        return FAIL(error, PHONG_ERROR_ARGUMENT,
                    "deforming needs vertices, and a mesh that was added as one that deforms");
    TRY(ph_mesh_from_pattern(&fresh, old->pattern, given, error));
    object *const end = scene->objects + scene->object_count;
    phong_status status = PHONG_OK;
    for (object *it = scene->objects; status == PHONG_OK && it < end; it++)
        if (first_mesh(scene, it) == index)
            status = check_motion(scene, it, &it->motion, &fresh, error);
    if (status != PHONG_OK) {
        ph_mesh_free(&fresh);
        return status;
    }
    fresh.is_placed = true;
    fresh.pattern = old->pattern;
    old->pattern = NULL;
    ph_mesh_free(old);
    *old = fresh;
    for (object *it = scene->objects; it < end; it++)
        if (first_mesh(scene, it) == index)
            apply_motion(scene, it);
    return PHONG_OK;
}
