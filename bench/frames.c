/* The untextured cases: each mesh at each size, with one sample and with four. */
#include "base/error.h"
#include "base/memory.h"
#include "peer/meshes.h"
#include "race.h"

#include <stdio.h>

typedef struct model {
    const char *name;
    mesh_shape shape;
    size_t triangles;
} model;

static const model models[] = {
    {"pot 6k", MESH_POT, 6000}, {"coral 70k", MESH_CORAL, 70000}, {"knot 1M", MESH_KNOT, 1000000}};

typedef struct picture {
    int width, height, samples;
} picture;

static const picture pictures[] = {{256, 256, 1}, {256, 256, 4},   {512, 512, 1},
                                   {512, 512, 4}, {1920, 1080, 1}, {1920, 1080, 4}};

static const phong_material material = {
    .diffuse = {0.6F, 0.35F, 0.2F}, .specular = {0.3F, 0.3F, 0.3F}, .shininess = 32};
static const phong_color ambient = {0.1F, 0.1F, 0.1F};

/* Key, fill and rim. */
static const phong_light lights[] = {
    {.space = PHONG_CAMERA, .direction = {0.5, -0.6, -0.7}, .color = {1, 0.96F, 0.9F}, 0.9},
    {.space = PHONG_CAMERA, .direction = {-0.7, 0.1, -0.6}, .color = {0.8F, 0.9F, 1}, 0.35},
    {.space = PHONG_CAMERA, .direction = {-0.3, -0.7, 0.6}, .color = {1, 1, 1}, 0.5}};

/* A model is made only when a case first wants it. */
typedef struct subject {
    triangle_mesh arrays;
    phong_mesh mesh;
    phong_scene *scene;
} subject;

static phong_status make_subject(const model *wanted, subject *made, phong_error *error) {
    TRY(mesh_generate(wanted->shape, wanted->triangles, &made->arrays, error));
    made->mesh = mesh_describe(&made->arrays, &material);
    made->scene = phong_scene_create();
    if (!made->scene)
        return FAIL_MEMORY(error);
    return phong_scene_add_mesh(made->scene, &made->mesh, error);
}

static phong_status run_case(bench *session, const model *wanted, subject *made, picture size,
                             phong_error *error) {
    phong_view view = {size.width, size.height, size.samples};
    result row = {.table = "Frames"};
    (void)snprintf(row.name, sizeof row.name, "%s, %dx%d, %d sample%s", wanted->name, view.width,
                   view.height, view.samples, view.samples > 1 ? "s" : "");
    if (!bench_wants(session, row.name))
        return PHONG_OK;
    if (!made->scene)
        TRY(make_subject(wanted, made, error));

    phong_framing framing = phong_default_framing();
    framing.turntable = true;
    phong_camera camera;
    TRY(phong_frame_scene(made->scene, &framing, (double)view.width / view.height, &camera, error));
    view.camera = &camera;
    view.cull = session->two_sided ? PHONG_CULL_NONE : PHONG_CULL_BACK;
    view.ambient = &ambient;
    view.lights = lights;
    view.light_count = COUNT_OF(lights);
    TRY(race_frames(session, made->scene, &made->mesh, &view, &row, error));
    return report_add(&session->results, &row, error);
}

phong_status bench_frames(bench *session, phong_error *error) {
    phong_status status = PHONG_OK;
    for (size_t m = 0; m < COUNT_OF(models); m++) {
        subject made = {0};
        for (size_t p = 0; p < COUNT_OF(pictures) && status == PHONG_OK; p++)
            status = run_case(session, &models[m], &made, pictures[p], error);
        phong_scene_destroy(made.scene);
        mesh_free(&made.arrays);
    }
    return status;
}
