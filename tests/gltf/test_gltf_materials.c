/* Materials, vertex colours and textures, against twins that are made from arrays. */
#include "asset.h"

#define MATTE "'metallicFactor':0"
#define MAPPED(info) "'pbrMetallicRoughness':{" MATTE ",'baseColorTexture':{'index':0" info "}}"
#define PNG_TEXTURE "'textures':[{'source':0}],'images':[{'uri':'map.png'}]"

static phong_material matte(void) {
    return (phong_material){.diffuse = {1, 1, 1},
                            .single_sided = true,
                            .workflow = PHONG_METALLIC_ROUGHNESS,
                            .roughness = 1,
                            .alpha = PHONG_ALPHA_IGNORE};
}

static phong_image checker(uint8_t pixels[64]) {
    uint64_t seed = 3;
    for (int i = 0; i < 64; i++)
        pixels[i] = (uint8_t)random_between(&seed, 20, 256);
    return (phong_image){pixels, 4, 4};
}

static void write_checker(const char *path) {
    uint8_t pixels[64];
    const phong_image image = checker(pixels);
    assert_ok(phong_image_save(&image, PHONG_GAMMA_SRGB, path, &error));
}

static const uint8_t SECOND_UVS[10] = {0, 0, 255, 0, 255, 255, 0, 255, 0, 0};

/* Texture 1 is the checker. uvs are glTF's, with v downward. */
static phong_scene *twin_with(const phong_material *material, const float uvs[10]) {
    phong_scene *scene = phong_scene_create();
    uint8_t pixels[64];
    const phong_image image = checker(pixels);
    uint32_t number;
    assert_ok(phong_scene_add_texture(scene, &image, &number, &error));
    float upward[10];
    for (int i = 0; i < 10; i++)
        upward[i] = i % 2 ? 1 - uvs[i] : uvs[i];
    phong_mesh tent = tent_mesh();
    tent.material = material;
    tent.uvs[0] = upward;
    tent.uvs[1] = (float[]){0, 1, 1, 1, 1, 0, 0, 0, 0, 1};
    return with_mesh(scene, &tent);
}

static const char *save_material(const char *members, const char *textures) {
    asset file = tent_asset();
    write_checker("map.png");
    return save(&file, "a.glb", "'materials':[{%s}],%s," MESH_OF(SMOOTH ",'material':0"), members,
                textures);
}

static void assert_material(const char *members, const phong_material *twin) {
    assert_looks_like(save_material(members, PNG_TEXTURE), twin_with(twin, TENT_UVS));
}

TEST(factors) {
    phong_material twin = matte();
    twin.metallic = 1;
    assert_material("", &twin);
    twin.diffuse = (phong_color){0.5F, 0.25F, 0};
    twin.emissive = (phong_color){0, 0.125F, 0.5F};
    twin.metallic = 0.25F;
    twin.roughness = 0.5F;
    twin.single_sided = false;
    twin.transmission = 0.5F;
    assert_material(
        "'doubleSided':true,'emissiveFactor':[0,0.03125,0.125],'pbrMetallicRoughness':{"
        "'baseColorFactor':[0.5,0.25,-1,0.1],'metallicFactor':0.25,"
        "'roughnessFactor':0.5},'extensions':{'KHR_materials_emissive_strength':{"
        "'emissiveStrength':4},'KHR_materials_transmission':{'transmissionFactor':0.5}}",
        &twin);
}

TEST(unlit_and_glossy) {
    phong_material twin = {.diffuse = {1, 1, 1},
                           .unlit = true,
                           .single_sided = true,
                           .alpha = PHONG_ALPHA_IGNORE,
                           .maps[PHONG_MAP_DIFFUSE] = {1}};
    assert_material(MAPPED("") ",'emissiveFactor':[1,0,0],'extensions':{'KHR_materials_unlit':{}}",
                    &twin);
    twin.unlit = false;
    twin.workflow = PHONG_SPECULAR_GLOSSINESS;
    twin.diffuse.g = 0.5F;
    twin.specular = (phong_color){0.25F, 0.5F, 1};
    twin.roughness = 0.25F;
    twin.maps[PHONG_MAP_SPECULAR].texture = 1;
    assert_material("'extensions':{'KHR_materials_pbrSpecularGlossiness':{'diffuseFactor':"
                    "[1,0.5,1,1],'specularFactor':[0.25,0.5,1],'glossinessFactor':0.75,"
                    "'diffuseTexture':{'index':0},'specularGlossinessTexture':{'index':0}}}",
                    &twin);
}

TEST(alpha_modes) {
#define HALF_CLEAR                                                                                 \
    "'pbrMetallicRoughness':{" MATTE                                                               \
    ",'baseColorFactor':[1,1,1,0.5],'baseColorTexture':{'index':0}}"
    phong_material twin = matte();
    twin.maps[PHONG_MAP_DIFFUSE].texture = 1;
    assert_material(HALF_CLEAR, &twin);
    assert_material(HALF_CLEAR ",'alphaMode':'MASK','alphaCutoff':0", &twin);
    twin.alpha = PHONG_ALPHA_CUT_OUT;
    twin.alpha_cutoff = 0.5F;
    assert_material(MAPPED("") ",'alphaMode':'MASK'", &twin);
    assert_material(HALF_CLEAR ",'alphaMode':'MASK','alphaCutoff':0.25", &twin);
    twin.alpha = PHONG_ALPHA_BLEND;
    twin.transparency = 0.5F;
    assert_material(HALF_CLEAR ",'alphaMode':'BLEND'", &twin);
}

TEST(other_maps) {
    phong_material twin = matte();
    twin.metallic = 1;
    assert_material("'normalTexture':{'index':0,'scale':0},"
                    "'occlusionTexture':{'index':0,'strength':0}",
                    &twin);
    twin.emissive.r = 0.25F;
    twin.maps[PHONG_MAP_NORMAL] = (phong_map){1, .strength = 2};
    twin.maps[PHONG_MAP_OCCLUSION] = (phong_map){1, .strength = 0.5F};
    twin.maps[PHONG_MAP_EMISSIVE].texture = twin.maps[PHONG_MAP_METALLIC_ROUGHNESS].texture = 1;
    assert_material("'normalTexture':{'index':0,'scale':2},'emissiveFactor':[0.25,0,0],"
                    "'occlusionTexture':{'index':0,'strength':0.5},'emissiveTexture':{'index':0},"
                    "'pbrMetallicRoughness':{'metallicRoughnessTexture':{'index':0}}",
                    &twin);
}

TEST(samplers_and_transforms) {
    phong_material twin = matte();
    twin.maps[PHONG_MAP_DIFFUSE] = (phong_map){1, PHONG_CLAMP, PHONG_MIRROR, .nearest = true};
    save_material(MAPPED(""), "'textures':[{'source':0,'sampler':0}],'images':[{'uri':'map.png'}],"
                              "'samplers':[{'wrapS':33071,'wrapT':33648,'magFilter':9728}]");
    assert_looks_like("a.glb", twin_with(&twin, TENT_UVS));

    /* Scaled, then turned a quarter anticlockwise as the picture shows it, then moved. */
    float moved[10];
    for (int i = 0; i < 10; i += 2) {
        moved[i] = 0.5F * TENT_UVS[i + 1] + 0.25F;
        moved[i + 1] = -2 * TENT_UVS[i] + 0.125F;
    }
    twin.maps[PHONG_MAP_DIFFUSE] = (phong_map){1};
    save_material(MAPPED(",'texCoord':1,'extensions':{'KHR_texture_transform':{'texCoord':0,"
                         "'scale':[2,0.5],'rotation':1.5707963267948966,'offset':[0.25,0.125]}}"),
                  PNG_TEXTURE);
    assert_looks_like("a.glb", twin_with(&twin, moved));
}

TEST(two_sets_of_coordinates) {
    asset file = tent_asset();
    add_array(&file, UBYTE, 2, SECOND_UVS, sizeof SECOND_UVS, ",'normalized':true");
    write_checker("map.png");
    save(&file, "a.glb",
         PNG_TEXTURE
         ",'materials':[{'emissiveFactor':[1,0,0],'emissiveTexture':{'index':0}," MAPPED(
             ",'texCoord':2") "}]," MESH_OF("'material':0,'indices':1,'attributes':{'POSITION':0,"
                                            "'NORMAL':2,'TEXCOORD_2':3,'TEXCOORD_0':4}"));
    phong_material material = matte();
    material.emissive.r = 1;
    material.maps[PHONG_MAP_DIFFUSE].texture = 1;
    material.maps[PHONG_MAP_EMISSIVE] = (phong_map){1, .second_uvs = true};
    assert_looks_like("a.glb", twin_with(&material, TENT_UVS));
}

TEST(sources_of_images) {
    phong_material twin = matte();
    twin.maps[PHONG_MAP_DIFFUSE].texture = 1;
    write_checker("map.webp");
    save_material(MAPPED(""), "'extensionsRequired':['EXT_texture_webp'],'textures':[{'extensions':"
                              "{'EXT_texture_webp':{'source':0}}}],'images':[{'uri':'map.webp'}]");
    assert_looks_like("a.glb", twin_with(&twin, TENT_UVS));
    save_material(MAPPED(""), "'textures':[{'source':0,'extensions':{'KHR_texture_basisu':{"
                              "'source':1}}}],'images':[{'uri':'m%61p.png'},{'uri':'map.ktx2'}]");
    assert_looks_like("a.glb", twin_with(&twin, TENT_UVS));

    growing png = read_file("map.png"), json = {0};
    asset file = tent_asset();
    add_view(&file, png.bytes, png.size, "");
    save(&file, "a.glb",
         "'textures':[{'source':0}],'images':[{'bufferView':4}],'materials':[{" MAPPED(
             "") "}]," MESH_OF(SMOOTH ",'material':0"));
    assert_looks_like("a.glb", twin_with(&twin, TENT_UVS));
    append(&json, "'textures':[{'source':0}],'images':[{'uri':'data:image/png;base64,");
    append_base64(&json, &png);
    append(&json, "'}]");
    assert_looks_like(save_material(MAPPED(""), json.bytes), twin_with(&twin, TENT_UVS));
    free(png.bytes);
    free(json.bytes);
}

static void assert_one_warning_names(const char *name) {
    phong_scene *scene = load_with("a.glb", NULL);
    const phong_names warnings = phong_scene_describe(scene).warnings;
    assert_int_equal(warnings.count, 1);
    assert_non_null(strstr(warnings.items[0], name));
    phong_material grey = matte();
    grey.diffuse = phong_default_material().diffuse;
    assert_same_picture(scene, twin_with(&grey, TENT_UVS));
}

TEST(images_that_cannot_be_had) {
    write_text("map.ktx2", "\xabKTX 20\xbb\r\n\x1a\n and so on");
    save_material(MAPPED(""), "'extensionsRequired':['KHR_texture_basisu'],'textures':[{"
                              "'extensions':{'KHR_texture_basisu':{'source':0}}}],"
                              "'images':[{'uri':'map.ktx2'}]");
    assert_one_warning_names("map.ktx2");
    save_material(MAPPED(""), "'textures':[{'source':0}],'images':[{'uri':'gone.png'}]");
    assert_one_warning_names("gone.png");

    save_material("},{" MAPPED(""), "'textures':[{'source':0}],'images':[{'uri':'gone.png'}]");
    assert_warning(load_with("a.glb", NULL), NULL); /* nothing is drawn with it */
}

static phong_scene *load_colored(const char *material) {
    static const uint16_t COLORS[20] = {65535, 0,     0,     13107, 0,     65535, 0,
                                        13107, 0,     0,     65535, 13107, 13107, 13107,
                                        0,     13107, 65535, 0,     13107, 13107};
    asset file = tent_asset();
    ADD(&file, USHORT, 4, COLORS);
    return load_with(save(&file, "a.glb",
                          "'materials':[{'pbrMetallicRoughness':{" MATTE
                          "},'alphaMode':'BLEND'}]," MESH_OF(
                              "'attributes':{'POSITION':0,'NORMAL':2,'COLOR_0':4},'indices':1%s"),
                          material),
                     NULL);
}

TEST(vertex_colors_are_linear) {
    phong_mesh tent = tent_mesh();
    tent.colors = (float[]){1, 0, 0, 0, 1, 0, 0, 0, 1, 0.2F, 0.2F, 0, 1, 0, 0.2F};
    assert_same_picture(load_colored(""), with_mesh(NULL, &tent));
    phong_material clear = matte();
    clear.transparency = 0.8F;
    tent.material = &clear;
    assert_same_picture(load_colored(",'material':0"), with_mesh(NULL, &tent));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(factors),
        cmocka_unit_test(unlit_and_glossy),
        cmocka_unit_test(alpha_modes),
        cmocka_unit_test(other_maps),
        cmocka_unit_test(samplers_and_transforms),
        cmocka_unit_test(two_sets_of_coordinates),
        cmocka_unit_test(sources_of_images),
        cmocka_unit_test(images_that_cannot_be_had),
        cmocka_unit_test(vertex_colors_are_linear),
    };
    return RUN_IN_FOLDER(tests);
}
