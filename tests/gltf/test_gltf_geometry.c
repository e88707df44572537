/* Containers, buffers, accessors, primitive modes and compression. */
#include "asset.h"
#include "draco_encoder.h"

#include <locale.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

static void assert_smooth_tent(const char *path) {
    const phong_mesh tent = tent_mesh();
    assert_looks_like(path, with_mesh(NULL, &tent));
}

static const char *save_tent(const char *path, const char *uri) {
    asset file = tent_asset();
    file.uri = uri;
    return save(&file, path, ONE_NODE "," MESH_OF(FACETED));
}

TEST(containers) {
    assert_twin(save_tent("a.glb", NULL), TENT_OBJ);
    assert_twin(save_tent("embedded.GLTF", NULL), TENT_OBJ);
    assert_twin(save_tent("a.gltf", "side.bin"), TENT_OBJ);
    assert_twin(save_tent("no extension", NULL), TENT_OBJ);
    assert_int_equal(rename("a.glb", "binary.gltf"), 0);
    assert_twin("binary.gltf", TENT_OBJ);

    growing json = read_file("a.gltf"), marked = {0};
    append(&marked, "\xef\xbb\xbf\r\n{'extras':'caf\xe9',\r\n%s\r\n", json.bytes + 1);
    assert_twin(write_text("a.gltf", marked.bytes), TENT_OBJ);
    free(json.bytes);
    free(marked.bytes);
}

TEST(names_of_buffers) {
    static const char *const NAMES[][2] = {{"a%20b%C3%A9.bin", "a bé.bin"},
                                           {"c d.bin", "c d.bin"},
                                           {"100%.bin", "100%.bin"},
                                           {"e%20f.bin", "e%20f.bin"},
                                           {".\\\\G.BIN", "g.bin"}};
    for (size_t i = 0; i < COUNT_OF(NAMES); i++) {
        save_tent("a.gltf", NAMES[i][0]);
        assert_int_equal(rename("side.bin", NAMES[i][1]), 0);
        assert_twin("a.gltf", TENT_OBJ);
    }
}

TEST(many_buffers_and_unused_files) {
    growing json = {0};
    append(&json, "{'asset':{},'images':[{'uri':'unused.png'}],'buffers':[{'uri':'unused.bin'}");
    for (int i = 1; i <= 1100; i++) {
        char name[16];
        (void)snprintf(name, sizeof name, "%d.bin", i);
        append(&json, ",{'uri':'%s'}", write_bytes(name, TENT, sizeof TENT));
    }
    append(&json, "],'bufferViews':[{'buffer':1100,'byteLength':36}],'accessors':[{'bufferView':0,"
                  "'componentType':5126,'type':'VEC3','count':3}]," MESH_OF(
                      "'attributes':{'POSITION':0}") "}");
    assert_twin(write_text("a.gltf", json.bytes), PYRAMID_VERTICES "f 1 2 3\n");
    free(json.bytes);
    phong_scene *scene = load_with("a.gltf", NULL);
    const phong_names inputs = phong_scene_describe(scene).inputs;
    assert_true(has_name(inputs, "unused.png") && has_name(inputs, "unused.bin") &&
                has_name(inputs, "7.bin"));
    phong_scene_destroy(scene);
}

/* Few machines have a locale with a decimal comma, so this compiles one. */
TEST(any_locale) {
    write_json("numbers", "LC_NUMERIC\ndecimal_point ','\nEND LC_NUMERIC\n");
    write_text("letters", "<code_set_name> ANSI_X3.4-1968\nCHARMAP\n<U002C> \\x2c\nEND CHARMAP\n");
    char *compile[] = {"localedef", "--quiet", "-cf./letters", "-i./numbers", "./commas", NULL};
    pid_t compiler;
    assert_int_equal(posix_spawnp(&compiler, *compile, NULL, NULL, compile, environ), 0);
    (void)waitpid(compiler, NULL, 0);
    assert_int_equal(setenv("LOCPATH", ".", 1), 0);
    asset file = tent_asset();
    save(&file, "a.gltf", "'nodes':[{'mesh':0,'translation':[0.5,0,0]}]," MESH_OF(FACETED));
    assert_non_null(setlocale(LC_NUMERIC, "commas"));
    phong_scene *scene = load_with("a.gltf", NULL);
    assert_string_equal(localeconv()->decimal_point, ",");
    (void)setlocale(LC_NUMERIC, "C");
    assert_near(phong_scene_describe(scene).min.x, 0.5, 0);
    phong_scene_destroy(scene);
}

TEST(every_mode_with_and_without_indices) {
    static const char *const FACES[] = {"p 1 2 3 4 5 6\n",
                                        "l 1 2\nl 3 4\nl 5 6\n",
                                        "l 1 2 3 4 5 6 1\n",
                                        "l 1 2 3 4 5 6\n",
                                        "f 1 2 3\nf 4 5 6\n",
                                        "f 1 2 3\nf 2 4 3\nf 3 4 5\nf 4 6 5\n",
                                        "f 2 3 1\nf 3 4 1\nf 4 5 1\nf 5 6 1\n"};
    static const float POINTS[18] = {0, 0, 0, 1, 0, 1, 0, 1, 0, 2, 1, 0, 0, 2, 1, 1, 3, -1};
    static const float BACKWARD[18] = {1, 3, -1, 0, 2, 1, 2, 1, 0, 0, 1, 0, 1, 0, 1, 0, 0, 0};
    static const uint16_t INDICES[6] = {5, 4, 3, 2, 1, 0};
    for (int i = 0; i < 14; i++) {
        asset file = {0};
        add_array(&file, FLOAT, 3, i % 2 ? BACKWARD : POINTS, sizeof POINTS, "");
        ADD(&file, USHORT, 1, INDICES);
        save(&file, "a.glb", ONE_NODE "," MESH_OF("'mode':%d,'attributes':{'POSITION':0}%s"), i / 2,
             i % 2 ? ",'indices':1" : "");
        growing obj = {0};
        append(&obj, "v 0 0 0\nv 1 0 1\nv 0 1 0\nv 2 1 0\nv 0 2 1\nv 1 3 -1\ns off\n%s",
               FACES[i / 2]);
        assert_twin("a.glb", obj.bytes);
        free(obj.bytes);
    }
}

TEST(strips_and_fans_keep_their_front) {
    static const float STRIP[12] = {0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 1, 0};
    static const uint8_t ORDERS[3][6] = {{0, 1, 2, 2, 1, 3}, {0, 1, 2, 3}, {0, 1, 3, 2}};
    phong_scene *scenes[4];
    for (int i = 0; i < 4; i++) {
        asset file = {0};
        ADD(&file, FLOAT, 3, STRIP);
        add_array(&file, UBYTE, 1, ORDERS[i % 3], i % 3 ? 4 : 6, "");
        scenes[i] = load_with(save(&file, "a.glb",
                                   "'materials':[{}]," MESH_OF(FACETED ",'material':0,'mode':%d"),
                                   4 + i % 3),
                              NULL);
    }
    assert_same_picture(scenes[1], scenes[0]);
    assert_same_picture(scenes[2], scenes[3]);
}

TEST(interleaved_and_quantized) {
    struct {
        int16_t position[4];
        int8_t normal[4];
    } vertices[5] = {0};
    for (size_t i = 0; i < 15; i++) {
        vertices[i / 3].position[i % 3] = (int16_t)(TENT[i] * 4 - 300);
        vertices[i / 3].normal[i % 3] =
            (int8_t)(TENT_NORMALS[i] < 0 ? -128 : TENT_NORMALS[i] * 127);
    }
    asset file = {0};
    add_view(&file, vertices, sizeof vertices - 1, ",'byteStride':12");
    add_accessor(&file, "{'bufferView':0,'componentType':5122,'type':'VEC3','count':5}");
    ADD(&file, UINT, 1, TENT_INDICES);
    add_accessor(&file, "{'bufferView':0,'byteOffset':8,'componentType':5120,'normalized':true,"
                        "'type':'VEC3','count':5}");
    assert_smooth_tent(save(&file, "a.glb",
                            "'extensionsRequired':['KHR_mesh_quantization'],'nodes':[{'mesh':0,"
                            "'scale':[0.25,0.25,0.25],'translation':[75,75,75]}]," MESH_OF(
                                "'attributes':{'POSITION':0,'NORMAL':2},'indices':1")));
}

TEST(sparse_accessors) {
    static const float FLAT[15] = {0, 0, 0, 2, 0, 0, 2, 0, 2, 0, 0, 2, 9, 9, 9};
    static const uint16_t PLACES[4] = {1, 2, 3, 4};
    for (int has_view = 0; has_view < 2; has_view++) {
        asset file = tent_asset();
        const int base = add_view(&file, FLAT, sizeof FLAT, "");
        add_accessor(&file,
                     "{'%s':%d,'componentType':5126,'type':'VEC3','count':5,'sparse':{'count':%d,"
                     "'indices':{'bufferView':%d,'byteOffset':%d,'componentType':5123},"
                     "'values':{'bufferView':0,'byteOffset':%d}}}",
                     has_view ? "bufferView" : "extras", base, has_view ? 1 : 4,
                     add_view(&file, PLACES, sizeof PLACES, ""), 6 * has_view, has_view ? 48 : 12);
        assert_twin(save(&file, "a.glb", MESH_OF("'attributes':{'POSITION':4},'indices':1")),
                    TENT_OBJ);
    }
}

TEST(primitives_that_share_vertices) {
    asset file = tent_asset();
    growing all = {0};
    for (int face = 0; face < 4; face++)
        append(&all, "%s{'attributes':{'POSITION':0,'NORMAL':2},'indices':%d}", face ? "," : "",
               add_accessor(&file,
                            "{'bufferView':1,'byteOffset':%d,'componentType':5125,"
                            "'type':'SCALAR','count':3}",
                            12 * face));
    assert_smooth_tent(save(&file, "a.glb", "'meshes':[{'primitives':[%s,{}]}]", all.bytes));
    free(all.bytes);
}

/* Long enough for several tasks, and for several blocks in each. */
TEST(long_accessors) {
    enum { COUNT = 300000 };
    float *points = ph_alloc(COUNT, sizeof(float[3]));
    uint16_t *narrow = ph_alloc(COUNT, sizeof(uint16_t[4]));
    for (size_t i = 0; i < COUNT; i++) {
        const uint16_t xyz[4] = {(uint16_t)(i % 1000), (uint16_t)(i / 300), (uint16_t)(i / 1000)};
        memcpy(narrow + 4 * i, xyz, sizeof xyz);
        memcpy(points + 3 * i, (float[]){xyz[0], xyz[1], xyz[2]}, sizeof(float[3]));
    }
    for (int which = 0; which < 2; which++) {
        asset file = {0};
        if (which)
            add_array(&file, FLOAT, 3, points, COUNT * sizeof(float[3]), "");
        else
            add_accessor(&file, "{'bufferView':%d,'componentType':5123,'type':'VEC3','count':%d}",
                         add_view(&file, narrow, COUNT * sizeof(uint16_t[4]), ",'byteStride':8"),
                         COUNT);
        assert_looks_like(
            save(&file, "a.glb", MESH_OF("'mode':0,'attributes':{'POSITION':0}")),
            with_mesh(NULL, &(phong_mesh){COUNT, points, .face_count = COUNT, .face_size = 1}));
    }
    free(points);
    free(narrow);
}

TEST(smoothing_on_request) {
    const phong_load_options round = {.smoothing = {.crease = 180, .has_crease = true}};
    save_tent("a.glb", NULL);
    write_text("a.obj", PYRAMID_VERTICES "f 2 1 5\nf 3 2 5\nf 4 3 5\nf 1 2 3\n");
    assert_same_picture(load_with("a.glb", &round), load_with("a.obj", &round));
    assert_other_picture(load_with("a.glb", &round), load_with("a.glb", NULL));
}

TEST(meshopt) { assert_smooth_tent(write_meshopt_tent("a.glb")); }

TEST(draco) {
    assert_smooth_tent(write_draco_tent("a.glb", true));
    assert_smooth_tent(write_draco_tent("a.gltf", false));
    phong_mesh cloud = {5, TENT, .normals = TENT_NORMALS, .face_size = 1};
    char bytes[1024];
    write_draco("a.glb", bytes, encode_draco(&cloud, false, bytes, sizeof bytes), 0);
    cloud.face_count = 5;
    assert_looks_like("a.glb", with_mesh(NULL, &cloud));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(containers),
        cmocka_unit_test(names_of_buffers),
        cmocka_unit_test(many_buffers_and_unused_files),
        cmocka_unit_test(any_locale),
        cmocka_unit_test(every_mode_with_and_without_indices),
        cmocka_unit_test(strips_and_fans_keep_their_front),
        cmocka_unit_test(interleaved_and_quantized),
        cmocka_unit_test(sparse_accessors),
        cmocka_unit_test(primitives_that_share_vertices),
        cmocka_unit_test(long_accessors),
        cmocka_unit_test(smoothing_on_request),
        cmocka_unit_test(meshopt),
        cmocka_unit_test(draco),
    };
    return RUN_IN_FOLDER(tests);
}
