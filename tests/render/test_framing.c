/* Fitted cameras fill the picture and crop nothing. */
#include "render/pictures.h"
#include "render/props.h"

static const int sizes[][2] = {{64, 64}, {120, 40}, {30, 110}};

static void add_long_and_lopsided(stage *s) {
    add_ring(s, 14, 8);
    POLYGON(add_model(s), {0, 0, 0}, {4, 1.5, 0.5}, {4, 0.7, -0.6}, {0, -0.3, -0.4});
    build_scene(s);
}

static void fit(stage *s, const phong_framing *framing) {
    const double aspect = (double)s->view.width / s->view.height;
    assert_ok(phong_frame_scene(s->scene, framing, aspect, &s->camera, &error));
}

/* How far the vertices reach from the middle of the picture, where 1 is its border. */
static double reach(const stage *s, phong_camera camera) {
    const vec back = unit(minus(camera.eye, camera.target)), right = unit(cross(camera.up, back));
    const double aspect = (double)s->view.width / s->view.height;
    double most = 0;
    for (size_t i = 0; i < s->model_count; i++)
        for (size_t v = 0; v < s->models[i]->mesh.vertex_count; v++) {
            const vec p = minus(position_at(&s->models[i]->mesh, v), camera.eye);
            const double depth = -dot(p, back);
            assert_true(depth > camera.near);
            const double half =
                camera.ortho ? camera.ortho_height / 2 : depth * tan(camera.fov / 2 * DEGREE);
            const double x = dot(p, right) / aspect, y = dot(p, cross(back, right));
            most = fmax(most, fmax(fabs(x), fabs(y)) / half);
        }
    return most;
}

static phong_framing random_framing(stage *s, int trial, uint64_t *seed) {
    s->view.width = sizes[trial % 3][0];
    s->view.height = sizes[trial % 3][1];
    phong_framing framing = {.camera.ortho = trial % 2};
    framing.camera.fov = random_between(seed, 5, 90);
    framing.azimuth = random_between(seed, -400, 400);
    framing.elevation = fmin(fmax(random_between(seed, -130, 130), -90), 90);
    return framing;
}

STAGE_TEST(any_aspect_angle_and_lens) {
    add_long_and_lopsided(s);
    s->view.samples = 16;
    uint64_t seed = 1;
    for (int trial = 0; trial < 90; trial++) {
        const phong_framing framing = random_framing(s, trial, &seed);
        fit(s, &framing);
        assert_near(reach(s, s->camera), 0.92, 0.08);
        const extent e = extent_of(redraw(s));
        const double filled = fmax((double)(e.right - e.left) / s->view.width,
                                   (double)(e.bottom - e.top) / s->view.height);
        assert_near(filled, 0.9, 0.1);
    }
}

STAGE_TEST(a_turntable_has_room_at_every_angle) {
    add_long_and_lopsided(s);
    uint64_t seed = 2;
    for (int trial = 0; trial < 60; trial++) {
        phong_framing framing = random_framing(s, trial, &seed);
        framing.turntable = true;
        fit(s, &framing);
        double most = 0;
        for (int degrees = 0; degrees < 360; degrees += 5)
            most = fmax(most, reach(s, phong_turn_camera(s->scene, s->camera, degrees)));
        assert_near(most, 0.9, 0.1);
    }
}

static void assert_seen_from(const phong_camera *camera, vec direction) {
    assert_near(dot(unit(minus(camera->eye, camera->target)), unit(direction)), 1, 1e-9);
}

STAGE_TEST(azimuth_starts_at_the_front_and_grows_toward_x) {
    add_long_and_lopsided(s);
    const vec ups[] = {{0, 1, 0}, {0, 0, 1}}, fronts[] = {{0, 0, 1}, {0, -1, 0}};
    for (int i = 0; i < 2; i++) {
        assert_ok(phong_scene_set_up(s->scene, ups[i], &error));
        fit(s, &(phong_framing){.elevation = 45});
        assert_seen_from(&s->camera, plus(fronts[i], ups[i]));
        s->camera = phong_turn_camera(s->scene, s->camera, 90);
        assert_seen_from(&s->camera, plus((vec){1, 0, 0}, ups[i]));
        fit(s, &(phong_framing){.azimuth = 90, .distance = 7});
        assert_seen_from(&s->camera, (vec){1, 0, 0});
        assert_near(length(minus(s->camera.eye, s->camera.target)), 7, 1e-9);
    }
}

STAGE_TEST(the_view_from_a_pole_continues_those_beside_it) {
    add_long_and_lopsided(s);
    for (int sign = -1; sign <= 1; sign += 2) {
        fit(s, &(phong_framing){.azimuth = 35, .elevation = sign * 89.999});
        const phong_image beside = redraw(s);
        fit(s, &(phong_framing){.azimuth = 35, .elevation = sign * 90});
        assert_near(compare(beside, redraw(s)).mean, 0, 2);
    }
}

STAGE_TEST(no_camera_means_the_default_framing) {
    add_long_and_lopsided(s);
    add_three_lights(s);
    const phong_framing framing = phong_default_framing();
    fit(s, &framing);
    const phong_image fitted = redraw(s);
    s->view.camera = NULL;
    assert_same_picture(fitted, redraw(s));
}

STAGE_TEST(a_given_eye_and_target_stay_put) {
    add_long_and_lopsided(s);
    fit(s, &(phong_framing){{{1, 9, 3}, {1, 0, 3}}, .has_eye = true, .has_target = true});
    assert_near(length(minus(s->camera.eye, (vec){1, 9, 3})), 0, 0);
    assert_near(length(minus(s->camera.target, (vec){1, 0, 3})), 0, 0);
    assert_true(extent_of(redraw(s)).count > 0); /* though it looks straight down the up axis */
}

STAGE_TEST(a_single_point_can_be_framed) {
    POLYGON(add_model(s), {3, 4, 5});
    s->view.camera = NULL;
    s->view.point_size = 4;
    assert_int_equal(pixel_at(draw(s), 48, 36)[ALPHA], 255);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        stage_test(any_aspect_angle_and_lens),
        stage_test(a_turntable_has_room_at_every_angle),
        stage_test(azimuth_starts_at_the_front_and_grows_toward_x),
        stage_test(the_view_from_a_pole_continues_those_beside_it),
        stage_test(no_camera_means_the_default_framing),
        stage_test(a_given_eye_and_target_stay_put),
        stage_test(a_single_point_can_be_framed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
