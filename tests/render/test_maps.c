/* Every kind of map against the reference renderer. */
#include "render/pictures.h"
#include "render/props.h"
#include "render/textures.h"

static phong_map *give_map(model *m, phong_map_kind kind, uint32_t texture) {
    m->material.maps[kind].texture = texture;
    return &m->material.maps[kind];
}

STAGE_TEST(a_diffuse_map) {
    model *ring = add_mapped_ring(s);
    give_map(ring, PHONG_MAP_DIFFUSE, add_confetti(s, 8, 8));
    check_each_shading(s);
    paint_at_random(ring, 1);
    ring->material.diffuse = phong_hex(0xffc0e0);
    s->view.quads = PHONG_QUADS_SPLIT;
    check_each_shading(s);
    ring->material.ambient = (phong_color){0.9F, 0.1F, 0.5F};
    ring->material.has_ambient = true;
    check_each_shading(s);
    ring->material.unlit = true;
    check_each_shading(s);
}

STAGE_TEST(each_wrap_mode) {
    phong_map *map = give_map(add_mapped_ring(s), PHONG_MAP_DIFFUSE, add_confetti(s, 12, 7));
    for (int i = 0; i < 9; i++) {
        map->wrap_u = (phong_wrap)(i % 3);
        map->wrap_v = (phong_wrap)(i / 3);
        s->view.shading = (phong_shading)((i + i / 3) % 3);
        set_repeats(map, 1);
        assert_matches_reference(s);
        set_repeats(map, 6);
        assert_matches_reference(s);
    }
}

STAGE_TEST(transforms_and_both_sets_of_coordinates) {
    model *ring = add_mapped_ring(s);
    const uint32_t texture = add_confetti(s, 8, 16);
    ring->material.maps[PHONG_MAP_DIFFUSE] =
        (phong_map){texture, .transform = {0.8F, -1.3F, 0.25F, -0.4F, -0.6F, 3.5F}};
    ring->material.maps[PHONG_MAP_SPECULAR] = (phong_map){texture, .second_uvs = true};
    ring->material.maps[PHONG_MAP_EMISSIVE] =
        (phong_map){texture, .second_uvs = true, .transform = {0, 2, 0, 3, 0, -0.3F}};
    ring->material.emissive = grey(0.2F);
    check_each_shading(s);
}

STAGE_TEST(nearest_texels_until_they_shrink) {
    phong_map *map = give_map(add_mapped_ring(s), PHONG_MAP_DIFFUSE, add_confetti(s, 3, 4));
    map->nearest = true;
    map->wrap_v = PHONG_MIRROR;
    check_each_shading(s);
    set_repeats(map, 16);
    check_each_shading(s);
}

STAGE_TEST(every_level_of_a_floor_that_runs_to_the_horizon) {
    add_three_lights(s);
    model *floor = add_floor(s, 60, -0.3, 2, 1);
    project_uvs(floor);
    give_map(floor, PHONG_MAP_DIFFUSE, add_confetti(s, 32, 16));
    s->camera.eye.y = 0.8;
    check_each_shading(s);
    s->camera.up.x = 0.6;
    s->camera.near = 2.5;
    check_each_shading(s);
    s->camera.ortho = true;
    s->camera.ortho_height = 2;
    check_each_shading(s);
}

STAGE_TEST(odd_thin_and_single_texel_textures) {
    static const int sizes[][2] = {{1, 1}, {1, 9}, {64, 1}, {2, 1}, {3, 3}, {7, 23}, {101, 45}};
    phong_map *map = give_map(add_mapped_ring(s), PHONG_MAP_DIFFUSE, 0);
    for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++) {
        map->texture = add_confetti(s, sizes[i][0], sizes[i][1]);
        for (int j = 0; j < 3; j++) {
            map->wrap_u = map->wrap_v = (phong_wrap)((i + (size_t)j) % 3);
            s->view.shading = (phong_shading)j;
            set_repeats(map, (float)(1 + 4 * j));
            assert_matches_reference(s);
        }
    }
}

STAGE_TEST(maps_under_each_gamma) {
    add_textured_still_life(s, 12);
    const float gammas[] = {PHONG_GAMMA_SRGB, PHONG_GAMMA_NONE, 2.2F};
    for (int i = 0; i < 3; i++) {
        s->view.gamma = gammas[i];
        check_each_shading(s);
    }
}

STAGE_TEST(a_specular_map) {
    model *ring = add_mapped_ring(s);
    ring->material = (phong_material){grey(0.1F), phong_hex(0xffe0c0), .shininess = 5};
    give_map(ring, PHONG_MAP_SPECULAR, add_clouds(s, 24, 24));
    check_each_shading(s);
}

STAGE_TEST(an_emissive_map) {
    model *ring = add_mapped_ring(s);
    ring->material.diffuse = grey(0.2F);
    ring->material.emissive = phong_hex(0xa0e0c0);
    give_map(ring, PHONG_MAP_EMISSIVE, add_clouds(s, 24, 24));
    check_each_shading(s);
    ring->material.unlit = true;
    check_each_shading(s);
}

STAGE_TEST(an_occlusion_map) {
    model *ring = add_mapped_ring(s);
    s->ambient = grey(0.5F);
    phong_map *map = give_map(ring, PHONG_MAP_OCCLUSION, add_confetti(s, 24, 24));
    check_each_shading(s);
    map->strength = 0.6F;
    ring->material.ambient = (phong_color){0.9F, 0.1F, 0.5F};
    ring->material.has_ambient = true;
    check_each_shading(s);
}

STAGE_TEST(one_texture_as_colour_and_as_data) {
    model *ring = add_mapped_ring(s);
    s->ambient = grey(0.5F);
    const uint32_t texture = add_noise(s, 64, 64, 0x000000ff, 0xffffffff);
    give_map(ring, PHONG_MAP_DIFFUSE, texture);
    give_map(ring, PHONG_MAP_OCCLUSION, texture);
    check_each_shading(s);
}

/* A floor whose coordinates are square and unskewed, so that every tangent frame agrees. */
static model *add_tiled_floor(stage *s) {
    add_three_lights(s);
    model *floor = add_floor(s, 1.5, 0, 3, 1);
    for (size_t i = 0; i < floor->mesh.vertex_count; i++) {
        const vec p = position_at(&floor->mesh, i);
        set_uv(floor, 0, i, 0.5 + p.x / 5, 0.5 - p.z / 5);
    }
    return floor;
}

/* The floor shows that share of the map's width. */
static void check_turned_and_from_behind(stage *s, phong_map *map, float share) {
    *map = (phong_map){map->texture, .transform = {share, 0, 0, 0, 1, 0}};
    check_each_shading(s);
    *map = (phong_map){
        map->texture,
        .transform = {0.48F * share, -0.64F * share, 0.58F * share, 0.64F, 0.48F, -0.06F}, 1.3F};
    assert_matches_reference(s);
    *map = (phong_map){map->texture, .transform = {-share, 0, share, 0, 1, 0}, 0.5F};
    assert_matches_reference(s);
    s->camera.eye.y *= -1;
    add_light(s, PHONG_DIRECTIONAL, (vec){1, 2, -0.5});
    assert_matches_reference(s);
}

STAGE_TEST(a_normal_map_on_a_plane) {
    check_turned_and_from_behind(
        s, give_map(add_tiled_floor(s), PHONG_MAP_NORMAL, add_dents(s, 9, 9)), 1);
}

STAGE_TEST(a_normal_map_on_curved_and_mirrored_instances) {
    static const double transforms[][16] = {
        {0.36, -0.48, 0, -0.9, 0.48, 0.36, 0, 0.2, 0, 0, 0.6, 0.6, 0, 0, 0, 1},
        {-0.7, 0, 0, 0.9, 0, 0.9, 0, -0.2, 0, 0, 0.5, 0.2, 0, 0, 0, 1}};
    model *ring = add_mapped_ring(s);
    give_map(ring, PHONG_MAP_NORMAL, add_dents(s, 5, 5));
    check_each_shading(s);
    ring->mesh.transforms = (const double *)transforms;
    ring->mesh.instance_count = 2;
    check_each_shading(s);
}

/* A saddle, on which every way of taking differences finds the same slope. The floor shows only the
 * left end of a wide map, so that its heights are steep. */
STAGE_TEST(a_bump_map) {
    const uint32_t texture = add_texture(s, 512, 16);
    for (uint32_t y = 0; y < 16; y++)
        for (uint32_t x = 0; x < 16; x++)
            set_texel(s, texture, (int)x, (int)y, (x * y + 2 * (15 - y)) * 0x01010100 + 255);
    model *floor = add_tiled_floor(s);
    check_turned_and_from_behind(s, give_map(floor, PHONG_MAP_BUMP, texture), 16.0F / 512);
}

STAGE_TEST(several_samples_of_every_map) {
    add_textured_still_life(s, 16);
    set_background(s, grey(1));
    for (s->view.samples = 4; s->view.samples <= 16; s->view.samples *= 4)
        check_each_shading(s);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        stage_test(a_diffuse_map),
        stage_test(each_wrap_mode),
        stage_test(transforms_and_both_sets_of_coordinates),
        stage_test(nearest_texels_until_they_shrink),
        stage_test(every_level_of_a_floor_that_runs_to_the_horizon),
        stage_test(odd_thin_and_single_texel_textures),
        stage_test(maps_under_each_gamma),
        stage_test(a_specular_map),
        stage_test(an_emissive_map),
        stage_test(an_occlusion_map),
        stage_test(one_texture_as_colour_and_as_data),
        stage_test(a_normal_map_on_a_plane),
        stage_test(a_normal_map_on_curved_and_mirrored_instances),
        stage_test(a_bump_map),
        stage_test(several_samples_of_every_map),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
