/* glTF's two kinds of material against the reference renderer. */
#include "render/pictures.h"
#include "render/props.h"
#include "render/textures.h"

static phong_material *add_ring_of(stage *s, phong_workflow workflow) {
    phong_material *m = &add_mapped_ring(s)->material;
    m->workflow = workflow;
    m->diffuse = phong_hex(0xe0b060);
    m->roughness = 0.5F;
    return m;
}

STAGE_TEST(plastics_and_metals_from_polished_to_rough) {
    phong_material *m = add_ring_of(s, PHONG_METALLIC_ROUGHNESS);
    const float roughnesses[] = {0, 0.4F, 0.75F, 1};
    for (int i = 0; i < 12; i++) {
        m->metallic = 0.5F * (float)(i % 3);
        m->roughness = roughnesses[i / 3];
        s->view.shading = (phong_shading)((i + i / 3) % 3);
        assert_matches_reference(s);
    }
}

STAGE_TEST(a_metallic_roughness_map) {
    phong_material *m = add_ring_of(s, PHONG_METALLIC_ROUGHNESS);
    m->metallic = m->roughness = 0.8F;
    m->maps[PHONG_MAP_DIFFUSE].texture = add_confetti(s, 9, 9);
    m->maps[PHONG_MAP_METALLIC_ROUGHNESS] = (phong_map){add_confetti(s, 7, 7), .second_uvs = true};
    check_each_shading(s);
    paint_at_random(s->models[0], 1);
    check_each_shading(s);
}

STAGE_TEST(specular_and_glossiness) {
    phong_material *m = add_ring_of(s, PHONG_SPECULAR_GLOSSINESS);
    m->diffuse = phong_hex(0x4070a0);
    m->specular = (phong_color){0.5F, 0.2F, 0.02F};
    m->roughness = 0.3F;
    check_each_shading(s);
    m->maps[PHONG_MAP_SPECULAR].texture = add_clouds(s, 7, 7);
    check_each_shading(s);
}

STAGE_TEST(an_unlit_metal_shows_its_colour) {
    phong_material *m = add_ring_of(s, PHONG_METALLIC_ROUGHNESS);
    m->metallic = 1;
    m->unlit = true;
    const phong_image image = draw(s);
    assert_true(extent_of(image).count > 1000);
    assert_int_equal(count_rgba(image, 0xe0b060ff), extent_of(image).count);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        stage_test(plastics_and_metals_from_polished_to_rough),
        stage_test(a_metallic_roughness_map),
        stage_test(specular_and_glossiness),
        stage_test(an_unlit_metal_shows_its_colour),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
