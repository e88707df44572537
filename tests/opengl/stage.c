#include "opengl/stage.h"

#include "base/memory.h"
#include "peer/compare.h"
#include "peer/context.h"
#include "peer/interior.h"
#include "peer/patterns.h"

const phong_light stage_lights[3] = {
    {PHONG_DIRECTIONAL, .direction = {1, -2, -2}, .color = {1, 0.9F, 0.7F}, .intensity = 0.5},
    {PHONG_POINT, .position = {2, 0.5, 1}, .color = {0.5F, 0.7F, 1}, .intensity = 1.5,
     .attenuation = {0.5, 0.3, 0.4}},
    {PHONG_SPOT, .position = {0.5, 2, 2.5}, .direction = {-0.6, -1.9, -2}, .color = {1, 1, 1},
     .intensity = 4, .attenuation = {0, 0, 1}, .inner = 6, .outer = 16}};

stage default_stage(void) {
    return (stage){
        .shape = MESH_POT,
        .triangles = 1500,
        .material = {.diffuse = phong_hex(0xcc8855),
                     .specular = {0.5F, 0.45F, 0.4F},
                     .shininess = 24},
        .ambient = {0.12F, 0.1F, 0.15F},
        .camera = {.eye = {1.6, 1.5, 3}, .target = {0, 0.05, 0}, .fov = 28},
        .view = {.width = 331,
                 .height = 250,
                 .samples = 1,
                 .rig = PHONG_RIG_NONE,
                 .lights = stage_lights,
                 .light_count = COUNT_OF(stage_lights)},
    };
}

void move_inside(stage *set) {
    static const phong_light lamp = {PHONG_POINT, .position = {0.1, 0.1, 0}, .color = {1, 1, 1},
                                     .intensity = 0.5, .attenuation = {0.3, 0, 1}};
    set->shape = MESH_CORAL;
    set->triangles = 500;
    set->camera = (phong_camera){.eye = {0.3, 0.1, 0.2}, .target = {0, 0.3, -1}, .fov = 120};
    set->view.lights = &lamp;
    set->view.light_count = 1;
}

/* Drops one run of faces in three. */
static void open_up(triangle_mesh *arrays) {
    size_t kept = 0;
    for (size_t i = 0; i < 3 * arrays->triangle_count; i++)
        if (i / 3 / 50 % 3 != 0)
            arrays->indices[kept++] = arrays->indices[i];
    arrays->triangle_count = kept / 3;
}

static float *paint(const triangle_mesh *arrays) {
    float *colors = ph_alloc(3 * arrays->vertex_count, sizeof *colors);
    assert_non_null(colors);
    for (size_t i = 0; colors && i < 3 * arrays->vertex_count; i++)
        colors[i] = 0.55F + 0.45F * sinf(7 * arrays->positions[i]);
    return colors;
}

static void make_world(const stage *set, world *all) {
    if (set->interior) {
        assert_ok(interior_generate(&set->material, set->texture_side, all, &error));
        return;
    }
    *all = (world){{{.material = set->material}}, 1};
    world_part *part = &all->parts[0];
    assert_ok(mesh_generate(set->shape, set->triangles, &part->arrays, &error));
    if (set->open)
        open_up(&part->arrays);
    if (set->painted)
        part->arrays.colors = paint(&part->arrays);
    if (set->texture_side)
        assert_ok(pattern_generate(PATTERN_MOSAIC, set->texture_side, &part->texture, &error));
}

static void draw_with_phong(const world *all, const phong_view *view, phong_image *image) {
    phong_scene *scene = world_scene(all, NULL);
    phong_renderer *renderer = phong_renderer_create(NULL, NULL);
    assert_true(scene && renderer);
    assert_ok(phong_render(renderer, scene, view, image, &error));
    phong_renderer_destroy(renderer);
    phong_scene_destroy(scene);
}

static void draw_with_opengl(const world *all, const phong_view *view, peer_pipeline pipeline,
                             const phong_image *image) {
    phong_error failure = {0};
    peer *opengl = peer_create(all, view, pipeline, &failure);
    if (!opengl)
        fail_msg("%s", failure.message);
    assert_ok(peer_render(opengl, view->camera, image->pixels, &error));
    peer_destroy(opengl);
}

static phong_image draw(const stage *set, bool with_opengl) {
    world all;
    make_world(set, &all);
    phong_view view = set->view;
    view.camera = &set->camera;
    view.ambient = &set->ambient;

    phong_image image = {ph_alloc((size_t)view.width * (size_t)view.height, 4), view.width,
                         view.height};
    assert_non_null(image.pixels);
    if (with_opengl)
        draw_with_opengl(&all, &view, set->pipeline, &image);
    else
        draw_with_phong(&all, &view, &image);
    world_free(&all);
    return image;
}

/* llvmpipe rounds its filter's weights and its mip-maps, and picks a rough level for four pixels at
 * once. That level also decides where square texels end. A level that is a half out would put the
 * mean above 2. */
static difference limits_with_texture(const stage *set) {
    const bool nearest = set->material.maps[PHONG_MAP_DIFFUSE].nearest;
    if (set->texture_side <= STAGE_SMALL_TEXTURE)
        return (difference){
            .coverage = 0.0002, .outliers = 0.01, .mean = 0.5, .smooth = nearest ? 255 : 6};
    return (difference){.coverage = 0.0002,
                        .outliers = 0.12,
                        .mean = 1.2,
                        .smooth = set->view.samples > 1 ? 24 : 6};
}

static tolerance tolerance_for(const stage *set) {
    const phong_view *view = &set->view;
    const int edge_step = view->shading == PHONG_FLAT ? 0 : 24;
    if (set->texture_side)
        return (tolerance){limits_with_texture(set), edge_step};
    /* Each renderer chooses where in a pixel it shades. */
    if (view->samples > 1)
        return (tolerance){{.coverage = 0.0002, .outliers = 0.04, .mean = 0.6, .smooth = 24}, 24};
    /* llvmpipe approximates the sRGB curve, and often rounds to the next level. */
    const double mean = view->gamma == PHONG_GAMMA_SRGB ? 0.5 : 0.01;
    return (tolerance){{.coverage = 0.0002, .outliers = 0.0003, .mean = mean, .smooth = 1},
                       edge_step};
}

phong_status compare_stages(const stage *ours, const stage *theirs, phong_error *error) {
    const phong_image got = draw(ours, false), wanted = draw(theirs, true);
    const phong_status status =
        compare_pictures(&got, wanted.pixels, ours->view.gamma, tolerance_for(ours), error);
    free(got.pixels);
    free(wanted.pixels);
    return status;
}

void assert_agrees_in_every_shading(stage set) {
    static const char *const names[] = {"phong", "gouraud", "flat"};
    for (int shading = PHONG_PHONG; shading <= PHONG_FLAT; shading++) {
        set.view.shading = (phong_shading)shading;
        phong_error error;
        if (compare_stages(&set, &set, &error) != PHONG_OK)
            fail_msg("%s shading: %s", names[shading], error.message);
    }
}

int start_opengl(__attribute__((unused)) void **state) {
    assert_ok(opengl_start(2, &error));
    print_message("%s on %s\n", opengl_version(), opengl_renderer());
    return 0;
}
