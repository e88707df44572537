/* Which face each sample shows. */
#include "render/pictures.h"
#include "render/props.h"

static model *add_unlit(stage *s, uint32_t rrggbb) {
    model *m = add_model(s);
    make_unlit(m, rrggbb);
    return m;
}

static void assert_fills(phong_image image, int left, int top, int right, int bottom) {
    const extent e = extent_of(image);
    assert_int_equal(e.left, left);
    assert_int_equal(e.top, top);
    assert_int_equal(e.right, right);
    assert_int_equal(e.bottom, bottom);
    assert_int_equal(e.count, (right - left) * (bottom - top));
}

STAGE_TEST(top_and_left_edges_own_their_samples) {
    use_pixel_camera(s, 16, 16);
    model *m = add_unlit(s, 0xffffff);
    add_rectangle(m, 2.5, 3.5, 9.5, 7.5, 0);
    assert_fills(draw(s), 2, 3, 9, 7);
    reverse_face(m, 0);
    assert_fills(draw(s), 2, 3, 9, 7);
}

STAGE_TEST(a_diagonal_belongs_to_the_triangle_on_its_right) {
    use_pixel_camera(s, 8, 8);
    POLYGON(add_unlit(s, 0xff0000), {0, 0, 0}, {0, -8, 0}, {8, -8, 0});
    POLYGON(add_unlit(s, 0x00ff00), {0, 0, 0}, {8, -8, 0}, {8, 0, 0});
    const phong_image image = draw(s);
    assert_int_equal(count_rgba(image, 0xff0000ff), 28);
    assert_int_equal(count_rgba(image, 0x00ff00ff), 36);
}

STAGE_TEST(vertices_snap_to_a_256th_of_a_pixel) {
    use_pixel_camera(s, 16, 16);
    add_rectangle(add_unlit(s, 0xffffff), 2.5 + 0.4 / 256, 3.5 + 0.6 / 256, 9.5 + 0.6 / 256,
                  7.5 + 0.4 / 256, 0);
    assert_fills(draw(s), 2, 4, 10, 7);
}

/* Pixel (x, y) holds a speck round the point that is x and y sixteenths into it. */
STAGE_TEST(samples_lie_at_the_standard_positions) {
    use_pixel_camera(s, 16, 16);
    model *m = add_unlit(s, 0xffffff);
    for (int y = 0; y < 16; y++)
        for (int x = 0; x < 16; x++)
            add_rectangle(m, x * 1.0625 - 0.01, y * 1.0625 - 0.01, x * 1.0625 + 0.01,
                          y * 1.0625 + 0.01, 0);
    assert_fills(draw(s), 8, 8, 9, 9);
    s->view.samples = 4;
    const phong_image four = redraw(s);
    s->view.samples = 16;
    const phong_image sixteen = redraw(s);
    assert_int_equal(extent_of(four).count, 4);
    assert_int_equal(extent_of(sixteen).count, 16);
    const int columns_of_4[] = {6, 14, 2, 10};
    const int columns_of_16[] = {1, 8, 4, 11, 15, 7, 3, 12, 0, 9, 5, 13, 2, 10, 6, 14};
    for (int i = 0; i < 4; i++)
        assert_int_equal(rgba_at(four, columns_of_4[i], 2 + 4 * i), 0xffffff40);
    for (int i = 0; i < 16; i++)
        assert_int_equal(rgba_at(sixteen, columns_of_16[i], i), 0xffffff10);
}

static void assert_shows_only_red(stage *s) {
    for (s->view.samples = 1; s->view.samples <= 16; s->view.samples *= 4) {
        const phong_image image = draw(s);
        assert_int_equal(brightest(image, RED), 255);
        assert_int_equal(brightest(image, GREEN), 0);
    }
}

STAGE_TEST(the_earlier_of_two_coincident_meshes_wins) {
    make_unlit(add_ring(s, 40, 20), 0xff0000);
    make_unlit(add_ring(s, 40, 20), 0x00ff00);
    assert_shows_only_red(s);
}

/* Lists each face again, with vertices of its own. The copy that should show is red: the first,
 * or the second if the first is reversed. The other is green. */
static void add_twins(model *m, bool reversed) {
    const uint32_t vertices = (uint32_t)m->mesh.vertex_count;
    for (size_t i = 0; i < vertices; i++) {
        set_color(m, i, (vec){!reversed, reversed, 0});
        set_color(m, add_vertex(m, position_at(&m->mesh, i)), (vec){reversed, !reversed, 0});
    }
    const uint32_t *first = m->indices;
    for (size_t face = 0, faces = m->mesh.face_count; face < faces;
         first += m->face_sizes[face++]) {
        uint32_t twin[4];
        for (uint32_t i = 0; i < m->face_sizes[face]; i++)
            twin[i] = first[i] + vertices;
        add_face(m, twin, m->face_sizes[face]);
        if (reversed)
            reverse_face(m, face);
    }
    make_unlit(m, 0xffffff);
}

STAGE_TEST(the_earlier_of_two_coincident_faces_wins) {
    add_twins(add_ring(s, 60, 30), false);
    assert_shows_only_red(s);
}

STAGE_TEST(of_twins_wound_both_ways_the_one_that_faces_the_camera_wins) {
    model *floor = add_floor(s, 2, 0, 12, 1);
    add_twins(floor, true);
    /* The green quads are now cut along their other diagonal. */
    uint32_t *corners = floor->indices;
    for (size_t face = 0; face < floor->mesh.face_count / 2; corners += floor->face_sizes[face++]) {
        const uint32_t first = corners[0], size = floor->face_sizes[face];
        for (uint32_t i = 0; i < size; i++)
            corners[i] = i + 1 < size ? corners[i + 1] : first;
    }
    for (int i = 0; i < 6; i++) {
        s->camera.eye.y = 0.4 + i * i;
        s->camera.ortho = i % 2;
        assert_shows_only_red(s);
    }
}

static void add_back_of_rectangle(model *m, double left, double top, double side, double z) {
    add_rectangle(m, left, top, left + side, top + side, z);
    reverse_face(m, m->mesh.face_count - 1);
}

/* Back faces wait for the front ones, and here are more than can wait at once. The red wall has a
 * slit of half a pixel after every fifteen, and one patch of green lies just before it. */
STAGE_TEST(back_faces_show_through_slits_and_in_front) {
    use_pixel_camera(s, 64, 64);
    model *wall = add_unlit(s, 0xff0000), *backs = add_unlit(s, 0x00ff00);
    for (int x = 0; x < 64; x += 16)
        add_rectangle(wall, x - 0.25, 0, x + 15.25, 64, 0);
    for (int layer = 1; layer <= 4; layer++)
        for (int y = 0; y < 64; y += 4)
            for (int x = 0; x < 64; x += 4)
                add_back_of_rectangle(backs, x, y, 4, -layer);
    add_back_of_rectangle(backs, 20, 20, 9, 0.01);
    const phong_image image = draw(s);
    assert_int_equal(count_rgba(image, 0x00ff00ff), 4 * 64 + 9 * 9);
    assert_int_equal(count_rgba(image, 0xff0000ff), 60 * 64 - 9 * 9);
    s->view.samples = 4;
    assert_int_equal(count_rgba(redraw(s), 0xff0000ff), 60 * 64 - 9 * 9);
    assert_int_equal(count_rgba(redraw(s), 0xbcbc00ff), 3 * 64);
}

static void check_twins_look_single(stage *s, float transparency) {
    add_three_lights(s);
    model *floor = add_floor(s, 2, 0, 12, 1);
    floor->material.transparency = transparency;
    const phong_image single = draw(s);
    const uint32_t *first = floor->indices;
    for (size_t face = 0, faces = floor->mesh.face_count; face < faces; face++) {
        add_face(floor, first, floor->face_sizes[face]);
        reverse_face(floor, face % 2 ? face : faces + face);
        first += floor->face_sizes[face];
    }
    assert_in_range(compare(single, draw(s)).worst, 0, 1);
}

STAGE_TEST(twins_are_lit_like_a_single_face) { check_twins_look_single(s, 0); }
STAGE_TEST(twins_of_glass_are_blended_once) { check_twins_look_single(s, 0.5F); }

STAGE_TEST(points_are_as_wide_as_asked) {
    use_pixel_camera(s, 64, 64);
    s->view.samples = 16;
    model *m = add_unlit(s, 0xffffff);
    POLYGON(m, {32, -32, 0});
    for (int i = 0; i < 6; i++) {
        const int size = 4 << i / 2;
        s->view.point_size = (float)size;
        s->camera.ortho = i % 2;
        const extent e = extent_of(draw(s));
        assert_int_equal(e.left, 32 - size / 2);
        assert_int_equal(e.right, 32 + size / 2);
        assert_int_equal(e.bottom - e.top, size);
        assert_true(e.area > 0.75 * size * size);
    }
}

STAGE_TEST(lines_are_as_wide_as_asked_at_any_slope_and_depth) {
    use_pixel_camera(s, 64, 64);
    s->camera.ortho = false;
    s->view.samples = 16;
    s->view.point_size = 5;
    for (int i = -2; i <= 2; i++) {
        const double slope = 0.233 * i;
        clear_models(s);
        POLYGON(add_unlit(s, 0xffffff), {32 - 60, -32 - 60 * slope, 40},
                {32 + 60, -32 + 60 * slope, -40});
        assert_near(extent_of(draw(s)).area, 5 * 64 * hypot(1, slope), 1);
    }
}

STAGE_TEST(points_and_lines_face_the_eye_and_hide_behind_surfaces) {
    use_pixel_camera(s, 32, 32);
    s->view.point_size = 4;
    s->view.cull = PHONG_CULL_BACK;
    add_light(s, PHONG_DIRECTIONAL, (vec){0, 0, -1});
    model *m = add_model(s);
    m->material = (phong_material){.diffuse = phong_hex(0xc8c8c8)};
    POLYGON(m, {8, -8, 0});
    POLYGON(m, {24, -8, 0});
    POLYGON(m, {2, -24, -3}, {30, -24, 3});
    add_rectangle(add_unlit(s, 0xff0000), 16, 0, 32, 32, 20);
    for (; s->view.shading <= PHONG_FLAT; s->view.shading++) {
        const phong_image image = draw(s);
        assert_int_equal(rgba_at(image, 8, 8), 0xc8c8c8ff);
        assert_int_equal(rgba_at(image, 8, 24), 0xc8c8c8ff);
        assert_int_equal(count_rgba(image, 0xff0000ff), 16 * 32);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        stage_test(top_and_left_edges_own_their_samples),
        stage_test(a_diagonal_belongs_to_the_triangle_on_its_right),
        stage_test(vertices_snap_to_a_256th_of_a_pixel),
        stage_test(samples_lie_at_the_standard_positions),
        stage_test(the_earlier_of_two_coincident_meshes_wins),
        stage_test(the_earlier_of_two_coincident_faces_wins),
        stage_test(of_twins_wound_both_ways_the_one_that_faces_the_camera_wins),
        stage_test(back_faces_show_through_slits_and_in_front),
        stage_test(twins_are_lit_like_a_single_face),
        stage_test(twins_of_glass_are_blended_once),
        stage_test(points_are_as_wide_as_asked),
        stage_test(lines_are_as_wide_as_asked_at_any_slope_and_depth),
        stage_test(points_and_lines_face_the_eye_and_hide_behind_surfaces),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
