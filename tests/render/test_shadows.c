/* Shadow maps against the reference renderer's rays. */
#include "pictures.h"
#include "props.h"
#include "reference.h"

#include <stdlib.h>

enum { WIDTH = 144, HEIGHT = 112, SOFT_EDGE = 4 /* pixels */ };

typedef struct ray_picture {
    double rgba[HEIGHT][WIDTH][4];
    bool shadowed[HEIGHT][WIDTH];
} ray_picture;

static ray_picture *cast_rays(stage *s) {
    phong_mesh meshes[MAX_MODELS];
    for (size_t i = 0; i < s->model_count; i++)
        meshes[i] = s->models[i]->mesh;
    reference r = reference_create(meshes, s->model_count, s->textures, &s->view);
    ray_picture *rays = test_malloc(sizeof *rays);
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++) {
            double plain[4];
            s->view.shadows = false;
            reference_pixel(&r, x, y, 0, 0, plain);
            s->view.shadows = true;
            reference_pixel(&r, x, y, 0, 0, rays->rgba[y][x]);
            rays->shadowed[y][x] = rays->rgba[y][x][RED] < plain[RED];
        }
    reference_destroy(&r);
    return rays;
}

static bool is_near_an_edge(const ray_picture *rays, int x, int y) {
    for (int j = y - SOFT_EDGE; j <= y + SOFT_EDGE; j++)
        for (int i = x - SOFT_EDGE; i <= x + SOFT_EDGE; i++)
            if (i < 0 || i >= WIDTH || j < 0 || j >= HEIGHT ||
                rays->shadowed[j][i] != rays->shadowed[y][x])
                return true;
    return false;
}

/* For one light. The few pixels that may differ lie on silhouettes, or by the edge of a shadow that
 * is itself hidden. */
static void assert_shadows_match_rays(stage *s) {
    s->view.width = WIDTH;
    s->view.height = HEIGHT;
    ray_picture *rays = cast_rays(s);
    const phong_image image = draw(s);
    int checked[2] = {0}, wrong[2] = {0};
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++) {
            if (rays->rgba[y][x][ALPHA] == 0 || is_near_an_edge(rays, x, y))
                continue;
            checked[rays->shadowed[y][x]]++;
            wrong[rays->shadowed[y][x]] +=
                fabs(pixel_at(image, x, y)[RED] - rays->rgba[y][x][RED]) > 2;
        }
    test_free(rays);
    if (checked[0] < 1000 || checked[1] < 100 || wrong[0] > checked[0] / 100 ||
        wrong[1] > checked[1] / 100)
        fail_msg("shading %d: %d of %d lit pixels differ, and %d of %d in shadow", s->view.shading,
                 wrong[0], checked[0], wrong[1], checked[1]);
}

static void add_ring_over_floor(stage *s) {
    paint_at_random(add_ring(s, 18, 8), 1);
    add_floor(s, 2.4, -1.1, 2, 2);
    s->ambient = grey(0.1F);
    s->camera.eye = (vec){2.4, 3.2, 5.2};
    s->camera.target = (vec){0, -0.8, 0};
}

static void check_each_mode(stage *s) {
    for (s->view.shading = PHONG_PHONG; s->view.shading <= PHONG_FLAT; s->view.shading++)
        assert_shadows_match_rays(s);
}

STAGE_TEST(a_directional_light_in_every_mode) {
    add_ring_over_floor(s);
    add_light(s, PHONG_DIRECTIONAL, (vec){0.3, -2, 0.7});
    check_each_mode(s);
}

STAGE_TEST(a_spot_light_in_every_mode) {
    add_ring_over_floor(s);
    phong_light *spot = add_light(s, PHONG_SPOT, (vec){-0.5, 4, -0.6});
    spot->direction = (vec){0.9, -4, 1.4};
    spot->intensity = 20;
    check_each_mode(s);
}

STAGE_TEST(a_point_light_near_and_far_and_with_the_camera) {
    add_ring_over_floor(s);
    phong_light *light = add_light(s, PHONG_POINT, (vec){0});
    for (int i = 0; i < 3; i++) {
        const double distance = 4 * pow(200, i);
        light->position = times(distance, (vec){-0.15, 1, -0.3});
        light->intensity = distance * distance;
        assert_shadows_match_rays(s);
    }
    light->space = PHONG_CAMERA;
    light->position = (vec){-1, 4, -5};
    light->intensity = 20;
    assert_shadows_match_rays(s);
}

/* A block stands between the light and each wall, so every face of the cube has a shadow. */
STAGE_TEST(a_point_light_inside_a_room) {
    model *m = add_model(s);
    add_box(m, (vec){-2, -2, -2}, (vec){2, 2, 2});
    static const vec blocks[] = {{1, 0.2, -0.3},  {-1, -0.3, 0.2}, {0.3, 1, -0.2},
                                 {-0.2, -1, 0.3}, {0.2, -0.3, 1},  {-0.3, 0.2, -1}};
    const vec half = {0.22, 0.22, 0.22};
    for (int i = 0; i < 6; i++)
        add_box(m, minus(blocks[i], half), plus(blocks[i], half));
    add_light(s, PHONG_POINT, (vec){0.03, 0.02, -0.01})->intensity = 3;
    s->ambient = grey(0.1F);
    s->camera.fov = 85;
    for (int side = -1; side <= 1; side += 2) {
        s->camera.eye = times(side, (vec){0.6, 0.5, 0.7});
        assert_shadows_match_rays(s);
    }
}

STAGE_TEST(an_orthographic_camera_and_single_sided_faces) {
    add_ring_over_floor(s);
    model *roof = add_model(s); /* which turns its back on the light, and on the camera */
    POLYGON(roof, {-2, 1, -2}, {2, 1, -2}, {2, 1, 2}, {-2, 1, 2});
    roof->material.single_sided = s->models[0]->material.single_sided = true;
    add_light(s, PHONG_DIRECTIONAL, (vec){0.3, -2, 0.7});
    s->camera.ortho = true;
    s->camera.ortho_height = 4.5;
    assert_shadows_match_rays(s);
}

static model *add_pane_over_floor(stage *s) {
    model *pane = add_model(s);
    POLYGON(pane, {-1.3, 1, 0.3}, {1.3, 1, 0.3}, {1.3, 1, -2}, {-1.3, 1, -2});
    add_floor(s, 2.4, -1, 1, 2);
    add_light(s, PHONG_DIRECTIONAL, (vec){0, -2, 1.3});
    s->camera.eye = (vec){0, 2.5, 6};
    s->camera.target = (vec){0, -0.7, 0};
    return pane;
}

STAGE_TEST(cut_outs_cast_cut_out_shadows) {
    model *pane = add_pane_over_floor(s);
    for (size_t k = 0; k < 4; k++)
        set_uv(pane, 0, k, k == 1 || k == 2, k >= 2);
    const uint32_t texture = add_texture(s, 2, 2);
    set_texel(s, texture, 0, 0, 0xffffffff);
    set_texel(s, texture, 1, 1, 0xffffffff);
    pane->material.maps[PHONG_MAP_DIFFUSE] = (phong_map){texture, .nearest = true};
    pane->material.alpha = PHONG_ALPHA_CUT_OUT;
    pane->material.alpha_cutoff = 0.5F;
    assert_shadows_match_rays(s);
    const phong_image image = redraw(s);
    assert_int_equal(pixel_showing(s, image, (vec){0.6, -1, 1})[RED], 0);
    assert_true(pixel_showing(s, image, (vec){-0.6, -1, 1})[RED] > 150);
}

STAGE_TEST(glass_casts_a_shadow_only_if_it_is_half_opaque) {
    model *pane = add_pane_over_floor(s);
    s->view.shadows = true;
    pane->material.transparency = 0.4F;
    assert_int_equal(pixel_showing(s, draw(s), (vec){0, -1, 1})[RED], 0);
    pane->material.transparency = 0.6F;
    assert_true(pixel_showing(s, draw(s), (vec){0, -1, 1})[RED] > 150);
}

/* Nothing stands between a convex shape and a light, at any angle. */
STAGE_TEST(no_surface_shadows_itself) {
    static const char *const shapes[] = {"plane", "cube", "sphere", "sphere:8"};
    static const vec places[] = {{1, 9, 2}, {9, 1.5, 1}, {-3, 0.4, 9}, {1.6, 1.7, 1.5}};
    s->view.camera = NULL;
    s->view.samples = 4;
    for (int i = 0; i < 4 * 4 * 2; i++) {
        assert_ok(phong_scene_add_shape(build_scene(s), shapes[i % 4], NULL, &error));
        s->view.light_count = 0;
        phong_light *light =
            add_light(s, i / 16 ? PHONG_POINT : PHONG_DIRECTIONAL, places[i / 4 % 4]);
        light->direction = times(-1, places[i / 4 % 4]);
        light->intensity = PHONG_AUTO_INTENSITY;
        s->ambient = grey(0.1F);
        s->view.shadows = false;
        const phong_image plain = redraw(s);
        s->view.shadows = true;
        const difference d = compare(plain, redraw(s));
        if (d.worst > 2)
            fail_msg("%s under light %d differs by %d", shapes[i % 4], i / 4, d.worst);
    }
}

STAGE_TEST(a_shadow_starts_where_its_caster_stands) {
    add_floor(s, 2, 0, 1, 2);
    add_box(add_model(s), (vec){-0.5, 0, -0.5}, (vec){0.5, 1, 0.5});
    add_light(s, PHONG_DIRECTIONAL, (vec){0, -1, 1});
    s->view.shadows = true;
    s->view.width = s->view.height = 256;
    s->camera =
        (phong_camera){.eye = {0, 5, 0}, .up = {0, 0, -1}, .ortho = true, .ortho_height = 4};
    const phong_image image = draw(s);
    assert_true(pixel_at(image, 128, 128 + 31)[RED] > 150); /* the box's last row */
    for (int y = 128 + 32; y < 128 + 90; y++)
        assert_int_equal(pixel_at(image, 128, y)[RED], 0);
}

/* The wall has no thickness, and its shadow falls toward the camera's right. */
STAGE_TEST(a_soft_shadow_is_sharp_at_the_contact_and_lets_no_light_under_a_wall) {
    POLYGON(add_model(s), {-2, 0, -3}, {-2, 0, 1}, {2, 0, 1}, {2, 0, -3});
    POLYGON(add_model(s), {0, 0, -3}, {0, 0, 0}, {0, 1, 0}, {0, 1, -3});
    s->view =
        (phong_view){256, 256, 1, .camera = &s->camera, .rig = PHONG_RIG_SOFT, .shadows = true};
    s->camera = (phong_camera){.eye = {0, 5, -1},
                               .target = {0, 0, -1},
                               .up = {0, 0, -1},
                               .ortho = true,
                               .ortho_height = 4};
    const phong_image image = draw(s);
    const int dark = pixel_at(image, 150, 128)[RED], lit = pixel_at(image, 235, 128)[RED];
    assert_true(dark + 30 < lit);
    for (int x = 130; x < 150; x++)
        assert_near(pixel_at(image, x, 128)[RED], dark, 2);
    int blurred[2] = {0};
    for (int i = 0; i < 80; i++) {
        const int near = pixel_at(image, 136, 150 + i)[RED],
                  far = pixel_at(image, 155 + i, 140)[RED];
        blurred[0] += near > dark + 3 && near < lit - 3;
        blurred[1] += far > dark + 3 && far < lit - 3;
    }
    assert_true(blurred[0] > 0 && blurred[1] > 2 * blurred[0]);
}

STAGE_TEST(a_rig_casts_none_on_a_camera_inside_the_model) {
    add_box(add_model(s), (vec){-5, -5, -5}, (vec){5, 5, 5});
    s->view.rig = PHONG_RIG_STUDIO;
    const phong_image plain = draw(s);
    s->view.shadows = true;
    assert_true(brightest(plain, RED) > 100);
    assert_in_range(compare(plain, redraw(s)).worst, 0, 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        stage_test(a_directional_light_in_every_mode),
        stage_test(a_spot_light_in_every_mode),
        stage_test(a_point_light_near_and_far_and_with_the_camera),
        stage_test(a_point_light_inside_a_room),
        stage_test(an_orthographic_camera_and_single_sided_faces),
        stage_test(cut_outs_cast_cut_out_shadows),
        stage_test(glass_casts_a_shadow_only_if_it_is_half_opaque),
        stage_test(no_surface_shadows_itself),
        stage_test(a_shadow_starts_where_its_caster_stands),
        stage_test(a_soft_shadow_is_sharp_at_the_contact_and_lets_no_light_under_a_wall),
        stage_test(a_rig_casts_none_on_a_camera_inside_the_model),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
