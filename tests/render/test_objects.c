/* A scene that has been changed gives the picture of one that was built so. */
#include "render/pictures.h"
#include "render/props.h"

#include <string.h>

static const double TURNED[16] = {0, 0, 1, 0.5, 0, 1, 0, 0.25, -1, 0, 0, 0, 0, 0, 0, 1};
static const double MIRRORED[16] = {-0.5, 0, 0, -1, 0, 0.5, 0, 1, 0, 0, 0.5, 0, 0, 0, 0, 1};

static model *add_lit_ring(stage *s) {
    add_three_lights(s);
    s->view.samples = 4;
    model *ring = add_ring(s, 24, 10);
    paint_at_random(ring, 1);
    return ring;
}

static phong_image draw_instances(stage *s, model *m, const double *transforms, size_t count) {
    m->mesh.transforms = transforms;
    m->mesh.instance_count = count;
    const phong_image picture = draw(s);
    m->mesh.instance_count = 0;
    return picture;
}

STAGE_TEST(a_move_replaces_the_one_before) {
    model *ring = add_lit_ring(s);
    const phong_image expected = draw_instances(s, ring, TURNED, 1), unmoved = draw(s);
    assert_true(compare(expected, unmoved).worst > 50);
    assert_ok(phong_scene_move(s->scene, 0, 1, MIRRORED, &error));
    redraw(s);
    assert_ok(phong_scene_move(s->scene, 0, 1, TURNED, &error));
    assert_same_picture(redraw(s), expected);
}

STAGE_TEST(a_repeat_shares_the_mesh_and_moves_alone) {
    model *ring = add_lit_ring(s);
    double both[32];
    memcpy(both, TURNED, sizeof TURNED);
    memcpy(both + 16, MIRRORED, sizeof MIRRORED);
    const phong_image expected = draw_instances(s, ring, both, 2);
    const phong_scene_info built = phong_scene_describe(s->scene);
    draw(s);
    assert_ok(phong_scene_move(s->scene, 0, 1, TURNED, &error));
    assert_ok(phong_scene_repeat(s->scene, 0, &error));
    assert_ok(phong_scene_move(s->scene, 1, 1, MIRRORED, &error));
    const phong_scene_info changed = phong_scene_describe(s->scene);
    assert_true(changed.objects == 2 && changed.meshes == 1 && changed.instances.count == 2);
    assert_int_equal(changed.triangles, built.triangles);
    assert_near(length(minus(changed.min, built.min)) + length(minus(changed.max, built.max)), 0,
                1e-6);
    assert_same_picture(redraw(s), expected);
}

STAGE_TEST(moved_bounds_still_hold_what_does_not_show) {
    add_lit_ring(s);
    model *unseen = add_floor(s, 10, -1, 2, 1);
    unseen->material.transparency = 1;
    unseen->mesh.material = &unseen->material;
    build_scene(s);
    const phong_scene_info built = phong_scene_describe(s->scene);
    assert_ok(phong_scene_move(s->scene, 0, 1, TURNED, &error));
    const phong_scene_info moved = phong_scene_describe(s->scene);
    assert_true(built.max.x > 5);
    assert_near(moved.max.x, built.max.x, 1e-6);
    assert_near(moved.min.z, built.min.z, 1e-6);
}

STAGE_TEST(normals_bounds_and_precision_follow_new_vertices) {
    model *ring = add_lit_ring(s);
    ring->mesh.deforms = true;
    s->view.camera = NULL;
    s->view.light_count = 0;
    s->view.rig = PHONG_RIG_STUDIO;
    draw(s);
    assert_ok(phong_scene_move(s->scene, 0, 1, TURNED, &error));
    for (size_t i = 0; i < 3 * ring->mesh.vertex_count; i++)
        ring->positions[i] = ring->positions[i] * (i % 3 == 1 ? 30 : 10) + 5e6;
    const phong_mesh vertices = {ring->mesh.vertex_count, .double_positions = ring->positions};
    assert_ok(phong_scene_deform(s->scene, 0, &vertices, &error));
    const phong_image deformed = redraw(s);
    assert_true(extent_of(deformed).count > 1000);
    assert_same_picture(deformed, draw_instances(s, ring, TURNED, 1));
}

STAGE_TEST(a_mesh_may_collapse_and_come_back) {
    model *ring = add_lit_ring(s);
    ring->mesh.deforms = true;
    const phong_image whole = draw(s);
    static const float zeros[3 * MAX_VERTICES];
    assert_ok(
        phong_scene_deform(s->scene, 0, &(phong_mesh){ring->mesh.vertex_count, zeros}, &error));
    assert_int_equal(extent_of(redraw(s)).count, 0);
    assert_ok(phong_scene_deform(s->scene, 0, &ring->mesh, &error));
    assert_same_picture(redraw(s), whole);
}

STAGE_TEST(objects_move_from_where_normalising_put_them) {
    add_lit_ring(s);
    build_scene(s);
    assert_ok(phong_scene_move(s->scene, 0, 1, MIRRORED, &error));
    assert_ok(phong_scene_normalize(s->scene, NULL, &error));
    assert_ok(phong_scene_move(s->scene, 0, 1, TURNED, &error));
    const phong_scene_info info = phong_scene_describe(s->scene);
    assert_near(info.min.x + info.max.x, 2 * TURNED[3], 1e-6);
    assert_near(info.min.y + info.max.y, 2 * TURNED[7], 1e-6);
}

STAGE_TEST(a_refused_change_leaves_the_scene_alone) {
    model *ring = add_lit_ring(s);
    ring->mesh.deforms = true;
    const model *floor = add_floor(s, 2, -1, 2, 1);
    const phong_image before = draw(s);
    double second_is_bad[32] = {0};
    memcpy(second_is_bad, TURNED, sizeof TURNED);
    assert_int_equal(phong_scene_move(s->scene, 0, 2, second_is_bad, NULL), PHONG_ERROR_ARGUMENT);
    assert_int_equal(phong_scene_move(s->scene, 2, 1, TURNED, NULL), PHONG_ERROR_ARGUMENT);
    assert_int_equal(phong_scene_repeat(s->scene, SIZE_MAX, NULL), PHONG_ERROR_ARGUMENT);
    assert_int_equal(phong_scene_deform(s->scene, 1, &floor->mesh, NULL), PHONG_ERROR_ARGUMENT);
    assert_int_equal(phong_scene_deform(s->scene, 0, &floor->mesh, NULL), PHONG_ERROR_ARGUMENT);
    ring->positions[0] = 1e200;
    assert_int_equal(phong_scene_deform(s->scene, 0, &ring->mesh, NULL), PHONG_ERROR_LIMIT);
    assert_same_picture(redraw(s), before);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        stage_test(a_move_replaces_the_one_before),
        stage_test(a_repeat_shares_the_mesh_and_moves_alone),
        stage_test(moved_bounds_still_hold_what_does_not_show),
        stage_test(normals_bounds_and_precision_follow_new_vertices),
        stage_test(a_mesh_may_collapse_and_come_back),
        stage_test(objects_move_from_where_normalising_put_them),
        stage_test(a_refused_change_leaves_the_scene_alone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
