#include "frame/frame.h"

#include "base/gamma.h"
#include "base/memory.h"
#include "frame/edges.h"
#include "frame/lights.h"
#include "frame/materials.h"
#include "scene/material.h"

enum {
    GUARD_PIXELS = 4096, /* beyond each side of the picture; with this, edges step in 32 bits */
    MAX_POINT_SIZE = 1024
};

static const phong_color DEFAULT_AMBIENT = {0.11F, 0.11F, 0.11F}, SOFT_AMBIENT = {0.2F, 0.2F, 0.2F};
/* Samples may share a shading within this many pixels' widths of each other in depth. */
static const double CLOSE_PIXELS = 4;

static phong_status check_view(const phong_view *view, phong_error *error) {
    if (view->samples != 0 && view->samples != 1 && view->samples != 4 && view->samples != 16)
        return FAIL(error, PHONG_ERROR_ARGUMENT, "there must be 1, 4 or 16 samples, not %d",
                    view->samples);
    if (view->shading > PHONG_FLAT || view->quads > PHONG_QUADS_SPLIT ||
        view->cull > PHONG_CULL_BACK || view->rig > PHONG_RIG_SOFT ||
        view->term > PHONG_TERM_SPECULAR)
        return FAIL(error, PHONG_ERROR_ARGUMENT,
                    "unknown shading, quads, cull, rig or term in the view");
    if (!(view->point_size >= 0 && view->point_size <= MAX_POINT_SIZE))
        return FAIL(error, PHONG_ERROR_ARGUMENT, "the point size must be from 0 to %d pixels",
                    MAX_POINT_SIZE);
    if (view->light_count > 0 && !view->lights)
        return FAIL(error, PHONG_ERROR_ARGUMENT, "the view counts lights, but has none");
    TRY(ph_check_gamma(view->gamma, error));
    TRY(ph_check_color(view->background ? *view->background : DEFAULT_AMBIENT, "background",
                       error));
    TRY(ph_check_color(view->ambient ? *view->ambient : DEFAULT_AMBIENT, "ambient", error));
    TRY(ph_check_color(view->color ? *view->color : DEFAULT_AMBIENT, "surface", error));
    const phong_material changed =
        ph_override_material((phong_material){0}, &view->material, view->material_fields);
    return ph_check_material(&changed, error);
}

/* Vulkan's standard positions, in sixteenths of a pixel. */
void ph_place_samples(view_constants *view, int count) {
    static const uint8_t positions[1 + 4 + 16][2] = {
        {8, 8},  {6, 2},  {14, 6}, {2, 10},  {10, 14}, {9, 9},   {7, 5},
        {5, 10}, {12, 7}, {3, 6},  {10, 13}, {13, 11}, {11, 3},  {6, 14},
        {8, 1},  {4, 2},  {2, 12}, {0, 8},   {15, 4},  {14, 15}, {1, 0}};
    const int first = (count - 1) / 3;
    view->samples = count;
    view->sample_inset = SUBPIXELS;
    for (int i = 0; i < view->samples; i++) {
        view->sample_x[i] = positions[first + i][0] * (SUBPIXELS / 16);
        view->sample_y[i] = positions[first + i][1] * (SUBPIXELS / 16);
        view->sample_inset = MIN(view->sample_inset, view->sample_x[i]);
    }
}

static void prepare_background(view_constants *view, const phong_color *background) {
    if (!background)
        return;
    dvec3_store(ph_linear_color(*background, view->gamma), view->background);
    view->background[3] = 1;
    view->background_pixel = 0xff000000;
    for (int i = 0; i < 3; i++) {
        view->background[i] = MIN(view->background[i], 1);
        view->background_pixel |=
            (uint32_t)lround(255 * gamma_encode(view->background[i], view->gamma)) << 8 * i;
    }
}

/* Points follow their spacing, from under a pixel's diagonal up to a small dot. */
static void prepare_sizes(view_constants *view, float point_size) {
    const float side = (float)MIN(view->width, view->height), to_radius = SUBPIXELS / 2.0F;
    view->min_point_radius = to_radius * (point_size > 0 ? point_size : 1.5F);
    view->max_point_radius = to_radius * (point_size > 0 ? point_size : fmaxf(side / 64, 3));
    view->line_radius = to_radius * (point_size > 0 ? point_size : fmaxf(side / 512, 1.25F));
}

/* From the world to view space and on to clip space. */
typedef struct projection {
    stage where;
    double far;                          /* in view space */
    double pixel_size[2], ray_centre[2]; /* as in view_constants */
} projection;

static projection prepare_projection(view_constants *view, const phong_scene *scene, pose camera) {
    const view_space space = ph_view_space(scene, &camera);
    const double unit = space.unit, near = space.near;
    const affine shrink = affine_scaling(1 / unit, dscale(space.eye, -1 / unit));
    projection result = {{affine_compose(&camera.axes, &shrink), pose_to_world(&camera), unit,
                          scene->centre, scene->radius, view->gamma},
                         space.far};
    const double spans[2] = {camera.spans[0], -camera.spans[1]}, shrunk = camera.ortho ? unit : 1;
    for (int axis = 0; axis < 2; axis++) {
        result.pixel_size[axis] = spans[axis] / shrunk / (axis == 0 ? view->width : view->height);
        result.ray_centre[axis] = spans[axis] / shrunk * (0.5 - camera.axis_at[axis]);
        view->pixel_size[axis] = (float)result.pixel_size[axis];
        view->ray_centre[axis] = (float)result.ray_centre[axis];
    }
    view->unit = (float)unit;
    view->eye_step = (float)space.step;
    view->near_key = (float)(camera.ortho ? result.far - near : result.far / fmax(near, 1e-9) - 1);
    view->close_offset = (float)(CLOSE_PIXELS * result.pixel_size[0]);
    view->close_scale = camera.ortho ? 0 : view->close_offset;
    view->guard_x = ((float)view->width / 2 + GUARD_PIXELS) * SUBPIXELS;
    view->guard_y = ((float)view->height / 2 + GUARD_PIXELS) * SUBPIXELS;
    view->lighting.ortho = camera.ortho;
    return result;
}

static void store_row(float row[4], dvec3 linear, double constant, double factor) {
    dvec3_store(dscale(linear, factor), row);
    row[3] = (float)(constant * factor);
}

void ph_store_affine(float rows[3][4], const affine *m, double factor) {
    store_row(rows[0], m->rows[0], m->offset.x, factor);
    store_row(rows[1], m->rows[1], m->offset.y, factor);
    store_row(rows[2], m->rows[2], m->offset.z, factor);
}

static double frobenius(const affine *m) {
    return dlength((dvec3){dlength(m->rows[0]), dlength(m->rows[1]), dlength(m->rows[2])});
}

static instance_constants prepare_instance(const view_constants *view, const projection *lens,
                                           const instance *placed, const mesh *owner) {
    const affine m = affine_compose(&lens->where.world_to_view, &placed->to_world);
    const bool ortho = view->lighting.ortho;
    const dvec3 w = ortho ? (dvec3){0} : dscale(m.rows[2], -1);
    const double w_offset = ortho ? 1 : -m.offset.z, offsets[2] = {m.offset.x, m.offset.y};
    instance_constants result;
    ph_store_affine(result.to_view, &m, 1);
    for (int axis = 0; axis < 2; axis++)
        store_row(result.to_clip[axis], dstep(m.rows[axis], w, -lens->ray_centre[axis]),
                  offsets[axis] - lens->ray_centre[axis] * w_offset,
                  SUBPIXELS / lens->pixel_size[axis]);
    store_row(result.to_clip[2], m.rows[2], m.offset.z + lens->far, 1);
    store_row(result.to_clip[3], w, w_offset, 1);
    result.w_per_z = ortho ? 0 : -1;

    const affine cofactors = affine_cofactors(&m);
    const double determinant = affine_determinant(&m), sign = determinant < 0 ? -1 : 1;
    const double size = frobenius(&m) / sqrt(3);
    result.mirrored = determinant < 0;
    result.distorted = fabs(determinant) < (1 - 1e-9) * size * size * size;
    ph_store_affine(result.normals_to_view, &cofactors, sign / fmax(frobenius(&cofactors), 1e-300));

    const dvec3 eye =
        affine_transposed(&cofactors, ortho ? (dvec3){0, 0, sign} : dscale(m.offset, -sign));
    const double weight = ortho ? 0 : fabs(determinant);
    store_row(result.eye, eye, weight, 1 / fmax(dlength(eye) + weight, 1e-300));
    /* Squares this wide leave few holes between scattered points. */
    result.point_radius =
        owner->point_spacing > 0
            ? (float)(0.8 * owner->point_spacing * size * SUBPIXELS / lens->pixel_size[0])
            : HUGE_VALF;
    return result;
}

typedef struct instance_job {
    frame *result;
    const projection *lens;
} instance_job;

static void prepare_instances(void *context, size_t begin, size_t end) {
    const instance_job *job = context;
    const phong_scene *scene = job->result->scene;
    for (size_t i = begin; i < end; i++)
        job->result->instances[i] =
            prepare_instance(&job->result->view, job->lens, &scene->instances[i],
                             &scene->meshes[scene->instances[i].mesh]);
}

static void place_instances(frame *result, const projection *lens, pool *workers) {
    ph_pool_run_ranges(workers, result->scene->instance_count, 1024, prepare_instances,
                       &(instance_job){result, lens});
}

static phong_rig choose_rig(const phong_scene *scene, const phong_view *view) {
    if (view->rig == PHONG_RIG_AUTO)
        return view->light_count ? PHONG_RIG_NONE : PHONG_RIG_STUDIO;
    return view->rig == PHONG_RIG_FILE && scene->light_count == 0 ? PHONG_RIG_STUDIO : view->rig;
}

static phong_status add_lights(frame *result, const phong_light *lights, size_t count, double gain,
                               const stage *where, phong_error *error) {
    lighting_constants *lighting = &result->view.lighting;
    if (!RESERVE(result->lights, result->light_capacity, lighting->light_count + count) ||
        !RESERVE(result->sources, result->source_capacity, lighting->light_count + count))
        return FAIL_MEMORY(error);
    lighting->lights = result->lights;
    for (size_t i = 0; i < count; i++) {
        phong_light light = lights[i];
        light.intensity *= gain;
        TRY(ph_prepare_light(&light, where, &result->lights[lighting->light_count], error));
        lighting->has_positions |= light.kind != PHONG_DIRECTIONAL;
        result->sources[lighting->light_count++] = ph_light_source(&light, where);
    }
    return PHONG_OK;
}

static phong_status prepare_lights(frame *result, const phong_view *view, const stage *where,
                                   phong_error *error) {
    const phong_scene *scene = result->scene;
    phong_light in_rig[MAX_RIG_LIGHTS];
    result->rig = choose_rig(scene, view);
    result->rig_light_count = ph_rig_lights(result->rig, scene->up, in_rig);
    TRY(add_lights(result, in_rig, result->rig_light_count, 1, where, error));
    if (result->rig == PHONG_RIG_FILE)
        TRY(add_lights(result, scene->lights, scene->light_count, ph_file_light_gain(scene), where,
                       error));
    return add_lights(result, view->lights, view->light_count, 1, where, error);
}

static bool prepare_materials(frame *result, const phong_view *view, pool *workers) {
    const phong_scene *scene = result->scene;
    const double unseen = gamma_decode(0.05 / 255, view->gamma); /* even on black */
    const phong_color ambient = result->rig == PHONG_RIG_SOFT ? SOFT_AMBIENT : DEFAULT_AMBIENT;
    const exposure light = {ph_linear_color(view->ambient ? *view->ambient : ambient, view->gamma),
                            view->gamma, unseen / ph_peak_light(&result->view.lighting)};
    ph_store_color(light.ambient, result->view.lighting.ambient);
    for (size_t i = 0; i < scene->material_count; i++)
        if (scene->materials[i].is_used &&
            !ph_prepare_material(scene, &scene->materials[i], view, &light, workers,
                                 &result->materials[i]))
            return false;
    return true;
}

static phong_status find_pose(const phong_scene *scene, const phong_view *view, pose *result,
                              phong_error *error) {
    phong_framing framing = phong_default_framing();
    framing.ground = view->ground;

    phong_camera fitted;
    if (!view->camera)
        TRY(phong_frame_scene(scene, &framing, (double)view->width / view->height, &fitted, error));
    return ph_camera_pose(scene, view->camera ? view->camera : &fitted,
                          (double)view->width / view->height, result, error);
}

phong_status ph_frame_prepare(frame *result, const phong_scene *scene, const phong_view *view,
                              pool *workers, phong_error *error) {
    pose camera;
    TRY(check_view(view, error));
    TRY(find_pose(scene, view, &camera, error));
    if (!RESERVE(result->instances, result->instance_capacity, scene->instance_count) ||
        !RESERVE(result->materials, result->material_capacity, scene->material_count))
        return FAIL_MEMORY(error);
    result->scene = scene;
    result->camera = camera;

    result->view = (view_constants){.width = view->width,
                                    .height = view->height,
                                    .shading = view->shading,
                                    .quads = view->quads,
                                    .term = view->term,
                                    .gamma = view->gamma};
    ph_place_samples(&result->view, view->samples ? view->samples : 4);
    prepare_background(&result->view, view->background);
    prepare_sizes(&result->view, view->point_size);
    const projection lens = prepare_projection(&result->view, scene, camera);
    const affine normals_out =
        view->world_normals ? affine_transpose(&camera.axes) : affine_scaling(1, (dvec3){0});
    ph_store_affine(result->view.normals_out, &normals_out, 1);
    result->world_to_view = lens.where.world_to_view;
    TRY(ph_prepare_edges(result, view, workers, error));
    TRY(prepare_lights(result, view, &lens.where, error));
    if (!prepare_materials(result, view, workers))
        return FAIL_MEMORY(error);
    place_instances(result, &lens, workers);
    return PHONG_OK;
}

bool ph_frame_project(frame *result, pool *workers) {
    const phong_scene *scene = result->scene;
    if (!RESERVE(result->instances, result->instance_capacity, scene->instance_count))
        return false;
    const projection lens = prepare_projection(&result->view, scene, result->camera);
    place_instances(result, &lens, workers);
    return true;
}

void ph_frame_free(frame *prepared) {
    free(prepared->sources);
    free(prepared->instances);
    free(prepared->materials);
    free(prepared->lights);
    *prepared = (frame){0};
}
