/* A description that makes no sense gets an error of one line, and harms nothing. */
#include "render/pictures.h"
#include "render/props.h"
#include "render/textures.h"

#include <string.h>

static void check_refusal(phong_status status, phong_error error, const char *what) {
    if (status == PHONG_OK || error.status != status || !error.message[0] ||
        strchr(error.message, '\n'))
        fail_msg("%s gave status %d and \"%s\"", what, status, error.message);
}

/* The call passes &error, which this declares. */
#define assert_refused(call)                                                                       \
    do {                                                                                           \
        phong_error error = {0};                                                                   \
        const phong_status status = (call);                                                        \
        check_refusal(status, error, #call);                                                       \
    } while (0)

/* Sets a field for one call, which passes the stage and an error. */
#define assert_refused_with(call, field, ...)                                                      \
    do {                                                                                           \
        const __typeof__(field) kept = (field);                                                    \
        phong_error error = {0};                                                                   \
        (field) = __VA_ARGS__;                                                                     \
        const phong_status status = call(s, &error);                                               \
        check_refusal(status, error, #field " = " #__VA_ARGS__);                                   \
        assert_int_equal(call(s, NULL), status);                                                   \
        (field) = kept;                                                                            \
        assert_int_equal(call(s, NULL), PHONG_OK);                                                 \
    } while (0)

static phong_status render(stage *s, phong_error *error) {
    phong_renderer *renderer = phong_renderer_create(&s->options, NULL);
    phong_image image = {0};
    const phong_status status = phong_render(renderer, s->scene, &s->view, &image, error);
    assert_true((status == PHONG_OK) == (image.pixels != NULL));
    phong_image_free(&image);
    phong_renderer_destroy(renderer);
    return status;
}

static model *set_scene(stage *s) {
    add_three_lights(s);
    model *ring = add_ring(s, 6, 4);
    build_scene(s);
    return ring;
}

STAGE_TEST(bad_views) {
    set_scene(s);
    assert_refused_with(render, s->view.width, -1);
    assert_refused_with(render, s->view.height, PHONG_MAX_SIZE + 1);
    assert_refused_with(render, s->view.samples, 2);
    assert_refused_with(render, s->view.shading, (phong_shading)3);
    assert_refused_with(render, s->view.quads, (phong_quads)2);
    assert_refused_with(render, s->view.cull, (phong_cull)-1);
    assert_refused_with(render, s->view.rig, (phong_rig)99);
    assert_refused_with(render, s->view.gamma, -2);
    assert_refused_with(render, s->view.gamma, NAN);
    assert_refused_with(render, s->view.point_size, NAN);
    assert_refused_with(render, s->ambient.g, NAN);
    s->view.material_fields = PHONG_SET_SHININESS;
    assert_refused_with(render, s->view.material.shininess, -1);
}

STAGE_TEST(bad_cameras) {
    set_scene(s);
    assert_refused_with(render, s->camera.eye, s->camera.target);
    assert_refused_with(render, s->camera.eye.x, NAN);
    assert_refused_with(render, s->camera.target.y, INFINITY);
    assert_refused_with(render, s->camera.up.z, NAN);
    assert_refused_with(render, s->camera.fov, 180);
    assert_refused_with(render, s->camera.fov, -5);
    s->camera.near = 3;
    assert_refused_with(render, s->camera.far, 2);
    assert_refused_with(render, s->camera.near, NAN);
    s->camera.ortho = true;
    assert_refused_with(render, s->camera.ortho_height, -1);
}

STAGE_TEST(bad_lights) {
    set_scene(s);
    assert_refused_with(render, s->view.lights, NULL);
    assert_refused_with(render, s->lights[0].kind, (phong_light_kind)7);
    assert_refused_with(render, s->lights[0].direction.x, NAN);
    assert_refused_with(render, s->lights[1].position.x, INFINITY);
    assert_refused_with(render, s->lights[1].intensity, NAN);
    assert_refused_with(render, s->lights[1].color.b, NAN);
    assert_refused_with(render, s->lights[1].attenuation[2], 0);
    assert_refused_with(render, s->lights[1].attenuation[0], -1);
    assert_refused_with(render, s->lights[2].inner, 50);
}

/* A mesh that is refused must leave the scene as it was. */
static phong_status add_mesh(stage *s, phong_error *error) {
    const phong_scene_info before = phong_scene_describe(s->scene);
    const phong_status status = phong_scene_add_mesh(s->scene, &s->models[0]->mesh, error);
    const phong_scene_info after = phong_scene_describe(s->scene);
    if (status != PHONG_OK)
        assert_true(after.triangles == before.triangles &&
                    after.instances.count == before.instances.count &&
                    after.materials.count == before.materials.count);
    return status;
}

STAGE_TEST(bad_meshes) {
    model *m = set_scene(s);
    assert_refused_with(add_mesh, m->mesh.double_positions, NULL);
    assert_refused_with(add_mesh, m->mesh.vertex_count, 0);
    assert_refused_with(add_mesh, m->mesh.face_count, 0);
    assert_refused_with(add_mesh, m->indices[5], (uint32_t)m->mesh.vertex_count);
    assert_refused_with(add_mesh, m->mesh.indices, NULL);
    assert_refused_with(add_mesh, m->face_sizes[1], UINT32_MAX);
    assert_refused_with(add_mesh, m->mesh.instance_count, 1);
    assert_refused_with(add_mesh, m->mesh.smoothing.normals, (phong_normals)9);
    assert_refused_with(add_mesh, m->mesh.smoothing, (phong_smoothing){0, NAN, true});
    assert_refused_with(add_mesh, m->material.shininess, NAN);
    assert_refused_with(add_mesh, m->material.transparency, 2);
    double transform[16] = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1};
    m->mesh.transforms = transform;
    m->mesh.instance_count = 1;
    assert_refused_with(add_mesh, transform[3], NAN);
}

STAGE_TEST(bad_maps) {
    const uint32_t texture = add_confetti(s, 2, 2);
    phong_material *m = &set_scene(s)->material;
    for (phong_map *map = m->maps; map < m->maps + PHONG_MAP_KINDS; map++) {
        map->texture = texture;
        assert_refused_with(add_mesh, map->texture, texture + 1);
        assert_refused_with(add_mesh, map->texture, UINT32_MAX);
        assert_refused_with(add_mesh, map->wrap_u, (phong_wrap)3);
        assert_refused_with(add_mesh, map->wrap_v, (phong_wrap)-1);
        assert_refused_with(add_mesh, map->transform[0], NAN);
        assert_refused_with(add_mesh, map->transform[5], INFINITY);
        assert_refused_with(add_mesh, map->strength, NAN);
    }
    assert_refused_with(add_mesh, m->alpha, (phong_alpha)4);
    assert_refused_with(add_mesh, m->alpha_cutoff, NAN);
    assert_refused_with(add_mesh, m->workflow, (phong_workflow)3);
    assert_refused_with(add_mesh, m->transmission, 1.5F);
    assert_refused_with(add_mesh, m->metallic, -1);
    assert_refused_with(add_mesh, m->roughness, NAN);
}

/* A texture that is refused must not take up a number. */
static phong_status add_first_texture(stage *s, phong_error *error) {
    phong_scene *scene = phong_scene_create();
    uint32_t number = 0;
    const phong_status status = phong_scene_add_texture(scene, &s->textures[0], &number, error);
    if (status != PHONG_OK)
        assert_int_equal(phong_scene_add_texture(scene, &s->textures[1], &number, NULL), PHONG_OK);
    assert_int_equal(number, 1);
    phong_scene_destroy(scene);
    return status;
}

STAGE_TEST(bad_textures) {
    uint32_t number = add_confetti(s, 3, 2);
    add_confetti(s, 1, 1);
    phong_image *image = &s->textures[0];
    assert_refused_with(add_first_texture, image->pixels, NULL);
    assert_refused_with(add_first_texture, image->width, 0);
    assert_refused_with(add_first_texture, image->height, -1);
    assert_refused_with(add_first_texture, image->width, PHONG_MAX_TEXTURE_SIZE + 1);
    assert_refused_with(add_first_texture, image->height, INT32_MAX);
    assert_refused_with(add_first_texture, image->stride, 11);
    assert_refused(phong_scene_add_texture(NULL, image, &number, &error));
    assert_refused(phong_scene_add_texture(build_scene(s), NULL, &number, &error));
    assert_refused(phong_scene_add_texture(s->scene, image, NULL, &error));
}

STAGE_TEST(a_face_with_a_non_finite_corner_is_dropped_with_a_warning) {
    model *m = set_scene(s);
    const phong_image clean = redraw(s);
    POLYGON(m, {0, 0, 0}, {NAN, 1, 0}, {9, 9, 9});
    POLYGON(m, {0, 0, 0}, {1, 1, 0}, {9, INFINITY, 9});
    assert_same_picture(clean, draw(s));
    assert_int_equal(phong_scene_describe(s->scene).warnings.count, 1);
}

STAGE_TEST(bad_calls_leave_the_renderer_working) {
    set_scene(s);
    phong_renderer *renderer = phong_renderer_create(&s->options, NULL);
    phong_image image = redraw(s), narrow = image, smaller = image;
    narrow.stride = 4 * (size_t)image.width - 1;
    smaller.height--;
    phong_scene *empty = phong_scene_create();
    assert_refused(phong_render(renderer, empty, NULL, &image, &error));
    assert_refused(phong_render(NULL, s->scene, &s->view, &image, &error));
    assert_refused(phong_render(renderer, NULL, &s->view, &image, &error));
    assert_refused(phong_render(renderer, s->scene, &s->view, NULL, &error));
    assert_refused(phong_render(renderer, s->scene, &s->view, &narrow, &error));
    assert_refused(phong_render(renderer, s->scene, &s->view, &smaller, &error));
    phong_image pair[2] = {0};
    const phong_view views[2] = {s->view, {.samples = 3}};
    assert_refused(phong_render_views(renderer, s->scene, views, pair, 2, &error));
    assert_null(pair[1].pixels);
    phong_image_free(&pair[0]);
    assert_ok(phong_render(renderer, s->scene, &s->view, &image, &error));
    assert_same_picture(image, redraw(s));
    phong_scene_destroy(empty);
    phong_renderer_destroy(renderer);
}

TEST(bad_renderers) {
    const phong_renderer_options options[] = {{.isa = "mmx"}, {.threads = -1}};
    for (int i = 0; i < 2; i++) {
        phong_error error = {0};
        assert_null(phong_renderer_create(&options[i], &error));
        check_refusal(error.status, error, "phong_renderer_create");
    }
}

STAGE_TEST(bad_framings_and_axes) {
    set_scene(s);
    const phong_framing framings[] = {{.elevation = 91}, {.azimuth = NAN}, {.distance = -1}};
    for (int i = 0; i < 3; i++)
        assert_refused(phong_frame_scene(s->scene, &framings[i], 1, &s->camera, &error));
    assert_refused(phong_frame_scene(s->scene, &(phong_framing){0}, 0, &s->camera, &error));
    assert_refused(phong_scene_set_up(s->scene, (vec){0}, &error));
    assert_refused(phong_scene_set_up(s->scene, (vec){NAN, 1, 0}, &error));
}

STAGE_TEST(bad_calls_of_the_lighting_model) {
    model *m = set_scene(s);
    const vec dart[] = {{0, 0, 0}, {2, 1, 0}, {0, 2, 0}, {1, 1, 0}};
    phong_terms terms;
    phong_quad_point point;
    assert_refused(phong_light_points(NULL, dart, dart, 1, &terms, &error));
    assert_refused(phong_light_points(&(phong_lighting){0}, NULL, dart, 1, &terms, &error));
    assert_refused(phong_light_quad(&(phong_lighting){0}, dart, dart, dart[0], &point, &error));
    assert_refused(phong_vertex_normals(&m->mesh, NULL, &error));
    m->indices[0] = UINT32_MAX;
    assert_refused(phong_vertex_normals(&m->mesh, m->normals, &error));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        stage_test(bad_views),
        stage_test(bad_cameras),
        stage_test(bad_lights),
        stage_test(bad_meshes),
        stage_test(bad_maps),
        stage_test(bad_textures),
        stage_test(a_face_with_a_non_finite_corner_is_dropped_with_a_warning),
        stage_test(bad_calls_leave_the_renderer_working),
        cmocka_unit_test(bad_renderers),
        stage_test(bad_framings_and_axes),
        stage_test(bad_calls_of_the_lighting_model),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
