/* Faces that share edges cover each sample exactly once. On glass, a second hit shows as well. */
#include "render/pictures.h"
#include "render/props.h"

enum { WIDTH = 150, HEIGHT = 90 };
static const float transparency = 0.6F;
static const uint32_t solid = 0xffffffff, glass = 0xffffff66;

static void assert_covered_once(stage *s) {
    s->view.material = (phong_material){.emissive = grey(1)};
    s->view.material_fields = PHONG_SET_EMISSIVE | PHONG_SET_OPACITY;
    for (int i = 0; i < 6; i++) {
        s->view.samples = 1 << i / 2 * 2;
        s->view.material.transparency = i % 2 ? transparency : 0;
        const int missed =
            s->view.width * s->view.height - count_rgba(redraw(s), i % 2 ? glass : solid);
        if (missed)
            fail_msg("%d pixels of %s are wrong at %d samples", missed, i % 2 ? "glass" : "solid",
                     s->view.samples);
    }
}

static vec corner_of(const model *m, size_t corner) {
    return position_at(&m->mesh, m->indices[corner]);
}

/* Cuts a random triangle in three, at a point where samples may lie. That needs no snapping, so
 * even the thinnest sliver keeps its winding. */
static void split_a_triangle(model *m, uint64_t *seed) {
    const size_t first = 3 * (size_t)random_between(seed, 0, (double)m->mesh.face_count);
    const vec a = corner_of(m, first), b = corner_of(m, first + 1), c = corner_of(m, first + 2);
    const double u = random_between(seed, 0, 1), v = random_between(seed, 0, 1 - u);
    const double step = m->mesh.face_count % 4 == 0 ? 0.5 : 0.0625;
    vec p = combine((vec){u, v, 1 - u - v}, a, b, c);
    p = (vec){round(p.x / step) * step, round(p.y / step) * step, random_between(seed, -9, 9)};
    const vec pa = minus(a, p), pb = minus(b, p), pc = minus(c, p);
    if (cross(pa, pb).z < 0 || cross(pb, pc).z < 0 || cross(pc, pa).z < 0)
        return;
    uint32_t *old = m->indices + first;
    const uint32_t middle = add_vertex(m, p);
    add_face(m, (uint32_t[]){old[1], old[2], middle}, 3);
    add_face(m, (uint32_t[]){old[2], old[0], middle}, 3);
    old[2] = middle;
}

/* Triangles from a point to a circle, every other one wound backward. */
static void add_wheel(stage *s, vec hub, double radius, uint32_t spokes, uint64_t *seed) {
    model *m = add_model(s);
    add_vertex(m, hub);
    for (uint32_t i = 0; i < spokes; i++) {
        const double angle = 2 * M_PI * (i + random_between(seed, 0, 0.4)) / spokes;
        add_vertex(m, plus(hub, (vec){radius * cos(angle), radius * sin(angle), 0}));
        const uint32_t next = (i + 1) % spokes + 1;
        add_face(m, (uint32_t[]){0, i % 2 ? next : i + 1, i % 2 ? i + 1 : next}, 3);
    }
}

STAGE_TEST(slivers_with_corners_and_edges_on_samples) {
    use_pixel_camera(s, WIDTH, HEIGHT);
    for (uint64_t trial = 0; trial < 4; trial++) {
        clear_models(s);
        model *m = add_model(s);
        POLYGON(m, {0, 0, 0}, {0, -HEIGHT, 0}, {WIDTH, -HEIGHT, 0});
        add_face(m, (uint32_t[]){0, 2, add_vertex(m, (vec){WIDTH, 0, 0})}, 3);
        for (uint64_t seed = trial, i = 0; i < 20U << 2 * trial; i++)
            split_a_triangle(m, &seed);
        build_scene(s);
        assert_covered_once(s);
    }
}

STAGE_TEST(long_triangles_that_reach_far_outside_the_picture) {
    use_pixel_camera(s, WIDTH, HEIGHT);
    uint64_t seed = 1;
    for (int power = 0; power < 7; power++) {
        clear_models(s);
        add_wheel(s, (vec){64.5, -32.5, 0}, 400 * pow(5, power), power % 2 ? 4 : 101, &seed);
        build_scene(s);
        assert_covered_once(s);
    }
}

STAGE_TEST(triangles_smaller_than_a_pixel) {
    s->view.width = 23;
    s->view.height = 17;
    s->camera = (phong_camera){{0.3, 3, 0.9}, .up = {0, 1, 0}, .fov = 22};
    for (uint64_t seed = 0; seed < 2; seed++) {
        clear_models(s);
        add_floor(s, 1.4, 0, 100, seed);
        build_scene(s);
        assert_covered_once(s);
    }
}

/* Each size of triangle has a rasteriser of its own, so these mix one size with the next. */
STAGE_TEST(triangles_of_each_size_up_to_twelve_pixels) {
    s->view.width = s->view.height = 70;
    s->camera = (phong_camera){{0, 3, 0}, .up = {0.2, 0, -1}, .ortho = true, .ortho_height = 70};
    static const uint32_t cells[] = {100, 60, 32, 21, 15, 10};
    for (size_t i = 0; i < sizeof cells / sizeof *cells; i++) {
        clear_models(s);
        add_floor(s, 50, 0, cells[i], i);
        build_scene(s);
        assert_covered_once(s);
    }
}

STAGE_TEST(a_shell_seen_from_inside) {
    const char *const shapes[] = {"cube", "cube:9", "sphere:5", "sphere:48"};
    uint64_t seed = 1;
    for (int i = 0; i < 12; i++) {
        assert_ok(phong_scene_add_shape(build_scene(s), shapes[i % 4], NULL, &error));
        s->camera.eye = (vec){random_between(&seed, -0.3, 0.3), 0.1, 0.2};
        s->camera.target = (vec){0.1, random_between(&seed, -0.3, 0.5), i % 2 ? 0.5 : -0.1};
        s->camera.fov = random_between(&seed, 20, 150);
        s->camera.near = i < 4 ? 0.01 : 0;
        assert_covered_once(s);
    }
}

STAGE_TEST(a_floor_cut_by_the_near_and_far_planes) {
    for (uint64_t trial = 0; trial < 8; trial++) {
        clear_models(s);
        model *floor = add_floor(s, 30, 0, 2 + 3 * (uint32_t)trial, trial);
        make_unlit(floor, 0xffffff);
        floor->material.transparency = trial % 4 ? transparency : 0;
        s->camera = (phong_camera){{0.3, 1, 2}, .up = {0.2, 1, 0}, .fov = 80, .far = 9};
        s->camera.near = trial % 2 ? 1.7 : 0;
        assert_matches_reference(s);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        stage_test(slivers_with_corners_and_edges_on_samples),
        stage_test(long_triangles_that_reach_far_outside_the_picture),
        stage_test(triangles_smaller_than_a_pixel),
        stage_test(triangles_of_each_size_up_to_twelve_pixels),
        stage_test(a_shell_seen_from_inside),
        stage_test(a_floor_cut_by_the_near_and_far_planes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
