/* What the command says about models: info, warnings and errors. */
#include "base/memory.h"
#include "fuzz/wrappers.h"
#include "picture.h"

#include <jansson.h>
#include <string.h>

/* Jansson accepts only valid UTF-8. */
static json_t *info(const char *arguments) {
    const outcome result = RUN("phong info --json %s", arguments);
    json_error_t error;
    json_t *report = json_loads(result.out, JSON_REJECT_DUPLICATES, &error);
    if (!report)
        fail_msg("%s in: %s", error.text, result.out);
    return report;
}

static double number_at(const json_t *report, const char *key, size_t index) {
    const json_t *value = json_object_get(report, key);
    if (json_is_array(value))
        value = json_array_get(value, index);
    assert_true(json_is_number(value));
    return json_number_value(value);
}

static bool lists(const json_t *report, const char *key, const char *words) {
    const json_t *names = json_object_get(report, key);
    for (size_t i = 0; i < json_array_size(names); i++)
        if (strstr(json_string_value(json_array_get(names, i)), words))
            return true;
    return false;
}

TEST(info_gives_counts_bounds_and_names) {
    write_text("a.mtl", "newmtl paint\nmap_Kd flakes.png\n");
    write_text("a.obj", "mtllib a.mtl\nusemtl paint\nv 5000000.25 0 0\nv 5000002 0 0\n"
                        "v 5000002 3 0\nv 5000001 3 0\nf 1 2 3 4\nl 1 3\n");
    json_t *report = info("a.obj a.obj --up -x");
    assert_near(number_at(report, "polygons", 0), 2, 0);
    assert_near(number_at(report, "triangles", 0), 4, 0);
    assert_near(number_at(report, "lines", 0), 2, 0);
    assert_near(number_at(report, "min", 0), 5000000.25, 1e-6);
    assert_near(number_at(report, "max", 1), 3, 1e-6);
    assert_near(number_at(report, "up", 0), -1, 0);
    assert_true(lists(report, "materials", "paint") && lists(report, "textures", "flakes.png"));
    assert_true(lists(report, "inputs", "a.mtl"));
    json_decref(report);

    const outcome text = RUN("phong info a.obj");
    assert_contains(text.out, "\ntriangles  2\n");
    assert_contains(text.out, "\n  paint\n");
}

TEST(any_bytes_in_a_name_stay_text) {
    static const struct {
        const char *bytes, *text;
    } NAMES[] = {{"\"\\\t\033[2J\x7f\xc2\x9b.obj", "\"\\\t\033[2J\x7f\xc2\x9b.obj"},
                 {"é模型😀%s.obj", "é模型😀%s.obj"},
                 {"\xe9 \xff \x80 \xe6\xa8.obj", "� � � �.obj"},
                 {"\xc0\xaf \xed\xa0\x80 \xf4\x90\x80\x80.obj", "� � �.obj"}};
    for (size_t i = 0; i < COUNT_OF(NAMES); i++) {
        write_text(NAMES[i].bytes, TRIANGLE_OBJ);
        json_t *report = info("*.obj");
        assert_true(lists(report, "inputs", NAMES[i].text));
        json_decref(report);
        const outcome both = RUN("phong info *.obj && phong info --json *.obj && rm *.obj");
        assert_null(strpbrk(both.out, "\033\t\x7f\x9b"));
    }
}

TEST(a_bad_model_gets_one_line_and_no_picture) {
    write_text("empty.stl", "");
    write_text("index.obj", TRIANGLE_OBJ "f 1 2 9001\n");
    write_text("cut.ply", "ply\nformat ascii 1.0\nelement vertex 3\nproperty float x\n"
                          "property float y\nproperty float z\nend_header\n0 0 0\n");
    write_text("nan.obj", "v nan 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    write_text("old.png", "old");
    static const char *const MODELS[] = {"empty.stl", "index.obj", "cut.ply", "nan.obj", "no.obj"};
    for (size_t i = 0; i < COUNT_OF(MODELS); i++) {
        assert_refused(shell("phong render %s", MODELS[i]), 1, MODELS[i]);
        assert_refused(shell("phong render @cube %s -o old.png", MODELS[i]), 1, MODELS[i]);
        assert_refused(shell("phong info --json %s", MODELS[i]), 1, MODELS[i]);
    }
    assert_refused(shell("phong render index.obj"), 1, "index.obj:5: ");
    assert_folder("cut.ply empty.stl index.obj nan.obj old.png ");
    RUN("printf old | cmp - old.png");
}

TEST(strict_makes_a_warning_an_error) {
    write_text("a.obj", "mtllib lost.mtl\n" TRIANGLE_OBJ);
    assert_refused(shell("phong render a.obj --strict"), 1, "lost.mtl");
    assert_refused(shell("phong info a.obj --strict"), 1, "lost.mtl");
    assert_refused(shell("phong render @cube --lights file --strict"), 1, "--lights file");
    assert_folder("a.obj ");
    assert_refused(shell("phong render a.obj -s 8"), 0, "lost.mtl");
    assert_folder("a.obj a.png ");
    json_t *report = info("a.obj");
    assert_true(lists(report, "warnings", "lost.mtl"));
    json_decref(report);
}

TEST(asset_root_widens_where_side_files_may_be) {
    RUN("mkdir model common");
    write_text("common/a.mtl", "newmtl paint\nKd 1 0 0\n");
    write_text("model/a.obj", "mtllib ../common/a.mtl\nusemtl paint\n" TRIANGLE_OBJ);
    assert_refused(shell("phong render model/a.obj -s 8 --strict"), 1, "--asset-root");
    RUN("phong render model/a.obj -s 8 --strict --asset-root common");
    assert_refused(shell("phong render model/a.obj --asset-root comon"), 1,
                   "comon: cannot be the asset root: No such");
    assert_refused(shell("phong batch model -o out --asset-root model/a.obj"), 1,
                   "Not a directory");
    assert_folder("a.png common model ");
}

/* One triangle on the first plate, and two copies of it on the second. */
static void write_plates(const char *path) {
#define ON_PLATE(instance)                                                                         \
    "<model_instance><metadata key='object_id' value='1'/>"                                        \
    "<metadata key='instance_id' value='" #instance "'/></model_instance>"
    static const char PARTS[] =
        "@@@3D/3dmodel.model\n"
        "<model xmlns='http://schemas.microsoft.com/3dmanufacturing/core/2015/02'><resources>"
        "<object id='1'><mesh><vertices><vertex x='0' y='0' z='0'/><vertex x='1' y='0' z='0'/>"
        "<vertex x='0' y='0' z='1'/></vertices><triangles><triangle v1='0' v2='1' v3='2'/>"
        "</triangles></mesh></object></resources><build><item objectid='1'/>"
        "<item objectid='1' transform='1 0 0 0 1 0 0 0 1 2 0 0'/>"
        "<item objectid='1' transform='1 0 0 0 1 0 0 0 1 4 0 0'/></build></model>\n"
        "@@@Metadata/model_settings.config\n"
        "<config><object id='1'/><plate>" ON_PLATE(0) "</plate>"
                                                      "<plate>" ON_PLATE(1)
                                                          ON_PLATE(2) "</plate></config>";
    FILE *file = fopen(path, "wb");
    assert_non_null(file);
    wrap_3mf(word_of(PARTS), NULL, file);
    assert_int_equal(fclose(file), 0);
}

TEST(render_draws_the_first_plate_and_info_counts_all) {
    write_plates("a.3mf");
    assert_contains(RUN("phong info a.3mf").out, "\ntriangles  3\n");
    assert_contains(RUN("phong info a.3mf --plate all").out, "\ntriangles  3\n");
    assert_contains(RUN("phong info a.3mf --plate 2").out, "\ntriangles  2\n");
    assert_same_picture("a.3mf", "a.3mf --plate 1");
    assert_other_picture("a.3mf", "a.3mf --plate 2");
    assert_other_picture("a.3mf --plate all", "a.3mf --plate 2");
    assert_refused(shell("phong render a.3mf --plate 3"), 1, "there is no plate 3");
    assert_refused(shell("phong render a.3mf --plate 0"), 2, "from 1, or all");
}

/* The command links their decoders in ways of its own. */
TEST(compressed_meshes_load_as_in_the_library) {
    static const char *const SEEDS[] = {FUZZ_SEEDS "/glb/draco", FUZZ_SEEDS "/glb/meshopt"};
    for (size_t i = 0; i < 2; i++) {
        const file_bytes seed = read_file(SEEDS[i]);
        FILE *file = fopen("a.glb", "wb");
        assert_non_null(file);
        wrap_glb((word){(const char *)seed.data, seed.size}, ".", file);
        assert_int_equal(fclose(file), 0);
        free(seed.data);
        phong_scene *scene = phong_scene_create();
        phong_renderer *renderer = phong_renderer_create(NULL, NULL);
        phong_image image = {0};
        assert_ok(phong_scene_load(scene, "a.glb", NULL, &error));
        assert_ok(phong_render(renderer, scene, &(phong_view){64, 64}, &image, &error));
        assert_int_equal(compare_pictures(image, render("a.glb 2>/dev/null")).largest, 0);
        phong_renderer_destroy(renderer);
        phong_scene_destroy(scene);
    }
}

TEST(a_model_brings_its_own_lights) {
    write_text(
        "a.gltf",
        "{\"asset\": {\"version\": \"2.0\"}, \"scenes\": [{\"nodes\": [0]}],"
        "\"nodes\": [{\"mesh\": 0, \"extensions\": {\"KHR_lights_punctual\": {\"light\": 0}}}],"
        "\"extensions\": {\"KHR_lights_punctual\":"
        "{\"lights\": [{\"type\": \"directional\", \"color\": [1, 0, 0]}]}},"
        "\"meshes\": [{\"primitives\": [{\"attributes\": {\"POSITION\": 0}}]}],"
        "\"accessors\": [{\"bufferView\": 0, \"componentType\": 5126, \"count\": 3,"
        "\"type\": \"VEC3\"}], \"bufferViews\": [{\"buffer\": 0, \"byteLength\": 36}],"
        "\"buffers\": [{\"byteLength\": 36, \"uri\": \"data:;base64,"
        "AACAvwAAgL8AAAAAAACAPwAAgL8AAAAAAAAAAAAAgD8AAAAA\"}]}");
    assert_contains(RUN("phong info a.gltf").out, "\nlights     1\n");
    const uint32_t lit = CENTRE("a.gltf --lights file --strict --ambient 0");
    assert_true(lit >> 24 > 100 && (lit & 0xffffff) == 0xff);
    assert_other_picture("a.gltf --lights file", "a.gltf");
}

TEST(a_plate_of_a_file_that_has_none_is_a_warning) {
    write_text("a.obj", TRIANGLE_OBJ);
    write_plates("b.3mf");
    const outcome alone = shell("phong render a.obj -s 8 --plate 2");
    assert_int_equal(alone.status, 0);
    assert_contains(alone.err, "warning: --plate changes nothing");
    RUN("phong render a.obj b.3mf -s 8 --plate 2 && phong render - -s 8 --plate 2 < b.3mf");
    const outcome batch = shell("phong batch a.obj b.3mf -o out -s 8 --plate 2 --strict");
    assert_contains(batch.err, "2 drawn");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_FOLDER(info_gives_counts_bounds_and_names),
        IN_FOLDER(any_bytes_in_a_name_stay_text),
        IN_FOLDER(a_bad_model_gets_one_line_and_no_picture),
        IN_FOLDER(strict_makes_a_warning_an_error),
        IN_FOLDER(asset_root_widens_where_side_files_may_be),
        IN_FOLDER(render_draws_the_first_plate_and_info_counts_all),
        IN_FOLDER(compressed_meshes_load_as_in_the_library),
        IN_FOLDER(a_model_brings_its_own_lights),
        IN_FOLDER(a_plate_of_a_file_that_has_none_is_a_warning),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
