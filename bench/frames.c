/* The cases of drawing: each subject at several sizes, with one sample and with four. */
#include "base/error.h"
#include "base/memory.h"
#include "peer/interior.h"
#include "peer/patterns.h"
#include "race.h"

#include <stdio.h>

enum { TEXTURE_SIDE = 1024 };

typedef enum subject_kind { PLAIN, TEXTURED, INTERIOR } subject_kind;

typedef struct subject {
    const char *name;
    subject_kind kind;
    mesh_shape shape;
    size_t triangles;
} subject;

static const subject subjects[] = {{"pot 6k", PLAIN, MESH_POT, 6000},
                                   {"coral 70k", PLAIN, MESH_CORAL, 70000},
                                   {"knot 1M", PLAIN, MESH_KNOT, 1000000},
                                   {"textured pot 15k", TEXTURED, MESH_POT, 15000},
                                   {"textured interior", INTERIOR}};

typedef struct picture {
    int width, height, samples;
} picture;

static const picture pictures[] = {{256, 256, 1}, {256, 256, 4},   {512, 512, 1},
                                   {512, 512, 4}, {1920, 1080, 1}, {1920, 1080, 4}};
enum { FIRST_TEXTURED_PICTURE = 2 };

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

/* A subject is made only when a case first wants it. */
typedef struct stage {
    world all;
    phong_scene *scene;
} stage;

static phong_status make_world(const subject *wanted, world *all, phong_error *error) {
    if (wanted->kind == INTERIOR)
        return interior_generate(&under_texture, TEXTURE_SIDE, all, error);
    *all = (world){{{.material = wanted->kind == PLAIN ? material : under_texture}}, 1};
    if (wanted->kind == TEXTURED)
        TRY(pattern_generate(PATTERN_MOSAIC, TEXTURE_SIDE, &all->parts[0].texture, error));
    return mesh_generate(wanted->shape, wanted->triangles, &all->parts[0].arrays, error);
}

static phong_status make_stage(const subject *wanted, stage *made, phong_error *error) {
    TRY(make_world(wanted, &made->all, error));
    made->scene = world_scene(&made->all, error);
    return made->scene ? PHONG_OK : error->status;
}

static phong_status run_case(bench *session, const subject *wanted, stage *made, picture size,
                             phong_error *error) {
    phong_view view = {size.width, size.height, size.samples};
    result row = wanted->kind == PLAIN ? (result){"Frames"} : (result){"Textured frames"};
    (void)snprintf(row.name, sizeof row.name, "%s, %dx%d, %d sample%s", wanted->name, view.width,
                   view.height, view.samples, view.samples > 1 ? "s" : "");
    if (!bench_wants(session, row.name))
        return PHONG_OK;
    if (!made->scene)
        TRY(make_stage(wanted, made, error));

    phong_framing framing = phong_default_framing();
    framing.turntable = true;
    phong_camera camera = interior_camera;
    if (wanted->kind != INTERIOR)
        TRY(phong_frame_scene(made->scene, &framing, (double)view.width / view.height, &camera,
                              error));
    view.camera = &camera;
    view.cull = session->two_sided ? PHONG_CULL_NONE : PHONG_CULL_BACK;
    view.ambient = &ambient;
    view.lights = lights;
    view.light_count = COUNT_OF(lights);
    TRY(race_frames(session, made->scene, &made->all, &view, &row, error));
    return report_add(&session->results, &row, error);
}

phong_status bench_frames(bench *session, phong_error *error) {
    phong_status status = PHONG_OK;
    for (const subject *wanted = subjects; wanted < subjects + COUNT_OF(subjects); wanted++) {
        stage made = {0};
        for (size_t p = wanted->kind == PLAIN ? 0 : FIRST_TEXTURED_PICTURE;
             p < COUNT_OF(pictures) && status == PHONG_OK; p++)
            status = run_case(session, wanted, &made, pictures[p], error);
        phong_scene_destroy(made.scene);
        world_free(&made.all);
    }
    return status;
}
