/* FBX, DAE and 3DS files look like their twins. */
#include "samples.h"

#define SECOND_PYRAMID                                                                             \
    "v 5 0 0\nv 3 0 0\nv 3 0 2\nv 5 0 2\nv 4.5 1.5 1\n"                                            \
    "f 6 7 8 9\nf 7 6 10\nf 8 7 10\nf 9 8 10\n"

static void assert_up_and_own_size(const char *path, phong_vec3 up) {
    phong_scene *scene = phong_scene_create();
    assert_ok(phong_scene_load(scene, path, NULL, &error));
    const phong_scene_info info = phong_scene_describe(scene);
    assert_memory_equal(&info.up, &up, sizeof up);
    assert_near(info.max.x, 2, 1e-6);
    assert_near(info.max.y, 1.5, 1e-6);
    assert_near(info.max.z, 2, 1e-6);
    phong_scene_destroy(scene);
}

TEST(polygons_stay_whole) {
    const char *paths[] = {write_dae((dae_pieces){0}), write_fbx((fbx_pieces){0}),
                           write_binary_fbx()};
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        assert_twin(paths[i], PYRAMID);
        assert_int_equal(rename(paths[i], "misnamed.3ds"), 0);
        phong_scene *scene = load_with("misnamed.3ds", NULL);
        assert_int_equal(phong_scene_describe(scene).polygons, 4);
        phong_scene_destroy(scene);
    }
}

TEST(coordinates_and_up_axis_are_those_of_the_file) {
    assert_up_and_own_size(write_dae((dae_pieces){0}), (phong_vec3){0, 1, 0});
    assert_up_and_own_size(
        write_dae((dae_pieces){"<unit meter='0.01'/><up_axis>\n Z_UP\n</up_axis>"}),
        (phong_vec3){0, 0, 1});
    assert_up_and_own_size(write_dae((dae_pieces){"<up_axis>X_UP</up_axis>"}),
                           (phong_vec3){1, 0, 0});
    assert_up_and_own_size(
        write_fbx((fbx_pieces){"P: \"UpAxis\", \"int\", \"Integer\", \"\",2\n"
                               "P: \"UpAxisSign\", \"int\", \"Integer\", \"\",-1\n"
                               "P: \"UnitScaleFactor\", \"double\", \"Number\", \"\",2.54"}),
        (phong_vec3){0, 0, -1});
    assert_up_and_own_size(write_3ds(10, -1), (phong_vec3){0, 0, 1});
}

TEST(smoothing_groups_of_3ds) {
    const char *faceted = PYRAMID_VERTICES "f 1 2 3\nf 1 3 4\nf 2 1 5\nf 3 2 5\nf 4 3 5\n";
    assert_twin(write_3ds(1, -1), faceted);
    assert_twin(write_3ds(1, 0), faceted);
    assert_other_picture(load_with(write_3ds(1, 1), NULL), load_text("a.obj", faceted));
}

static void assert_two_instances(const char *path) {
    assert_twin(path, PYRAMID SECOND_PYRAMID);
    phong_scene *scene = load_with(path, NULL);
    assert_int_equal(phong_scene_describe(scene).meshes, 1);
    assert_int_equal(phong_scene_describe(scene).instances.count, 2);
    phong_scene_destroy(scene);
}

TEST(mirrored_instances) {
    assert_two_instances(write_dae(
        (dae_pieces){.nodes = "<node>" DAE_INSTANCE "</node><node><translate>5 0 0</translate>"
                              "<node><scale>-1 1 1</scale>" DAE_INSTANCE "</node></node>"}));
    assert_two_instances(write_fbx(
        (fbx_pieces){.objects = "Model: 3, \"Model::b\", \"Mesh\" {\nProperties70:  {\n"
                                "P: \"Lcl Translation\", \"Lcl Translation\", \"\", \"A\",5,0,0\n"
                                "P: \"Lcl Scaling\", \"Lcl Scaling\", \"\", \"A\",-1,1,1\n}\n}",
                     .connections = "C: \"OO\",3,0\nC: \"OO\",1,3"}));
}

TEST(a_skin_follows_its_bones) {
    assert_twin(
        write_dae((dae_pieces){
            .libraries =
                "<library_controllers><controller id='c'><skin source='#g'>"
                "<bind_shape_matrix>-1 0 0 0 0 1 0 0 0 0 1 0 0 0 0 1</bind_shape_matrix>"
                "<source id='j'><Name_array id='ja' count='1'>bone</Name_array><technique_common>"
                "<accessor source='#ja' count='1'><param name='JOINT'/></accessor>"
                "</technique_common></source><source id='b'><float_array id='ba' count='16'>"
                "1 0 0 1 0 1 0 0 0 0 1 0 0 0 0 1</float_array><technique_common>"
                "<accessor source='#ba' count='1' stride='16'><param type='float4x4'/></accessor>"
                "</technique_common></source><source id='w'><float_array id='wa' count='1'>1"
                "</float_array><technique_common><accessor source='#wa' count='1'>"
                "<param name='WEIGHT'/></accessor></technique_common></source><joints>"
                "<input semantic='JOINT' source='#j'/><input semantic='INV_BIND_MATRIX' "
                "source='#b'/>"
                "</joints><vertex_weights count='5'><input semantic='JOINT' source='#j' "
                "offset='0'/>"
                "<input semantic='WEIGHT' source='#w' offset='1'/><vcount>1 1 1 1 1</vcount>"
                "<v>0 0 0 0 0 0 0 0 0 0</v></vertex_weights></skin></controller>"
                "</library_controllers>",
            .nodes = "<node id='plain'>" DAE_INSTANCE "</node>"
                     "<node id='bone' name='bone'><translate>4 0 0</translate></node>"
                     "<node id='skin'><instance_controller url='#c'/></node>"}),
        PYRAMID SECOND_PYRAMID);
}

TEST(vertex_colors) {
    assert_twin(
        write_dae((dae_pieces){.inputs = "<input semantic='COLOR' source='#colors' offset='0'/>"}),
        "v 0 0 0 1 0 0\nv 2 0 0 0 1 0\nv 2 0 2 0 0 1\nv 0 0 2 1 1 0\n"
        "v 0.5 1.5 1 0 0.2 1\n" PYRAMID_FACES);
}

static void assert_material(dae_pieces pieces, const char *mtl) {
    write_text("a.mtl", mtl);
    assert_twin(write_dae(pieces), "mtllib a.mtl\nusemtl a\n" PYRAMID);
}

#define DIFFUSE "<diffuse><color>\n 0.8 0.4 0.2 1 </color></diffuse>"
#define OPACITY(value)                                                                             \
    "<transparent><color>1 1 1 1</color></transparent><transparency><float>" #value                \
    "</float></transparency>"

TEST(materials) {
    assert_material((dae_pieces){.shading = "<lambert>" DIFFUSE OPACITY(0) "</lambert>"},
                    "newmtl a\nKd 0.8 0.4 0.2\n");
    assert_material((dae_pieces){.shading = "<blinn>" DIFFUSE OPACITY(
                                     0.5) "<specular><color>1 1 0 1</color></specular>"
                                          "<shininess><float>4</float></shininess></blinn>"},
                    "newmtl a\nKd 0.8 0.4 0.2\nKs 1 1 0\nNs 4\nd 0.5\n");
    assert_material(
        (dae_pieces){.shading =
                         "<constant><emission><color>0 1 0.5 1</color></emission></constant>"},
        "newmtl a\nKd 0 1 0.5\nillum 0\n");
    assert_material(
        (dae_pieces){"<contributor><authoring_tool>Blender 4</authoring_tool></contributor>",
                     .shading = "<lambert>" DIFFUSE "</lambert>"},
        "# Blender\nnewmtl a\nKd 0.8 0.4 0.2\n");
}

static dae_pieces textured(const char *image) {
    return (dae_pieces){
        .image = image,
        .shading = "<lambert><diffuse><texture texture='i' texcoord='UV1'/></diffuse></lambert>",
        .inputs = "<input semantic='TEXCOORD' source='#uvs' offset='0'/>"};
}

static phong_image picture(void) {
    static uint8_t pixels[] = {255, 0, 0, 255, 0, 255, 0, 255, 0, 0, 255, 255, 9, 9, 9, 255};
    return (phong_image){pixels, 2, 2};
}

static const char *write_picture(const char *path) {
    const phong_image image = picture();
    assert_ok(phong_image_save(&image, PHONG_GAMMA_SRGB, path, &error));
    return path;
}

static void assert_textured(const char *path) {
    const phong_image image = picture();
    phong_material material = {.diffuse = phong_hex(0xffffff)};
    const phong_mesh mesh = {5,
                             (float[]){0, 0, 0, 2, 0, 0, 2, 0, 2, 0, 0, 2, 0.5F, 1.5F, 1},
                             .uvs = {(float[]){0, 0, 1, 0, 1, 1, 0, 1, 0.25F, 0.5F}},
                             .face_count = 4,
                             .indices = (uint32_t[]){0, 1, 2, 3, 1, 0, 4, 2, 1, 4, 3, 2, 4},
                             .face_sizes = (uint32_t[]){4, 3, 3, 3},
                             .material = &material,
                             .smoothing = {.crease = 40, .has_crease = true}};
    phong_scene *twin = phong_scene_create();
    assert_ok(
        phong_scene_add_texture(twin, &image, &material.maps[PHONG_MAP_DIFFUSE].texture, &error));
    assert_ok(phong_scene_add_mesh(twin, &mesh, &error));
    assert_warning(load_with(path, NULL), NULL);
    assert_same_picture(load_with(path, NULL), twin);
}

TEST(external_textures) {
    write_picture("my wood.png");
    assert_textured(write_dae(textured("<init_from>file:///C:/me/my%20wood.png</init_from>")));

    size_t size;
    const char *bytes =
        bytes_of_file(write_dae(textured("<init_from>../my wood.png</init_from>")), &size);
    assert_warning(load_with(write_bytes("upload/a.dae", bytes, size), NULL),
                   "upload/a.dae: texture \"../my wood.png\" is not in the model's folder; "
                   "--asset-root DIR allows another folder");
}

static void print_base64(FILE *file, const char *bytes, size_t size) {
    const char *digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    for (size_t at = 0; at < size; at += 3) {
        uint32_t bits = 0;
        for (size_t i = at; i < at + 3; i++)
            bits = bits << 8 | (i < size ? (uint8_t)bytes[i] : 0);
        for (size_t i = 0; i < 4; i++)
            print_to(file, "%c", at + i <= size ? digits[bits >> (18 - 6 * i) & 63] : '=');
    }
}

TEST(embedded_textures) {
    size_t size;
    const char *png = bytes_of_file(write_picture("my wood.png"), &size);
    char objects[2048];
    FILE *text = fmemopen(objects, sizeof objects, "w");
    print_to(text, "Material: 3, \"Material::a\", \"\" {\nShadingModel: \"lambert\"\n}\n"
                   "Texture: 4, \"Texture::a\", \"\" {\nRelativeFilename: \"x\\gone.png\"\n}\n"
                   "Video: 5, \"Video::a\", \"Clip\" {\nRelativeFilename: \"gone.png\"\n"
                   "Content: , \"");
    print_base64(text, png, size);
    print_to(text, "\"\n}");
    close_file(text);
    const fbx_pieces pieces = {
        .geometry = "LayerElementUV: 0 {\nMappingInformationType: \"ByVertice\"\n"
                    "ReferenceInformationType: \"Direct\"\n"
                    "UV: *10 {\na: 0,0,1,0,1,1,0,1,0.25,0.5\n}\n}\n"
                    "LayerElementMaterial: 0 {\nMappingInformationType: \"AllSame\"\n"
                    "ReferenceInformationType: \"IndexToDirect\"\nMaterials: *1 {\na: 0\n}\n}\n"
                    "Layer: 0 {\nLayerElement:  {\nType: \"LayerElementUV\"\nTypedIndex: 0\n}\n"
                    "LayerElement:  {\nType: \"LayerElementMaterial\"\nTypedIndex: 0\n}\n}",
        .objects = objects,
        .connections = "C: \"OO\",3,2\nC: \"OP\",4,3, \"DiffuseColor\"\nC: \"OO\",5,4"};
    assert_textured(write_fbx(pieces));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(polygons_stay_whole),
        cmocka_unit_test(coordinates_and_up_axis_are_those_of_the_file),
        cmocka_unit_test(smoothing_groups_of_3ds),
        cmocka_unit_test(mirrored_instances),
        cmocka_unit_test(a_skin_follows_its_bones),
        cmocka_unit_test(vertex_colors),
        cmocka_unit_test(materials),
        cmocka_unit_test(external_textures),
        cmocka_unit_test(embedded_textures),
    };
    return RUN_IN_FOLDER(tests);
}
