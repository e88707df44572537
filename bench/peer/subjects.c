#include "peer/subjects.h"

#include "base/error.h"
#include "base/memory.h"
#include "peer/interior.h"
#include "peer/patterns.h"

enum { TEXTURE_SIDE = 1024 };

static const phong_material material = {
    .diffuse = {0.6F, 0.35F, 0.2F}, .specular = {0.3F, 0.3F, 0.3F}, .shininess = 32};
static const phong_material under_texture = {
    .diffuse = {0.9F, 0.9F, 0.9F}, .specular = {0.3F, 0.3F, 0.3F}, .shininess = 32};
static const phong_color ambient = {0.1F, 0.1F, 0.1F};

/* Key, fill and rim. */
static const phong_light lights[] = {
    {.space = PHONG_CAMERA, .direction = {0.5, -0.6, -0.7}, .color = {1, 0.96F, 0.9F}, 0.9},
    {.space = PHONG_CAMERA, .direction = {-0.7, 0.1, -0.6}, .color = {0.8F, 0.9F, 1}, 0.35},
    {.space = PHONG_CAMERA, .direction = {-0.3, -0.7, 0.6}, .color = {1, 1, 1}, 0.5}};

static const phong_camera room_camera = {.eye = {0.3, 0.2, 0.6}, .target = {0, -0.1, 0}, .fov = 70};

static phong_status make_room(triangle_mesh *room, phong_error *error) {
    enum { WALLS = 6, CORNERS = 4 * WALLS };
    *room = (triangle_mesh){CORNERS, 2 * (size_t)WALLS, ph_alloc(CORNERS, sizeof(float[3])),
                            ph_alloc_zeroed(CORNERS, sizeof(float[3])),
                            .indices = ph_alloc(WALLS, sizeof(uint32_t[6]))};
    if (!room->positions || !room->normals || !room->indices)
        return FAIL_MEMORY(error);
    for (size_t corner = 0; corner < CORNERS; corner++) {
        const size_t axis = corner / 8;
        const float inward = corner & 4 ? 1 : -1;
        room->normals[3 * corner + axis] = inward;
        room->positions[3 * corner + axis] = -inward;
        room->positions[3 * corner + (axis + 1) % 3] = corner & 1 ? inward : -inward;
        room->positions[3 * corner + (axis + 2) % 3] = corner & 2 ? 1 : -1;
    }
    static const uint32_t halves[6] = {0, 1, 3, 3, 2, 0};
    for (uint32_t i = 0; i < 6 * WALLS; i++)
        room->indices[i] = i / 6 * 4 + halves[i % 6];
    return PHONG_OK;
}

static phong_status make_world(const subject *wanted, world *all, phong_error *error) {
    if (wanted->kind == INTERIOR)
        return interior_generate(&under_texture, TEXTURE_SIDE, all, error);
    *all = (world){{{.material = wanted->kind == TEXTURED ? under_texture : material}}, 1};
    if (wanted->kind == ROOM)
        return make_room(&all->parts[0].arrays, error);
    if (wanted->kind == TEXTURED)
        TRY(pattern_generate(PATTERN_MOSAIC, TEXTURE_SIDE, &all->parts[0].texture, error));
    return mesh_generate(wanted->shape, wanted->triangles, &all->parts[0].arrays, error);
}

phong_status stage_view(const subject *wanted, subject_stage *made, phong_view *view,
                        phong_camera *camera, phong_error *error) {
    if (!made->scene) {
        TRY(make_world(wanted, &made->all, error));
        made->scene = world_scene(&made->all, error);
        if (!made->scene)
            return error->status;
    }
    phong_framing framing = phong_default_framing();
    framing.turntable = true;
    *camera = wanted->kind == ROOM ? room_camera : interior_camera;
    if (wanted->kind == PLAIN || wanted->kind == TEXTURED)
        TRY(phong_frame_scene(made->scene, &framing, (double)view->width / view->height, camera,
                              error));
    view->camera = camera;
    view->cull = PHONG_CULL_BACK;
    view->ambient = &ambient;
    view->lights = lights;
    view->light_count = COUNT_OF(lights);
    return PHONG_OK;
}

void stage_free(subject_stage *made) {
    phong_scene_destroy(made->scene);
    world_free(&made->all);
}

/* With several samples the two shade at different points of a pixel. llvmpipe also picks a rough
 * mip-map level for four pixels at once, but the limits for textures still refuse a filter that is
 * half a level out, or that does not blend levels. */
tolerance tolerance_for(const world *all, int samples) {
    tolerance allowed = {{.coverage = 0.0005, .outliers = 0.001, .mean = 0.5, .smooth = 255}};
    if (all->parts[0].texture.pixels) {
        allowed.most.outliers = 0.25;
        allowed.most.mean = samples > 1 ? 1.7 : 1.3;
    } else if (samples > 1) {
        allowed.most.outliers = 1;
        allowed.most.mean = 1.5;
    }
    return allowed;
}
