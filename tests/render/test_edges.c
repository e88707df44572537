/* Which edges are drawn, how wide, and what hides them. */
#include "render/passes.h"
#include "render/pictures.h"
#include "render/props.h"

#include <string.h>

static const phong_color BLACK = {0};

/* Black edges on white surfaces and a white page, so that a pixel's darkness is its ink. */
static void use_ink(stage *s, phong_edges edges, float width) {
    s->view.edges = edges;
    s->view.edge_width = width;
    s->view.edge_color = &BLACK;
    s->view.gamma = PHONG_GAMMA_NONE;
    set_background(s, grey(1));
    for (size_t i = 0; i < s->model_count; i++)
        make_unlit(s->models[i], 0xffffff);
}

static double ink_at(phong_image image, double x, double y) {
    return 1 - pixel_at(image, (int)x, (int)y)[RED] / 255.0;
}

static double all_ink(phong_image image) {
    double sum = 0;
    for (int y = 0; y < image.height; y++)
        for (int x = 0; x < image.width; x++)
            sum += ink_at(image, x, y);
    return sum;
}

/* x and y in pixels from the top left corner, and the depth. */
static vec project(const stage *s, vec point) {
    phong_calibration lens;
    assert_ok(phong_calibrate(s->scene, &s->camera, s->view.width, s->view.height, &lens, &error));
    const double *m = lens.to_world;
    const vec d = minus(point, (vec){m[3], m[7], m[11]});
    const double depth = -dot(d, (vec){m[2], m[6], m[10]}), w = s->camera.ortho ? 1 : depth;
    return (vec){
        lens.intrinsics.cx + 0.5 + lens.intrinsics.fx * dot(d, (vec){m[0], m[4], m[8]}) / w,
        lens.intrinsics.cy + 0.5 - lens.intrinsics.fy * dot(d, (vec){m[1], m[5], m[9]}) / w, depth};
}

static double ink_on(const stage *s, phong_image image, vec point) {
    const vec at = project(s, point);
    return ink_at(image, at.x, at.y);
}

/* From -1 to 1. Each face has vertices of its own. */
static model *add_cube(stage *s) {
    model *m = add_model(s);
    const vec axes[3] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    for (int i = 0; i < 6; i++) {
        const vec out = times(i < 3 ? 1 : -1, axes[i % 3]), u = axes[(i + 1) % 3],
                  v = cross(out, u);
        POLYGON(m, combine((vec){1, -1, -1}, out, u, v), combine((vec){1, 1, -1}, out, u, v),
                combine((vec){1, 1, 1}, out, u, v), combine((vec){1, -1, 1}, out, u, v));
    }
    s->camera.eye = (vec){3.1, 2.6, 5.3};
    s->view.width = s->view.height = 150;
    return m;
}

STAGE_TEST(polygons_have_no_diagonals) {
    use_pixel_camera(s, 100, 50);
    model *m = add_model(s);
    add_rectangle(m, 5, 5, 45, 45, 0);
    POLYGON(m, {55, -5, 0}, {55, -45, 0}, {95, -45, 0}, {95, -25, 0}, {75, -25, 0}, {75, -5, 0});
    use_ink(s, PHONG_EDGES_POLYGON, 2);
    assert_near(all_ink(draw(s)), 2 * (160 + 160), 4);
}

STAGE_TEST(a_flat_seam_is_a_polygon_edge_but_no_feature) {
    use_pixel_camera(s, 50, 50);
    model *m = add_model(s);
    POLYGON(m, {5, -5, 0}, {5, -45, 0}, {45, -45, 0});
    POLYGON(m, {45, -45, 0}, {45, -5, 0}, {5, -5, 0});
    use_ink(s, PHONG_EDGES_POLYGON, 2);
    assert_near(ink_at(draw(s), 25, 25), 1, 0);
    s->view.edges = PHONG_EDGES_FEATURE;
    assert_near(all_ink(draw(s)), 2 * 160, 2);
    reverse_face(m, 1);
    assert_near(all_ink(draw(s)), 2 * 160, 2);
    POLYGON(m, {45, -45, 0}, {5, -45, 0}, {5, -5, 0}); /* each is now listed with both windings */
    POLYGON(m, {45, -45, 0}, {45, -5, 0}, {5, -5, 0});
    assert_near(all_ink(draw(s)), 2 * 160, 2);
    POLYGON(m, {45, -45, 0}, {5, -5, 0}, {25, -25, -9}); /* a fin makes it a junction */
    assert_near(ink_at(draw(s), 25, 25), 1, 0);
}

/* The ink down each column of pixels, times the cosine of the slope. Pixels that sample a
 * slanting stroke leave a ripple of up to an eighth. */
static void assert_even_width(phong_image image, double slope, double width) {
    for (int x = 40; x < 100; x++) {
        double sum = 0;
        for (int y = 0; y < image.height; y++)
            sum += ink_at(image, x, y);
        assert_near(sum / hypot(1, slope), width, 0.125);
    }
}

/* The faces of a valley rise toward the eye on both sides. It also crosses tiles. */
STAGE_TEST(a_crease_keeps_its_width_at_any_slope) {
    static const float widths[] = {0.5F, 1, 2.5F, 9};
    use_pixel_camera(s, 140, 140);
    for (int i = 0; i < 16; i++) {
        const double slope = 0.06 * i, rise = i / 4 % 2 ? 900 : -900;
        const vec from = {-930, -70 + 1000 * slope, -2000}, to = {1070, -70 - 1000 * slope, -2000};
        clear_models(s);
        model *m = add_model(s);
        POLYGON(m, from, to, {70, 400, rise - 2000});
        POLYGON(m, to, from, {70, -540, rise - 2000});
        use_ink(s, PHONG_EDGES_FEATURE, widths[i % 4]);
        assert_even_width(draw(s), slope, widths[i % 4]);
    }
}

STAGE_TEST(the_angle_decides_what_is_a_crease) {
    use_pixel_camera(s, 50, 50);
    model *m = add_model(s);
    const double drop = -20 * tan(15 * DEGREE); /* so they are 30 degrees apart */
    POLYGON(m, {25, -5, 0}, {5, -25, drop}, {25, -45, 0});
    POLYGON(m, {25, -45, 0}, {45, -25, drop}, {25, -5, 0});
    use_ink(s, PHONG_EDGES_FEATURE, 2);
    assert_near(ink_at(draw(s), 25, 25), 0, 0);
    s->view.edge_angle = 29;
    assert_near(ink_at(draw(s), 25, 25), 1, 0);
    s->view.edge_angle = 30;
    assert_near(ink_at(draw(s), 25, 25), 0, 0);
    m->mesh.instance_count = 1; /* stretched, they are 56 degrees apart */
    m->mesh.transforms = (const double[16]){1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 2, 0, 0, 0, 0, 1};
    assert_near(ink_at(draw(s), 25, 25), 1, 0);
}

STAGE_TEST(a_cube_shows_nine_edges_and_glass_shows_twelve) {
    model *m = add_cube(s);
    use_ink(s, PHONG_EDGES_FEATURE, 3);
    for (int glass = 0; glass < 2; glass++) {
        m->material.transparency = glass ? 0.7F : 0;
        const phong_image image = draw(s);
        for (int i = 0; i < 12; i++) {
            double p[3];
            p[i % 3] = 0.1;
            p[(i + 1) % 3] = i / 3 % 2 ? 1 : -1;
            p[(i + 2) % 3] = i / 6 ? 1 : -1;
            assert_near(ink_on(s, image, (vec){p[0], p[1], p[2]}), glass || i >= 3, 0);
        }
    }
}

STAGE_TEST(culled_faces_have_no_edges) {
    use_pixel_camera(s, 50, 50);
    model *m = add_model(s);
    add_rectangle(m, 5, 5, 45, 45, 0);
    reverse_face(m, 0);
    use_ink(s, PHONG_EDGES_POLYGON, 2);
    assert_near(all_ink(draw(s)), 2 * 160, 2);
    s->view.cull = PHONG_CULL_BACK;
    assert_near(all_ink(draw(s)), 0, 0);
}

STAGE_TEST(a_round_outline_is_unbroken_and_even) {
    model *m = add_model(s);
    enum { STEPS = 70 };
    for (uint32_t i = 0; i <= STEPS; i++)
        for (uint32_t j = 0; j < STEPS; j++) {
            const double down = M_PI * i / STEPS, round = 2 * M_PI * j / STEPS;
            const uint32_t v =
                add_vertex(m, (vec){sin(down) * sin(round), cos(down), sin(down) * cos(round)});
            const uint32_t next = i * STEPS + (j + 1) % STEPS;
            if (i < STEPS)
                add_face(m, (uint32_t[]){v, v + STEPS, next + STEPS, next}, 4);
        }
    s->view.width = s->view.height = 200;
    s->camera.ortho = true;
    s->camera.ortho_height = 200.0 / 90;
    use_ink(s, PHONG_EDGES_FEATURE, 3);
    const phong_image image = draw(s);
    for (int y = 0; y < 200; y++)
        for (int x = 0; x < 200; x++)
            assert_near(ink_at(image, x, y), saturate(2 - fabs(hypot(x - 99.5, y - 99.5) - 90)),
                        0.3);
}

enum { SIDE = 160 };

/* Each point of each edge is held to the depths of the pixels round it. */
static void check_against_depths(stage *s, const model *m) {
    static float depths[SIDE][SIDE];
    static bool may_have_ink[SIDE][SIDE];
    const phong_image image = draw(s);
    phong_renderer *renderer = phong_renderer_create(&s->options, NULL);
    assert_ok(phong_render_passes(renderer, s->scene, &s->view, &(phong_passes){.depth = depths[0]},
                                  1, &error));
    phong_renderer_destroy(renderer);
    memset(may_have_ink, 0, sizeof may_have_ink);
    int shown_points = 0, hidden_points = 0;
    const uint32_t *corners = m->indices;
    for (size_t face = 0; face < m->mesh.face_count; corners += m->face_sizes[face++])
        for (uint32_t i = 0; i < 64 * m->face_sizes[face]; i++) {
            const vec a = position_at(&m->mesh, corners[i / 64]),
                      b = position_at(&m->mesh, corners[(i / 64 + 1) % m->face_sizes[face]]);
            const vec at = project(s, plus(a, times(i % 64 / 64.0, minus(b, a))));
            const int x = (int)at.x, y = (int)at.y;
            assert_true(x >= 2 && y >= 2 && x < SIDE - 2 && y < SIDE - 2);
            bool is_hidden = true;
            for (int k = 0; k < 25; k++) {
                const float depth = depths[y - 2 + k / 5][x - 2 + k % 5];
                is_hidden &= depth > 0 && depth < at.z - 0.06;
            }
            for (int k = 0; !is_hidden && k < 25; k++)
                may_have_ink[y - 2 + k / 5][x - 2 + k % 5] = true;
            hidden_points += is_hidden;
            if (depths[y][x] == 0 || depths[y][x] > at.z) {
                assert_true(ink_at(image, x, y) > 0.75);
                shown_points++;
            }
        }
    for (int i = 0; i < SIDE * SIDE; i++)
        assert_true(may_have_ink[i / SIDE][i % SIDE] ||
                    pixel_at(image, i % SIDE, i / SIDE)[RED] == 255);
    assert_true(shown_points > 3000 && hidden_points > 3000);
}

STAGE_TEST(edges_are_hidden_just_where_the_surface_is_nearer) {
    const model *ring = add_ring(s, 14, 7);
    use_ink(s, PHONG_EDGES_POLYGON, 2);
    s->view.width = s->view.height = SIDE;
    s->camera.fov = 40;
    check_against_depths(s, ring);
    s->camera.ortho = true;
    check_against_depths(s, ring);
}

STAGE_TEST(any_scale_and_place_give_the_same_picture) {
    static const double places[][2] = {{1e-6, 0}, {1e9, 0}, {0.01, 5e6}, {-1, 0}};
    model *m = add_cube(s);
    use_ink(s, PHONG_EDGES_FEATURE, 2);
    m->material.single_sided = true;
    const vec eye = s->camera.eye;
    for (size_t i = 0; i < sizeof places / sizeof *places; i++) {
        const double k = places[i][0], shift = places[i][1];
        m->mesh.instance_count = 0;
        s->camera.eye = eye;
        s->camera.target = (vec){0};
        const phong_image plain = draw(s);
        m->mesh.instance_count = 1;
        m->mesh.transforms = (const double[16]){k, 0, 0, shift, 0, k, 0, 0, 0, 0, k, 0, 0, 0, 0, 1};
        s->camera.target = (vec){shift, 0, 0};
        s->camera.eye = plus(s->camera.target, times(fabs(k), eye));
        assert_true(compare(plain, draw(s)).worst <= 1);
        m->mesh.transforms = NULL;
    }
}

STAGE_TEST(instances_have_edges_and_hide_each_other) {
    use_pixel_camera(s, 80, 50);
    model *m = add_model(s);
    add_rectangle(m, 5, 5, 45, 35, 0);
    m->mesh.instance_count = 2;
    m->mesh.transforms = (const double[32]){1, 0, 0, 0,  0, 1, 0, 0,   0, 0, 1, 0, 0, 0, 0, 1,
                                            1, 0, 0, 20, 0, 1, 0, -10, 0, 0, 1, 5, 0, 0, 0, 1};
    use_ink(s, PHONG_EDGES_POLYGON, 2);
    assert_near(all_ink(draw(s)), 2 * (140 + 140 - 20 - 20), 6);
}

STAGE_TEST(edges_that_pass_the_eye_are_clipped) {
    add_cube(s);
    use_ink(s, PHONG_EDGES_FEATURE, 3);
    s->camera = (phong_camera){.eye = {0.6, 0.5, 0.3}, .target = {0.7, 0.7, -1}, .fov = 100};
    const phong_image image = draw(s);
    for (int i = 0; i < 10; i++)
        assert_near(ink_on(s, image, (vec){1, 1, -0.1 - 0.1 * i}), 1, 0);
    assert_near(ink_on(s, image, (vec){0.5, 0.5, -1}), 0, 0);
    s->camera.near = 0.7;
    s->camera.far = 1.1;
    const phong_image sliced = draw(s);
    assert_near(ink_on(s, sliced, (vec){1, 1, -0.1}), 0, 0);
    assert_near(ink_on(s, sliced, (vec){1, 1, -0.5}), 1, 0);
    assert_near(ink_on(s, sliced, (vec){1, 1, -0.95}), 0, 0);
}

STAGE_TEST(edges_follow_a_mesh_that_deforms) {
    use_pixel_camera(s, 50, 50);
    model *m = add_model(s);
    add_rectangle(m, 5, 5, 45, 45, 0);
    m->mesh.deforms = true;
    use_ink(s, PHONG_EDGES_POLYGON, 2);
    assert_near(all_ink(draw(s)), 2 * 160, 2);
    for (int i = 0; i < 12; i++)
        m->positions[i] /= 2;
    assert_ok(phong_scene_deform(s->scene, 0, &m->mesh, &error));
    assert_near(all_ink(redraw(s)), 2 * 80, 2);
}

STAGE_TEST(a_stroke_on_a_transparent_page_has_no_rim) {
    use_pixel_camera(s, 130, 50);
    add_rectangle(add_model(s), 10, 10, 62.5, 40, 0); /* its stroke reaches an empty tile */
    const phong_color red = phong_hex(0xc80000);
    s->view.edges = PHONG_EDGES_POLYGON;
    s->view.edge_color = &red;
    s->view.edge_width = 6;
    const phong_image image = draw(s);
    assert_int_equal(rgba_at(image, 64, 25), 0xc80000ff);
    assert_int_equal(rgba_at(image, 65, 25) | 1, 0xc8000081);
    assert_int_equal(rgba_at(image, 66, 25), 0);
}

STAGE_TEST(only_the_colour_pass_changes) {
    static shown plain;
    add_still_life(s, 12);
    s->view.samples = 4;
    s->view.width = WIDTH;
    s->view.height = HEIGHT;
    build_scene(s);
    draw_all(s);
    plain = seen;
    s->view.edges = PHONG_EDGES_POLYGON;
    draw_all(s);
    assert_memory_equal(&plain.data, &seen.data, sizeof seen.data);
    assert_memory_equal(plain.albedo, seen.albedo, sizeof seen.albedo);
    assert_memory_not_equal(plain.color, seen.color, sizeof seen.color);
}

STAGE_TEST(threads_and_instruction_sets_agree) {
    add_still_life(s, 20);
    s->view.width = s->view.height = 150;
    for (s->view.edges = PHONG_EDGES_POLYGON; s->view.edges <= PHONG_EDGES_FEATURE;
         s->view.edges++) {
        s->options.threads = 1;
        const phong_image alone = draw(s);
        s->options.threads = 3;
        assert_same_picture(alone, draw(s));
        check_instruction_sets(s);
    }
}

STAGE_TEST(bad_fields_are_refused) {
    const phong_color not_a_color = {NAN};
    const phong_view views[] = {{.edges = (phong_edges)3},
                                {.edges = PHONG_EDGES_POLYGON, .edge_width = NAN},
                                {.edges = PHONG_EDGES_POLYGON, .edge_width = 65},
                                {.edges = PHONG_EDGES_FEATURE, .edge_angle = -1},
                                {.edges = PHONG_EDGES_FEATURE, .edge_color = &not_a_color}};
    add_cube(s);
    phong_renderer *renderer = phong_renderer_create(&s->options, NULL);
    for (size_t i = 0; i < sizeof views / sizeof *views; i++) {
        phong_error error;
        phong_image image = {0};
        assert_int_equal(phong_render(renderer, build_scene(s), &views[i], &image, &error),
                         PHONG_ERROR_ARGUMENT);
        assert_non_null(strstr(error.message, "edge"));
    }
    phong_renderer_destroy(renderer);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        stage_test(polygons_have_no_diagonals),
        stage_test(a_flat_seam_is_a_polygon_edge_but_no_feature),
        stage_test(a_crease_keeps_its_width_at_any_slope),
        stage_test(the_angle_decides_what_is_a_crease),
        stage_test(a_cube_shows_nine_edges_and_glass_shows_twelve),
        stage_test(culled_faces_have_no_edges),
        stage_test(a_round_outline_is_unbroken_and_even),
        stage_test(edges_are_hidden_just_where_the_surface_is_nearer),
        stage_test(any_scale_and_place_give_the_same_picture),
        stage_test(instances_have_edges_and_hide_each_other),
        stage_test(edges_that_pass_the_eye_are_clipped),
        stage_test(edges_follow_a_mesh_that_deforms),
        stage_test(a_stroke_on_a_transparent_page_has_no_rim),
        stage_test(only_the_colour_pass_changes),
        stage_test(threads_and_instruction_sets_agree),
        stage_test(bad_fields_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
