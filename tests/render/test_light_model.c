/* The reflection model at points and on a quad, against values worked by hand. */
#include "render/stage.h"

static const double tolerance = 1e-5;

static phong_lighting worked_lighting(const stage *s) {
    return (phong_lighting){.material = {.ambient = grey(0.2F),
                                         .has_ambient = true,
                                         .diffuse = grey(0.6F),
                                         .specular = grey(0.5F),
                                         .shininess = 10},
                            .ambient = grey(0.5F),
                            .lights = s->lights,
                            .light_count = s->view.light_count,
                            .eye = {0, -3, 4}};
}

static phong_terms at_origin_facing(phong_lighting lighting, vec normal) {
    phong_terms terms;
    assert_ok(phong_light_points(&lighting, &(vec){0}, &normal, 1, &terms, &error));
    return terms;
}

static phong_terms at_origin(phong_lighting lighting) {
    return at_origin_facing(lighting, (vec){0, 0, 1});
}

static void assert_total(phong_lighting lighting, double expected) {
    const phong_terms terms = at_origin(lighting);
    for (int i = 0; i < 3; i++) {
        assert_near(terms.total[i], expected, tolerance);
        assert_near(terms.ambient[i] + terms.diffuse[i] + terms.specular[i], expected, tolerance);
    }
}

STAGE_TEST(ambient_and_directional_light) {
    assert_total(worked_lighting(s), 0.1);
    add_light(s, PHONG_DIRECTIONAL, (vec){0, -0.6, -0.8})->intensity = 0.5;
    assert_total(worked_lighting(s), 0.59);
    const phong_terms terms = at_origin(worked_lighting(s));
    assert_near(terms.diffuse[0], 0.24, tolerance);
    assert_near(terms.specular[0], 0.25, tolerance);
}

STAGE_TEST(point_lights) {
    phong_light *light = add_light(s, PHONG_POINT, (vec){0, 0, 2});
    light->intensity = 4;
    phong_lighting blinn = worked_lighting(s);
    blinn.material.highlight = PHONG_HIGHLIGHT_BLINN;
    assert_total(worked_lighting(s), 0.753687);
    assert_total(blinn, 0.995245);
    light->position.z = 4;
    assert_total(worked_lighting(s), 0.263422);
    light->position = (vec){0, 3, -0.1};
    assert_total(worked_lighting(s), 0.1);
    *light = (phong_light){PHONG_POINT, .position = {1, 2, 2}, .color = grey(1), .intensity = 2,
                           .attenuation = {1, 0.5, 0.25}};
    assert_total(worked_lighting(s), 0.374024);
}

STAGE_TEST(a_spot_fades_by_the_square_between_its_cones) {
    phong_light *spot = add_light(s, PHONG_SPOT, (vec){0, 0, 1});
    spot->inner = acos(0.9) / DEGREE;
    spot->outer = acos(0.5) / DEGREE;
    const double cosines[] = {1, 0.9, 0.8, 0.6, 0.5, -1}, shares[] = {1, 1, 0.5625, 0.0625, 0, 0};
    for (int i = 0; i < 6; i++) {
        spot->direction = times(3, (vec){sin(acos(cosines[i])), 0, -cosines[i]});
        assert_near(at_origin(worked_lighting(s)).diffuse[0], 0.6 * shares[i], tolerance);
    }
}

STAGE_TEST(a_light_at_the_point_adds_nothing) {
    add_light(s, PHONG_POINT, (vec){0});
    add_light(s, PHONG_POINT, (vec){0})->attenuation[0] = 1;
    add_light(s, PHONG_SPOT, (vec){0})->direction.z = -1;
    assert_total(worked_lighting(s), 0.1);
}

STAGE_TEST(shininess_zero_is_all_or_nothing) {
    add_light(s, PHONG_DIRECTIONAL, (vec){0, -0.6, -0.8});
    phong_lighting lighting = worked_lighting(s);
    lighting.material.shininess = 0;
    lighting.eye = (vec){0, 1, 1};
    assert_near(at_origin(lighting).specular[0], 0.5, tolerance);
    lighting.eye = (vec){0, 2, 1}; /* more than a right angle from the reflection */
    assert_near(at_origin(lighting).specular[0], 0, 0);
}

STAGE_TEST(shininess_100000_keeps_its_shape) {
    add_light(s, PHONG_DIRECTIONAL, (vec){0, -0.6, -0.8});
    phong_lighting phong = worked_lighting(s);
    phong.material.shininess = 100000;
    phong_lighting blinn = phong;
    blinn.material.highlight = PHONG_HIGHLIGHT_BLINN;
    for (int step = 0; step < 40; step++) {
        const double off = step * 0.0004, angle = asin(0.6) + off;
        phong.eye = blinn.eye = (vec){0, -5 * sin(angle), 5 * cos(angle)};
        assert_near(at_origin(phong).specular[0], 0.5 * pow(cos(off), 100000), 1e-4);
        assert_near(at_origin(blinn).specular[0], 0.5 * pow(cos(off / 2), 100000), 1e-4);
    }
}

STAGE_TEST(normals_have_any_length_and_zero_faces_the_eye) {
    add_light(s, PHONG_DIRECTIONAL, (vec){0, 0, -1});
    assert_near(at_origin_facing(worked_lighting(s), (vec){0, 0, 250}).diffuse[0], 0.6, tolerance);
    assert_near(at_origin_facing(worked_lighting(s), (vec){0}).diffuse[0], 0.48, tolerance);
}

STAGE_TEST(colours_are_decoded_and_ambient_follows_diffuse) {
    phong_lighting lighting = worked_lighting(s);
    lighting.material = (phong_material){.diffuse = phong_hex(0xff8000), .emissive = grey(2)};
    assert_near(at_origin(lighting).ambient[1], 0.5 * 0.2158605, tolerance);
    assert_near(at_origin(lighting).total[0], 2.5, tolerance);
    lighting.gamma = PHONG_GAMMA_NONE;
    assert_near(at_origin(lighting).ambient[1], 0.5 * 128 / 255, tolerance);
}

/* Far from the origin, and a count that fills no vector. */
STAGE_TEST(each_of_many_points_gets_its_own_value) {
    enum { COUNT = 37 };
    add_light(s, PHONG_POINT, (vec){5e6, 0, 0})->intensity = 1e-4;
    phong_lighting lighting = worked_lighting(s);
    lighting.eye.x = 5e6;
    vec positions[COUNT], normals[COUNT];
    phong_terms terms[COUNT];
    for (int i = 0; i < COUNT; i++) {
        positions[i] = (vec){5e6 + 0.01 * (i + 1), 0, 0};
        normals[i] = (vec){-1, 0, 0};
    }
    assert_ok(phong_light_points(&lighting, positions, normals, COUNT, terms, &error));
    for (int i = 0; i < COUNT; i++)
        assert_near(terms[i].diffuse[2], 0.6 / (i + 1) / (i + 1), tolerance);
}

static phong_quad_point on_worked_quad(const stage *s, int first, vec point) {
    static const vec corners[] = {{0, 0, 0}, {4, 0, 0}, {3, 2, 0}, {1, 2, 0}};
    static const vec normals[] = {{0, 0, 1}, {0.6, 0, 0.8}, {0, 0.6, 0.8}, {-0.6, 0, 0.8}};
    vec turned_corners[4], turned_normals[4];
    for (int i = 0; i < 4; i++) {
        turned_corners[i] = corners[(i + first) % 4];
        turned_normals[i] = normals[(i + first) % 4];
    }
    phong_lighting lighting = worked_lighting(s);
    lighting.material = (phong_material){.diffuse = grey(0.8F), .has_ambient = true};
    phong_quad_point result;
    assert_ok(phong_light_quad(&lighting, turned_corners, turned_normals, point, &result, &error));
    return result;
}

STAGE_TEST(a_quad_is_bilinear_from_any_first_corner) {
    add_light(s, PHONG_POINT, (vec){2, 1, 3})->intensity = 10;
    const double uv[4][2] = {{0.25, 0.5}, {0.5, 0.75}, {0.75, 0.5}, {0.5, 0.25}};
    for (int first = 0; first < 4; first++) {
        const phong_quad_point in = on_worked_quad(s, first, (vec){1.25, 1, 0});
        assert_true(in.inside);
        assert_near(in.u, uv[first][0], tolerance);
        assert_near(in.v, uv[first][1], tolerance);
        assert_near(in.terms.total[0], 0.762952, tolerance);

        const phong_quad_point out = on_worked_quad(s, first, (vec){0.2, 1.8, 0});
        assert_false(out.inside);
        assert_near(out.terms.total[0], 0, 0);
        assert_true(on_worked_quad(s, first, (vec){3, 2, 0}).inside);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        stage_test(ambient_and_directional_light),
        stage_test(point_lights),
        stage_test(a_spot_fades_by_the_square_between_its_cones),
        stage_test(a_light_at_the_point_adds_nothing),
        stage_test(shininess_zero_is_all_or_nothing),
        stage_test(shininess_100000_keeps_its_shape),
        stage_test(normals_have_any_length_and_zero_faces_the_eye),
        stage_test(colours_are_decoded_and_ambient_follows_diffuse),
        stage_test(each_of_many_points_gets_its_own_value),
        stage_test(a_quad_is_bilinear_from_any_first_corner),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
