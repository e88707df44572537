/* Depth, normal, mask, id and albedo, against rays of our own and plain geometry. */
#include "render/passes.h"
#include "render/pictures.h"
#include "render/props.h"

#include <string.h>

static shown seen_before;

static void add_ring_on_floor(stage *s) {
    add_ring(s, 12, 6);
    add_floor(s, 1.7, -0.25, 3, 2);
}

STAGE_TEST(perspective_and_orthographic_views) {
    add_ring_on_floor(s);
    assert_matches_rays(s);
    s->view.world_normals = true;
    assert_matches_rays(s);
    s->camera.ortho = true;
    s->camera.ortho_height = 4;
    assert_matches_rays(s);
    s->camera.eye = (vec){-300, -400, 500};
    assert_matches_rays(s);
}

STAGE_TEST(near_and_far_clip_every_pass) {
    add_ring_on_floor(s);
    s->camera.near = 4.6;
    s->camera.far = 6;
    assert_matches_rays(s);
    s->camera = (phong_camera){{0.1, 0.2, 0.1}, {1, -0.2, 1}, {0, 1, 0}, .fov = 80};
    assert_matches_rays(s);
}

static void move_models(stage *s, double scale, vec offset) {
    for (size_t i = 0; i < s->model_count; i++)
        for (size_t v = 0; v < s->models[i]->mesh.vertex_count; v++) {
            const vec moved = plus(times(scale, position_at(&s->models[i]->mesh, v)), offset);
            memcpy(s->models[i]->positions + 3 * v, &moved, sizeof moved);
        }
    s->camera.eye = plus(times(scale, s->camera.eye), offset);
    s->camera.target = plus(times(scale, s->camera.target), offset);
}

STAGE_TEST(at_any_scale_and_far_from_the_origin) {
    add_ring_on_floor(s);
    move_models(s, 1e-6, (vec){0});
    assert_matches_rays(s);
    move_models(s, 1e15, (vec){0});
    assert_matches_rays(s);
    move_models(s, 1e-9, (vec){5e6, 300, -4e6});
    assert_matches_rays(s);
}

STAGE_TEST(principal_points_off_centre_and_pixels_that_are_not_square) {
    add_ring_on_floor(s);
    s->camera.intrinsics = (phong_intrinsics){70, 110, 20.25, 35.5, WIDTH, HEIGHT};
    assert_matches_rays(s);
    phong_calibration found;
    assert_ok(phong_calibrate(s->scene, &s->camera, WIDTH, HEIGHT, &found, &error));
    assert_near(found.intrinsics.fy, 110, 1e-12);
    assert_near(found.intrinsics.cx, 20.25, 1e-12);
    seen_before = seen;
    s->camera = phong_camera_at(found.to_world);
    s->camera.intrinsics = found.intrinsics;
    assert_matches_rays(s);
    assert_memory_equal(seen.data.id, seen_before.data.id, sizeof seen.data.id);
    s->camera.intrinsics = (phong_intrinsics){900, 600, -20, 250, 400, 400};
    assert_matches_rays(s);
}

STAGE_TEST(instances_and_polygons_keep_their_numbers) {
    static const double PLACES[3][16] = {
        {0.5, 0, 0, -1, 0, 0.5, 0, 0.5, 0, 0, 0.5, 0, 0, 0, 0, 1},
        {1, 0, 0, 0, 0, 1, 0, 90, 0, 0, 1, 0, 0, 0, 0, 1},
        {-0.6, 0, 0, 1, 0, 0, 0.4, 0.5, 0, -0.5, 0, 0, 0, 0, 0, 1}};
    model *ring = add_ring(s, 10, 5), *flat = add_model(s);
    ring->mesh.instance_count = 3;
    ring->mesh.transforms = PLACES[0];
    POLYGON(flat, {0, -1, 0}, {0, -1, 0}, {1, -1, 0}); /* with no area, but with a number */
    POLYGON(flat, {-2, -1, 1}, {-1, -1, 2}, {1, -1, 1}, {1, -1, -1}, {0, -1, -2}, {-2, -1, -1});
    assert_matches_rays(s);
}

/* ---- The same whatever else changes ---- */

STAGE_TEST(samples_shading_and_threads_change_no_data) {
    add_still_life(s, 24);
    build_scene(s);
    draw_all(s);
    seen_before = seen;
    for (s->view.samples = 4; s->view.samples <= 16; s->view.samples *= 4) {
        s->options.threads++;
        s->view.shading = s->view.samples == 4 ? PHONG_PHONG : PHONG_GOURAUD;
        s->view.gamma = 2.2F;
        set_background(s, grey(1));
        draw_all(s);
        assert_memory_equal(&seen.data, &seen_before.data, sizeof seen.data);
    }
}

STAGE_TEST(a_pass_is_the_same_alone) {
    add_ring_on_floor(s);
    for (int round = 0; round < 4; round++) {
        s->view.samples = round % 2 ? 4 : 1;
        s->models[0]->material.transparency = round < 2 ? 0 : 0.7F;
        build_scene(s);
        draw_all(s);
        seen_before = seen;
        memset(&seen, 0x55, sizeof seen);
        draw_passes(s, &(phong_passes){.albedo = image_of(seen.albedo)});
        draw_passes(s, &(phong_passes){.normal = image_of(seen.data.normal)});
        draw_passes(s, &(phong_passes){.depth = seen.data.depth[0]});
        draw_passes(s, &(phong_passes){.mask = seen.data.mask[0]});
        draw_passes(s, &(phong_passes){.id = seen.data.id[0][0]});
        assert_memory_equal(&seen.data, &seen_before.data, sizeof seen.data);
        assert_memory_equal(seen.albedo, seen_before.albedo, sizeof seen.albedo);
        assert_same_picture(redraw(s), image_of(seen_before.color));
    }
}

/* ---- Alpha and albedo ---- */

/* Two texels side by side, at depth 90, before a wall at depth 100. */
static model *add_pane(stage *s, uint32_t left, uint32_t right) {
    use_pixel_camera(s, WIDTH, HEIGHT);
    add_rectangle(add_model(s), 0, 0, 60, 50, 0);
    model *pane = add_model(s);
    add_rectangle(pane, 0, 0, 40, 50, 10);
    for (size_t i = 0; i < 4; i++)
        set_uv(pane, 0, i, i >= 2, i == 0 || i == 3);
    const uint32_t texture = add_texture(s, 2, 1);
    set_texel(s, texture, 0, 0, left);
    set_texel(s, texture, 1, 0, right);
    pane->material.maps[PHONG_MAP_DIFFUSE] = (phong_map){texture, .nearest = true};
    return pane;
}

static void assert_pane_shows(stage *s, bool left, bool right) {
    build_scene(s);
    for (s->view.samples = 1; s->view.samples <= 4; s->view.samples *= 4) {
        draw_all(s);
        assert_pixel(10, 20, left ? 90 : 100, left, 0);
        assert_pixel(30, 20, right ? 90 : 100, right, 0);
        assert_pixel(70, 20, 0, -1, -1);
    }
}

STAGE_TEST(a_surface_shows_where_its_alpha_reaches_its_cut_off_or_a_half) {
    phong_material *m = &add_pane(s, 0xffffff60, 0xffffffc0)->material;
    assert_pane_shows(s, false, true);
    m->transparency = 0.4F;
    assert_pane_shows(s, false, false);
    m->alpha = PHONG_ALPHA_IGNORE;
    assert_pane_shows(s, true, true);
    m->transparency = 0.6F;
    assert_pane_shows(s, false, false);
    m->transparency = 0;
    m->transmission = 1;
    assert_pane_shows(s, false, false);
    m->transmission = 0;
    m->alpha = PHONG_ALPHA_CUT_OUT;
    m->alpha_cutoff = 0.2F;
    assert_pane_shows(s, true, true);
    m->alpha_cutoff = 0.6F;
    assert_pane_shows(s, false, true);
    m->alpha_cutoff = 0.9F;
    assert_pane_shows(s, false, false);
}

STAGE_TEST(albedo_is_the_diffuse_colour_and_normals_come_before_maps) {
    phong_material *m = &add_pane(s, 0x204060ff, 0xe0a080ff)->material;
    m->diffuse = grey(1);
    m->emissive = grey(0.3F);
    m->maps[PHONG_MAP_NORMAL] = m->maps[PHONG_MAP_OCCLUSION] = m->maps[PHONG_MAP_DIFFUSE];
    add_three_lights(s);
    for (m->workflow = PHONG_CLASSIC; m->workflow <= PHONG_METALLIC_ROUGHNESS; m->workflow++) {
        m->metallic = 1;
        build_scene(s);
        draw_all(s);
        assert_int_equal(rgba_at(image_of(seen.albedo), 10, 20), 0x204060ff);
        assert_int_equal(rgba_at(image_of(seen.albedo), 30, 20), 0xe0a080ff);
        assert_int_equal(rgba_at(image_of(seen.albedo), 50, 20), 0xcc7744ff);
        assert_int_equal(rgba_at(image_of(seen.albedo), 70, 20), 0);
        assert_near(seen.data.normal[20][10][0], 127.5, 0.5);
        assert_near(seen.data.normal[20][10][1], 127.5, 0.5);
        assert_int_equal(seen.data.normal[20][10][2], 255);
    }
}

/* ---- Normalising ---- */

static vec transformed(const double m[16], vec p) {
    return plus(
        combine(p, (vec){m[0], m[4], m[8]}, (vec){m[1], m[5], m[9]}, (vec){m[2], m[6], m[10]}),
        (vec){m[3], m[7], m[11]});
}

STAGE_TEST(normalising_moves_the_scene_by_the_matrix_that_it_gives) {
    add_ring_on_floor(s);
    move_models(s, 30, (vec){5e6, 300, -4e6});
    build_scene(s);
    draw_all(s);
    seen_before = seen;
    double m[16];
    assert_ok(phong_scene_normalize(s->scene, m, &error));
    const phong_scene_info info = phong_scene_describe(s->scene);
    assert_near(length(plus(info.min, info.max)), 0, 1e-6);
    assert_near(largest(minus(info.max, info.min)), 1, 1e-6);
    assert_near(info.up.z, 1, 0);
    assert_near(m[9], m[0], 0); /* Y turns into Z, and X stays */
    s->camera = (phong_camera){transformed(m, s->camera.eye), transformed(m, s->camera.target),
                               .fov = s->camera.fov};
    draw_all(s);
    int moved = 0;
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++)
            moved += fabs(seen.data.depth[y][x] - m[0] * seen_before.data.depth[y][x]) > 1e-4;
    assert_in_range(moved, 0, 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        stage_test(perspective_and_orthographic_views),
        stage_test(near_and_far_clip_every_pass),
        stage_test(at_any_scale_and_far_from_the_origin),
        stage_test(principal_points_off_centre_and_pixels_that_are_not_square),
        stage_test(instances_and_polygons_keep_their_numbers),
        stage_test(samples_shading_and_threads_change_no_data),
        stage_test(a_pass_is_the_same_alone),
        stage_test(a_surface_shows_where_its_alpha_reaches_its_cut_off_or_a_half),
        stage_test(albedo_is_the_diffuse_colour_and_normals_come_before_maps),
        stage_test(normalising_moves_the_scene_by_the_matrix_that_it_gives),

    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
