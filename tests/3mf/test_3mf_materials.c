#include "packages.h"

#define BASES                                                                                      \
    "<basematerials id='5'><base name='red' displaycolor='#FF0000'/>"                              \
    "<base name='blue' displaycolor='#0000ff00'/><base name='glass' displaycolor='#00FF0080'/>"    \
    "</basematerials>"
#define COLORS                                                                                     \
    "<m:colorgroup id='6'><m:color color='#FF000000'/><m:color color='#00FF00'/>"                  \
    "<m:color color='#0000FF80'/><m:color color='#FFFF00'/></m:colorgroup>"
#define TEXTURE(style)                                                                             \
    "<m:texture2d id='7' path='/3D/t.png' " style "/><m:texture2dgroup id='8' texid='7'>"          \
    "<m:tex2coord u='0' v='0'/><m:tex2coord u='2' v='0'/><m:tex2coord u='0' v='2'/>"               \
    "<m:tex2coord u='0.25' v='0.25'/></m:texture2dgroup>"
#define LAYERS(attributes, first)                                                                  \
    "<m:multiproperties id='9' " attributes "><m:multi pindices='" first "'/>"                     \
    "<m:multi pindices='" first " 1'/><m:multi pindices='" first " 2'/>"                           \
    "<m:multi pindices='" first " 3'/></m:multiproperties>"
/* Each vertex takes the property of its own number. */
#define BY_VERTEX(pid)                                                                             \
    MESH_OF("<triangle v1='0' v2='2' v3='1' pid='" #pid "' p1='0' p2='2' p3='1'/>"                 \
            "<triangle v1='0' v2='1' v3='3' pid='" #pid "' p1='0' p2='1' p3='3'/>"                 \
            "<triangle v1='1' v2='2' v3='3' pid='" #pid "' p1='1' p2='2' p3='3'/>"                 \
            "<triangle v1='2' v2='0' v3='3' pid='" #pid "' p1='2' p2='0' p3='3'/>")
#define ALL_OF(pid, pindex) "<object id='1' pid='" #pid "' pindex='" #pindex "'>" MESH "</object>"

static phong_scene *tetrahedron_of(phong_color diffuse, float transparency) {
    phong_material material = phong_default_material();
    material.diffuse = diffuse;
    material.transparency = transparency;
    phong_mesh mesh = tetrahedron();
    mesh.material = &material;
    return scene_of(mesh);
}

TEST(base_materials) {
    assert_like(write_model(MODEL(BASES ALL_OF(5, 0), ITEM)), ROW(0xff0000));
    assert_like(write_model(MODEL(BASES ALL_OF(5, 1), ITEM)), ROW(0x0000ff));
    assert_like(write_model(MODEL(BASES ALL_OF(5, 2), ITEM)),
                tetrahedron_of(phong_hex(0x00ff00), 127 / 255.0F));
    phong_scene *scene = load_with("a.3mf", NULL);
    assert_int_equal(phong_scene_describe(scene).materials.count, 1);
    assert_true(has_name(phong_scene_describe(scene).materials, "glass"));
    phong_scene_destroy(scene);
}

TEST(a_triangle_overrides_its_object) {
    assert_like(write_model(MODEL(BASES "<object id='1' pid='5' pindex='0'>" MESH_OF(
                                      TRIANGLES("p1='1'")) "</object>",
                                  ITEM)),
                ROW(0x0000ff));
    assert_like(write_model(MODEL(BASES COLORS "<object id='1' pid='5' pindex='0'>" MESH_OF(
                                      TRIANGLES("pid='6' p1='1'")) "</object>",
                                  ITEM)),
                ROW(0x00ff00));
}

TEST(vertex_colors_are_opaque) {
    phong_mesh twin = tetrahedron();
    twin.colors = (const float[]){1, 0, 0, 0, 1, 0, 0, 0, 1, 1, 1, 0};
    assert_like(write_model(MODEL(COLORS OBJECT(1, BY_VERTEX(6)), ITEM)), scene_of(twin));
}

TEST(composites_and_layers_mix_in_linear_light) {
    assert_like(write_model(MODEL(BASES "<m:compositematerials id='3' matid='5' matindices='1 0'>"
                                        "<m:composite values='0.1 0.3'/>"
                                        "</m:compositematerials>" ALL_OF(3, 0),
                                  ITEM)),
                tetrahedron_of((phong_color){0.75F, 0, 0.25F}, 0));
    assert_like(write_model(MODEL(BASES COLORS LAYERS("pids='5 6'", "0") ALL_OF(9, 2), ITEM)),
                tetrahedron_of((phong_color){127 / 255.0F, 0, 128 / 255.0F}, 0));
    assert_like(write_model(MODEL(
                    COLORS LAYERS("pids='6 6' blendmethods='multiply'", "3") ALL_OF(9, 1), ITEM)),
                ROW(0x00ff00));
}

static phong_image picture(void) {
    static uint8_t pixels[] = {255, 0, 0, 255, 0, 255, 0, 0, 0, 0, 255, 128, 255, 255, 255, 255};
    return (phong_image){pixels, 2, 2};
}

static const char *write_textured(const char *model) {
    const phong_image image = picture();
    assert_ok(phong_image_save(&image, PHONG_GAMMA_SRGB, "t.png", &error));
    return PACKAGE({ROOT, model}, entry_of_file("3D/t.png", "t.png"));
}

static phong_scene *textured(uint32_t beneath, phong_alpha alpha, phong_map map) {
    const phong_image image = picture();
    phong_scene *scene = phong_scene_create();
    assert_ok(phong_scene_add_texture(scene, &image, &map.texture, &error));
    phong_material material = phong_default_material();
    material.diffuse = color_of(beneath);
    material.alpha = alpha;
    material.maps[PHONG_MAP_DIFFUSE] = map;
    phong_mesh mesh = tetrahedron();
    mesh.uvs[0] = (const float[]){0, 0, 2, 0, 0, 2, 0.25F, 0.25F};
    mesh.material = &material;
    assert_ok(phong_scene_add_mesh(scene, &mesh, &error));
    return scene;
}

TEST(a_texture_lies_over_the_color_of_its_object) {
    assert_like(write_textured(MODEL(TEXTURE("") OBJECT(1, BY_VERTEX(8)), ITEM)),
                textured(GREY, PHONG_ALPHA_DECAL, (phong_map){0}));
    assert_like(
        write_textured(
            MODEL(BASES TEXTURE("tilestyleu='mirror' tilestylev='clamp' "
                                "filter='nearest'") "<object id='1' pid='5' "
                                                    "pindex='0'>" BY_VERTEX(8) "</object>",
                  ITEM)),
        textured(0xff0000, PHONG_ALPHA_DECAL,
                 (phong_map){.wrap_u = PHONG_MIRROR, .wrap_v = PHONG_CLAMP, .nearest = true}));
}

TEST(a_texture_as_a_layer) {
    assert_like(write_textured(MODEL(
                    BASES TEXTURE("") LAYERS("pids='5 8'", "1") OBJECT(1, BY_VERTEX(9)), ITEM)),
                textured(0x0000ff, PHONG_ALPHA_DECAL, (phong_map){0}));
    assert_like(write_textured(MODEL(COLORS TEXTURE("") LAYERS("pids='6 8' blendmethods='multiply'",
                                                               "3") OBJECT(1, BY_VERTEX(9)),
                                     ITEM)),
                textured(0xffff00, PHONG_ALPHA_IGNORE, (phong_map){0}));
}

static void assert_grey_with_warning(const char *model, const char *warning) {
    assert_warning(load_with(write_model(model), NULL), warning);
    assert_same_picture(load_with("a.3mf", NULL), scene_of(tetrahedron()));
}

TEST(what_is_missing_is_a_warning) {
    const char *undefined = "a.3mf: a colour or material of group 5 is not defined";
    assert_grey_with_warning(MODEL(ALL_OF(5, 0), ITEM), undefined);
    assert_grey_with_warning(MODEL(BASES ALL_OF(5, 3), ITEM), undefined);
    assert_grey_with_warning(
        MODEL("<m:colorgroup id='5'><m:color color='red'/></m:colorgroup>" ALL_OF(5, 0), ITEM),
        undefined);
    assert_grey_with_warning(MODEL(LAYERS("pids='9 9'", "0") ALL_OF(9, 0), ITEM),
                             "a.3mf: a colour or material of group 9 is not defined");
    assert_grey_with_warning(MODEL(TEXTURE("") OBJECT(1, BY_VERTEX(8)), ITEM),
                             "a.3mf: texture \"/3D/t.png\" is missing");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(base_materials),
        cmocka_unit_test(a_triangle_overrides_its_object),
        cmocka_unit_test(vertex_colors_are_opaque),
        cmocka_unit_test(composites_and_layers_mix_in_linear_light),
        cmocka_unit_test(a_texture_lies_over_the_color_of_its_object),
        cmocka_unit_test(a_texture_as_a_layer),
        cmocka_unit_test(what_is_missing_is_a_warning),
    };
    return RUN_IN_FOLDER(tests);
}
