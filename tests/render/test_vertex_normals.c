/* phong_vertex_normals, by hand and against the reference. */
#include "render/props.h"
#include "render/reference.h"

static void assert_direction(const float *normals, size_t corner, vec expected) {
    assert_near(length(minus(vec_at(normals, corner), unit(expected))), 0, 1e-4);
}

static void assert_corner(const model *m, size_t corner, vec expected) {
    float normals[3 * 16];
    assert_ok(phong_vertex_normals(&m->mesh, normals, &error));
    assert_direction(normals, corner, expected);
}

/* At vertex 0: a quad facing +Z, of area 6 and a right angle, and a triangle facing +Y, of area 1
 * and half a right angle. */
static model *add_fold(stage *s) {
    model *m = add_model(s);
    POLYGON(m, {0, 0, 0}, {2, 0, 0}, {2, 3, 0}, {0, 3, 0});
    add_face(m, (uint32_t[]){0, add_vertex(m, (vec){1, 0, 1}), 1}, 3);
    return m;
}

STAGE_TEST(each_weighting_counts_a_polygon_once) {
    model *m = add_fold(s);
    const double ratios[] = {[PHONG_NORMALS_AUTO] = 12,
                             [PHONG_NORMALS_UNIFORM] = 1,
                             [PHONG_NORMALS_ANGLE] = 2,
                             [PHONG_NORMALS_AREA] = 6};
    for (int weighting = 0; weighting < 4; weighting++) {
        m->mesh.smoothing.normals = (phong_normals)weighting;
        assert_corner(m, 0, (vec){0, 1, ratios[weighting]});
        assert_corner(m, 4, (vec){0, 1, ratios[weighting]});
        assert_corner(m, 2, (vec){0, 0, 1});
    }
}

STAGE_TEST(a_crease_keeps_sharper_edges) {
    model *m = add_fold(s);
    m->mesh.smoothing = (phong_smoothing){PHONG_NORMALS_UNIFORM, 89, true};
    assert_corner(m, 0, (vec){0, 0, 1});
    assert_corner(m, 4, (vec){0, 1, 0});
    m->mesh.smoothing.crease = 91;
    assert_corner(m, 0, (vec){0, 1, 1});
}

STAGE_TEST(a_neighbour_wound_the_other_way_is_negated) {
    model *m = add_fold(s);
    m->mesh.smoothing.normals = PHONG_NORMALS_UNIFORM;
    reverse_face(m, 1);
    assert_corner(m, 0, (vec){0, 1, 1});
    assert_corner(m, 4, (vec){0, -1, -1});
}

STAGE_TEST(a_sharp_edge_is_not_mistaken_for_opposite_winding) {
    model *m = add_fold(s);
    m->mesh.smoothing.normals = PHONG_NORMALS_UNIFORM;
    m->positions[13] = 0.8;
    m->positions[14] = 0.6; /* the triangle now faces (0, 0.6, -0.8) */
    assert_corner(m, 0, (vec){0, 0.6, 0.2});
}

STAGE_TEST(a_sum_that_vanishes_gives_way_to_the_face) {
    model *m = add_model(s);
    POLYGON(m, {0, 0, 0}, {1, 0, 0}, {0, 1, 0});
    add_face(m, (uint32_t[]){0, 2, 1}, 3);
    assert_corner(m, 0, (vec){0, 0, 1});
    assert_corner(m, 3, (vec){0, 0, -1});
}

STAGE_TEST(arrays_join_by_index_not_by_position) {
    model *m = add_fold(s);
    m->indices[4] = add_vertex(m, (vec){0, 0, 0});
    assert_corner(m, 0, (vec){0, 0, 1});
}

STAGE_TEST(given_normals_count_where_they_are_usable) {
    model *m = add_fold(s);
    for (size_t i = 0; i < 5; i++)
        set_normal(m, i, (vec){2, -2, -2});
    assert_corner(m, 0, (vec){-1, 1, 1}); /* they all oppose the winding */
    set_normal(m, 1, (vec){0, 3, 4});
    set_normal(m, 2, (vec){NAN, 0, 1});
    set_normal(m, 3, (vec){0});
    assert_corner(m, 1, (vec){0, 3, 4});
    assert_corner(m, 2, (vec){0, 0, 1});
    assert_corner(m, 3, (vec){0, 0, 1});
    m->mesh.smoothing.normals = PHONG_NORMALS_UNIFORM;
    assert_corner(m, 1, (vec){0, 1, 1});
}

static void check_every_smoothing(model *m) {
    float *normals = test_malloc(m->corner_count * sizeof(float[3]));
    const double creases[] = {1, 25, 40, 100, 180};
    for (int i = 0; i < 20; i++) {
        m->mesh.smoothing = (phong_smoothing){(phong_normals)(i % 4), creases[i / 4], true};
        assert_ok(phong_vertex_normals(&m->mesh, normals, &error));
        vec *expected = reference_normals(&m->mesh);
        /* The angle at a warped quad's corner may be measured in space or in the quad's plane. */
        const bool by_angle = i % 4 == PHONG_NORMALS_AUTO || i % 4 == PHONG_NORMALS_ANGLE;
        for (size_t corner = 0; corner < m->corner_count; corner++)
            assert_near(length(minus(vec_at(normals, corner), expected[corner])), 0,
                        by_angle ? 1e-3 : 1e-6);
        test_free(expected);
    }
    test_free(normals);
}

STAGE_TEST(a_lumpy_ring_matches_the_reference_however_it_is_wound) {
    model *ring = add_ring(s, 11, 7);
    check_every_smoothing(ring);
    uint64_t seed = 1;
    for (size_t face = 0; face < ring->mesh.face_count; face++)
        if (random_between(&seed, 0, 1) < 0.4)
            reverse_face(ring, face);
    check_every_smoothing(ring);
}

/* A cone whose sides all lean 45 degrees. A crease leaves each side with its near neighbours. */
TEST(a_vertex_shared_by_100000_faces) {
    enum { SIDES = 100000 };
    float(*positions)[3] = test_calloc(SIDES + 1, sizeof *positions);
    uint32_t(*indices)[3] = test_malloc(SIDES * sizeof *indices);
    float *normals = test_malloc(SIDES * sizeof(float[9]));
    positions[SIDES][2] = 1;
    for (uint32_t i = 0; i < SIDES; i++) {
        positions[i][0] = (float)cos(2 * M_PI * i / SIDES);
        positions[i][1] = (float)sin(2 * M_PI * i / SIDES);
        indices[i][0] = SIDES;
        indices[i][1] = i;
        indices[i][2] = (i + 1) % SIDES;
    }
    phong_mesh cone = {SIDES + 1, (float *)positions, .face_count = SIDES,
                       .indices = (uint32_t *)indices};
    assert_ok(phong_vertex_normals(&cone, normals, &error));
    for (size_t i = 0; i < SIDES; i++)
        assert_direction(normals, 3 * i, (vec){0, 0, 1});
    cone.smoothing = (phong_smoothing){.crease = 40, .has_crease = true};
    assert_ok(phong_vertex_normals(&cone, normals, &error));
    for (size_t i = 0; i < SIDES; i++) {
        const vec side = unit((vec){positions[i][0], positions[i][1], 1});
        assert_true(dot(vec_at(normals, 3 * i), side) > cos(40 * DEGREE));
    }
    test_free(positions);
    test_free(indices);
    test_free(normals);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        stage_test(each_weighting_counts_a_polygon_once),
        stage_test(a_crease_keeps_sharper_edges),
        stage_test(a_neighbour_wound_the_other_way_is_negated),
        stage_test(a_sharp_edge_is_not_mistaken_for_opposite_winding),
        stage_test(a_sum_that_vanishes_gives_way_to_the_face),
        stage_test(arrays_join_by_index_not_by_position),
        stage_test(given_normals_count_where_they_are_usable),
        stage_test(a_lumpy_ring_matches_the_reference_however_it_is_wound),
        cmocka_unit_test(a_vertex_shared_by_100000_faces),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
