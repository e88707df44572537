/* Files that are wrong, cut or corrupted. */
#include "asset.h"

#include <unistd.h>

static void assert_json_refused(const char *json, const char *cause) {
    growing message = {0};
    append(&message, "a.gltf%s", cause);
    assert_refused(write_json("a.gltf", json), message.bytes);
    free(message.bytes);
}

TEST(not_gltf_2) {
    assert_json_refused("{'name':'x'}", ": JSON, but not glTF: it has no 'asset'");
    assert_json_refused("{'asset':{'version':'1.0'}}",
                        ": this is glTF 1.0, and only glTF 2 is read");
    assert_json_refused("{'asset':{},\n'scale':[NaN]\n}", ":2: not valid JSON at 'NaN]'");
    assert_json_refused("{'asset':{'a':'}}", ": cut short or damaged: its JSON is never closed");
    assert_json_refused("{'asset':{}}", ": nothing to draw");
    assert_json_refused("{'asset':{},'extensionsRequired':['KHR_materials_ior','ACME_\\u001b']}",
                        ": needs the extension ACME_?, which is not supported");
    assert_refused(write_bytes("a.glb", "glTF\1\0\0\0\14\0\0\0", 12),
                   "a.glb: this is glTF 1.0, and only glTF 2 is read");
}

/* accessor becomes number 4. */
static void assert_tent_refused(const char *accessor, const char *json, const char *cause) {
    asset file = tent_asset();
    add_accessor(&file, "{%s}", accessor);
    growing message = {0};
    append(&message, "a.glb: %s", cause);
    assert_refused(save(&file, "a.glb", "%s", json), message.bytes);
    free(message.bytes);
}

TEST(wrong_accessors) {
#define VEC3 "'componentType':5126,'type':'VEC3'"
    static const char *const CASES[][2] = {
        {"'bufferView':0," VEC3, "accessors[4]: 'count' is missing"},
        {"'count':-5", "accessors[4]: 'count' is not a whole number from 0 to 2^48"},
        {"'count':5,'componentType':5130", "accessors[4]: unknown componentType 5130"},
        {"'bufferView':9,'count':5," VEC3, "accessors[4]: uses bufferViews[9], but there are 4"},
        {"'bufferView':0,'count':5,'byteOffset':4," VEC3,
         "accessors[4]: needs 64 bytes, but its buffer view has 60"},
        {"'bufferView':0,'count':4," VEC3, "accessors[4]: NORMAL needs 5 elements, but has 4"},
        {"'count':5,'componentType':5126,'type':'VEC2'",
         "accessors[4]: NORMAL cannot have 2 components"},
        {"'count':5," VEC3 ",'sparse':{'count':6}", "accessors[4]: replaces 6 elements, but has 5"},
        {"'count':5," VEC3 ",'sparse':{'count':1,'values':{'bufferView':0},"
         "'indices':{'bufferView':0,'byteOffset':15,'componentType':5121}}",
         "accessors[4]: holds the index 64, but there are 5 elements"}};
    for (size_t i = 0; i < COUNT_OF(CASES); i++)
        assert_tent_refused(CASES[i][0], MESH_OF("'attributes':{'POSITION':0,'NORMAL':4}"),
                            CASES[i][1]);
    assert_tent_refused("'bufferView':0,'count':4," VEC3,
                        MESH_OF("'attributes':{'POSITION':4},'indices':1"),
                        "accessors[1]: holds the index 4, but there are 4 elements");
}

TEST(wrong_scenes) {
    assert_tent_refused("", MESH_OF(FACETED ",'mode':7"), "meshes[0]: unknown mode 7");
    assert_tent_refused("", MESH_OF(FACETED ",'material':0"),
                        "meshes[0]: uses materials[0], but there are 0");
    assert_tent_refused("", "'scenes':[{'nodes':[0]}],'nodes':[{'children':[1]},{'children':[0]}]",
                        "nodes[0]: is its own ancestor");
    assert_tent_refused("", "'nodes':[{'mesh':'tent'}]",
                        "nodes[0]: an index into 'meshes' is not a number");
    assert_tent_refused("'bufferView':1,'count':5,'componentType':5123,'type':'VEC4'",
                        "'nodes':[{'mesh':0,'skin':0}],'skins':[{'joints':[0]}]," MESH_OF(
                            "'mode':0,'attributes':{'POSITION':0,'JOINTS_0':4,'WEIGHTS_0':4}"),
                        "meshes[0]: a vertex follows a joint beyond the 1 of its skin");
}

TEST(mistyped_values_give_way) {
    asset file = tent_asset();
    save(&file, "a.glb", "'nodes':[{'mesh':0,'scale':[1,null,1]}]," MESH_OF(FACETED));
    assert_warning(load_with("a.glb", NULL),
                   "a.glb: nodes[0]: ignored \"scale\", whose value is of the wrong type");
    assert_same_picture(load_with("a.glb", NULL), load_text("a.obj", TENT_OBJ));
}

static const char *save_with_uri(const char *uri) {
    asset file = tent_asset();
    file.uri = uri;
    close_file(create_file("in/a.gltf"));
    return save(&file, "in/a.gltf", MESH_OF(FACETED));
}

TEST(buffers_stay_in_the_folder) {
#define OUTSIDE "\" is not in the model's folder; --asset-root DIR allows another folder"
    assert_refused(save_with_uri("gone.bin"), "in/a.gltf: buffers[0]: \"gone.bin\" is missing");
    assert_refused(save_with_uri("%2e%2e/side.bin"),
                   "in/a.gltf: buffers[0]: \"../side.bin" OUTSIDE);
    assert_same_picture(load_with("in/a.gltf", &(phong_load_options){.asset_root = "."}),
                        load_text("a.obj", TENT_OBJ));
    assert_int_equal(symlink("../side.bin", "in/link.bin"), 0);
    assert_refused(save_with_uri("link.bin"), "in/a.gltf: buffers[0]: \"link.bin" OUTSIDE);
    assert_refused(save_with_uri("scheme://side.bin"),
                   "in/a.gltf: buffers[0]: \"scheme://side.bin" OUTSIDE);
    write_text("in/short.bin", "0123");
    assert_refused(save_with_uri("short.bin"),
                   "in/a.gltf: buffers[0]: in/short.bin is cut short: it has 4 bytes of 208");
}

/* If it does not load, the message is one line that names the file, and the scene stays empty. */
static bool loads(const growing *file, size_t size) {
    phong_scene *scene = phong_scene_create();
    phong_error error = {0};
    const phong_status status = phong_scene_load(scene, write_bytes("a.glb", file->bytes, size),
                                                 &(phong_load_options){.threads = 1}, &error);
    if (status != PHONG_OK) {
        assert_memory_equal(error.message, "a.glb:", 6);
        assert_null(strchr(error.message, '\n'));
        assert_int_equal(phong_scene_describe(scene).meshes, 0);
    }
    phong_scene_destroy(scene);
    return status == PHONG_OK;
}

TEST(cut_at_every_byte) {
    for (int i = 0; i < 2; i++) {
        const growing file = read_file(write_busy_scene(i ? "whole.glb" : "whole.gltf"));
        for (size_t size = 0; size <= file.size; size++)
            assert_int_equal(loads(&file, size), size == file.size);
        free(file.bytes);
    }
}

TEST(corrupted_bytes) {
    const char *const paths[] = {write_busy_scene("busy.glb"), write_meshopt_tent("meshopt.glb"),
                                 write_draco_tent("draco.glb", true)};
    uint64_t seed = 11;
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        const growing file = read_file(paths[i]);
        size_t loaded = 0;
        for (size_t at = 0; at < file.size; at++) {
            const char original = file.bytes[at];
            file.bytes[at] = (char)(original >= '0' && original <= '9'
                                        ? '0' + (int)random_between(&seed, 0, 10)
                                        : original ^ 1 << (int)random_between(&seed, 0, 3));
            loaded += loads(&file, file.size);
            file.bytes[at] = original;
        }
        assert_in_range(loaded, 1, file.size - 1);
        free(file.bytes);
    }
}

TEST(damaged_compression) {
    assert_refused(write_draco("a.glb", "DRACO\2\2\1\1\0\0", 11, 4),
                   "a.glb: meshes[0]: its Draco data is damaged");
    static const char *const CASES[][2] = {
        {"4", "a.glb: bufferViews[4]: its meshopt data is damaged"},
        {"3",
         "a.glb: bufferViews[4]: its meshopt mode, filter, count and stride do not go together"}};
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        asset file = tent_asset();
        add_raw_view(&file,
                     "{'extensions':{'EXT_meshopt_compression':{'buffer':0,'byteLength':60,"
                     "'count':5,'byteStride':%s,'mode':'ATTRIBUTES'}}}",
                     CASES[i][0]);
        assert_refused(save(&file, "a.glb", MESH_OF(FACETED)), CASES[i][1]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(not_gltf_2),
        cmocka_unit_test(wrong_accessors),
        cmocka_unit_test(wrong_scenes),
        cmocka_unit_test(mistyped_values_give_way),
        cmocka_unit_test(buffers_stay_in_the_folder),
        cmocka_unit_test(cut_at_every_byte),
        cmocka_unit_test(corrupted_bytes),
        cmocka_unit_test(damaged_compression),
    };
    return RUN_IN_FOLDER(tests);
}
