#include "scene/scene.h"
#include "support/check.h"

#include <stdlib.h>
#include <string.h>

typedef struct measures {
    phong_scene_info info; /* only its numbers */
    size_t open_edges;     /* that no triangle runs along the other way */
    dvec3 area;            /* the sum of the triangles' normals, each as long as its area */
    double volume;
    double widest; /* degrees between a triangle's normal and the normal of one of its corners */
} measures;

static int compare_edges(const void *a, const void *b) { return memcmp(a, b, sizeof(uint32_t[2])); }

static size_t count_open_edges(const uint32_t *corners, size_t count) {
    uint32_t(*edges)[2] = test_malloc(count * sizeof *edges);
    for (size_t i = 0; i < count; i++) {
        edges[i][0] = corners[i];
        edges[i][1] = corners[i % 3 == 2 ? i - 2 : i + 1];
    }
    qsort(edges, count, sizeof *edges, compare_edges);
    size_t open = 0;
    for (size_t i = 0; i < count; i++) {
        assert_true(i == 0 || compare_edges(edges[i - 1], edges[i]) != 0);
        const uint32_t reverse[2] = {edges[i][1], edges[i][0]};
        open += !bsearch(reverse, edges, count, sizeof *edges, compare_edges);
    }
    test_free(edges);
    return open;
}

static dvec3 corner_position(const mesh *m, size_t corner) {
    const uint32_t index = m->geometry.attributes[POSITIONS].indices[corner];
    return affine_point(&m->to_file, mesh_position(m, index));
}

static dvec3 corner_normal(const mesh *m, size_t corner) {
    const attribute *normals = &m->geometry.attributes[NORMALS];
    return dvec3_from(normals->values + 3 * (size_t)normals->indices[corner]);
}

static phong_scene *scene_of(const char *shape, const phong_smoothing *smoothing) {
    phong_scene *scene = phong_scene_create();
    assert_ok(phong_scene_add_shape(scene, shape, smoothing, &error));
    assert_ok(ph_scene_complete(scene, NULL, &error));
    return scene;
}

static measures measure(const char *shape, const phong_smoothing *smoothing) {
    phong_scene *scene = scene_of(shape, smoothing);
    const mesh *m = scene->meshes;
    const size_t corners = 3 * m->primitive_count;
    measures result = {phong_scene_describe(scene),
                       count_open_edges(m->geometry.attributes[POSITIONS].indices, corners)};
    for (size_t i = 0; i < corners; i += 3) {
        const dvec3 first = corner_position(m, i);
        const dvec3 doubled =
            dcross(dsub(corner_position(m, i + 1), first), dsub(corner_position(m, i + 2), first));
        result.area = dstep(result.area, doubled, 0.5);
        result.volume += ddot(first, doubled) / 6;
        for (size_t corner = i; corner < i + 3; corner++) {
            const double cosine = ddot(corner_normal(m, corner), dnormalize(doubled));
            result.widest = fmax(result.widest, acos(fmin(cosine, 1)) / radians(1));
        }
    }
    phong_scene_destroy(scene);
    return result;
}

static void assert_reaches(phong_scene_info info, dvec3 half) {
    assert_near(dlength(dsub(info.max, half)), 0, 1e-6);
    assert_near(dlength(dadd(info.min, half)), 0, 1e-6);
}

TEST(solids_are_watertight_and_wound_outward) {
    const char *const shapes[] = {"sphere:3", "sphere:7", "torus:3", "torus:9",
                                  "knot:3",   "knot:8",   "cube:2",  "cube:5"};
    for (size_t i = 0; i < sizeof shapes / sizeof *shapes; i++) {
        const measures solid = measure(shapes[i], NULL);
        assert_int_equal(solid.open_edges, 0);
        assert_true(solid.volume > 0);
        assert_true(solid.widest < 90);
    }
}

TEST(a_sphere_has_quads_between_triangles_at_its_poles) {
    const phong_scene_info info = measure("sphere:8", NULL).info;
    assert_int_equal(info.vertices, 3 * 8 + 2);
    assert_int_equal(info.polygons, 4 * 8);
    assert_int_equal(info.triangles, 2 * 8 + 2 * 2 * 8);
    assert_reaches(info, (dvec3){1, 1, 1});
}

TEST(round_shapes_are_finely_divided_by_default) {
    const measures sphere = measure("sphere", NULL), torus = measure("torus", NULL);
    assert_near(sphere.volume, 4 * M_PI / 3, 0.005);
    assert_near(torus.volume, 2 * M_PI * 0.7 * M_PI * 0.3 * 0.3, 0.005);
    assert_reaches(torus.info, (dvec3){1, 0.3, 1});
    assert_true(sphere.widest < 2 && torus.widest < 3 && measure("knot", NULL).widest < 5);
}

static double worst_sphere_normal(const phong_smoothing *smoothing) {
    phong_scene *scene = scene_of("sphere:6", smoothing);
    const mesh *m = scene->meshes;
    double worst = 0;
    for (size_t i = 0; i < 3 * m->primitive_count; i++)
        worst = fmax(worst, dlength(dsub(corner_normal(m, i), corner_position(m, i))));
    phong_scene_destroy(scene);
    return worst;
}

TEST(normals_are_exact_unless_the_caller_chooses_others) {
    assert_near(worst_sphere_normal(NULL), 0, 1e-6);
    assert_near(worst_sphere_normal(&(phong_smoothing){PHONG_NORMALS_UNIFORM}), 0.1, 0.09);
    assert_near(measure("sphere:6", &(phong_smoothing){.has_crease = true}).widest, 0, 0.1);
}

TEST(a_cube_has_sharp_edges_unless_the_crease_is_wide) {
    const measures cube = measure("cube", NULL);
    assert_int_equal(cube.info.vertices, 8);
    assert_int_equal(cube.info.polygons, 6);
    assert_near(cube.volume, 8, 1e-6);
    assert_near(cube.widest, 0, 0.1);
    assert_reaches(cube.info, (dvec3){1, 1, 1});
    assert_near(measure("cube", &(phong_smoothing){0, 180, true}).widest, 54.7, 0.1);
}

TEST(a_plane_faces_up) {
    assert_int_equal(measure("plane", NULL).info.polygons, 1);
    const measures plane = measure("plane:3", NULL);
    assert_int_equal(plane.info.polygons, 9);
    assert_int_equal(plane.open_edges, 12);
    assert_near(plane.area.y, 4, 1e-6);
    assert_reaches(plane.info, (dvec3){1, 0, 1});
}

static void assert_refused(const char *shape, phong_status status, const char *phrase) {
    phong_scene *scene = phong_scene_create();
    phong_error error = {0};
    assert_int_equal(phong_scene_add_shape(scene, shape, NULL, &error), status);
    assert_non_null(strstr(error.message, phrase));
    assert_int_equal(phong_scene_describe(scene).meshes, 0);
    phong_scene_destroy(scene);
}

TEST(bad_names_and_counts_are_explained) {
    assert_refused(NULL, PHONG_ERROR_ARGUMENT, "name");
    assert_refused("", PHONG_ERROR_ARGUMENT, "sphere, torus, cube, knot and plane");
    assert_refused("cubes:3", PHONG_ERROR_ARGUMENT, "\"cubes:3\"");
    const char *const bad[] = {"sphere:", "sphere:2", "sphere:-8", "sphere:8.5", "sphere:8:8"};
    for (size_t i = 0; i < sizeof bad / sizeof *bad; i++)
        assert_refused(bad[i], PHONG_ERROR_ARGUMENT, "from 3 to 8192 segments");
    assert_refused("cube:2049", PHONG_ERROR_ARGUMENT, "2048");
    assert_refused("plane:99999999999999999999999", PHONG_ERROR_ARGUMENT, "4096");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(solids_are_watertight_and_wound_outward),
        cmocka_unit_test(a_sphere_has_quads_between_triangles_at_its_poles),
        cmocka_unit_test(round_shapes_are_finely_divided_by_default),
        cmocka_unit_test(normals_are_exact_unless_the_caller_chooses_others),
        cmocka_unit_test(a_cube_has_sharp_edges_unless_the_crease_is_wide),
        cmocka_unit_test(a_plane_faces_up),
        cmocka_unit_test(bad_names_and_counts_are_explained),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
