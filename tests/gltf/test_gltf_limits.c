/* Small files that ask for much, and large ones that must stay linear, all under caps. */
#include "asset.h"

#include <sys/resource.h>

#define BUDGET " past the limit of 32 million numbers, plus 32 for each byte of its files"
#define BLANK(count) "{'componentType':5126,'type':'VEC3','count':" #count "}"

/* Count copies of an element, with commas between. The caller frees them. */
static char *repeated(const char *element, int count) {
    growing all = {0};
    for (int i = 0; i < count; i++)
        append(&all, "%s%s", i ? "," : "", element);
    return all.bytes;
}

static void assert_counts(const char *path, uint64_t triangles, size_t instances) {
    phong_scene *scene = load_with(path, &(phong_load_options){.threads = 2});
    assert_int_equal(phong_scene_describe(scene).triangles, triangles);
    assert_int_equal(phong_scene_describe(scene).instances.count, instances);
    phong_scene_destroy(scene);
}

TEST(accessors_with_no_bytes) {
    static const char *const MESHES[] = {MESH_OF("'attributes':{'POSITION':4}"),
                                         MESH_OF("'attributes':{'POSITION':4},'indices':1")};
    for (size_t i = 0; i < COUNT_OF(MESHES); i++) {
        asset file = tent_asset();
        add_accessor(&file, BLANK(900000000));
        assert_refused(save(&file, "a.glb", "%s", MESHES[i]), "a.glb: expands" BUDGET);
    }
}

TEST(shared_accessors) {
    static const float ZEROS[90000];
    char *primitives = repeated("{'attributes':{'POSITION':0}}", 2000);
    char *nodes = repeated("{'mesh':0,'weights':[0]}", 2000);
    asset file = {0};
    ADD(&file, FLOAT, 3, ZEROS);
    assert_refused(save(&file, "a.glb", "'meshes':[{'primitives':[%s]}]", primitives),
                   "a.glb: expands" BUDGET);
    ADD(&file, FLOAT, 3, ZEROS);
    assert_refused(
        save(&file, "a.glb", "'nodes':[%s]," MESH_OF("'attributes':{'POSITION':0}"), nodes),
        "a.glb: expands" BUDGET);
    free(primitives);
    free(nodes);
}

TEST(nodes_that_double) {
    growing nodes = {0};
    for (int i = 1; i < 60; i++)
        append(&nodes, "{'children':[%d,%d]},", i, i);
    asset file = tent_asset();
    assert_refused(save(&file, "a.glb", "'nodes':[%s{'mesh':0}]," MESH_OF(FACETED), nodes.bytes),
                   "a.glb: expands" BUDGET);
    free(nodes.bytes);
}

TEST(gpu_instances) {
    static const char *const CASES[][3] = {
        {BLANK(20000000), BLANK(3), "a.glb: past the limit of 10000000 instances"},
        {BLANK(5000000), BLANK(3), "a.glb: expands" BUDGET},
        {BLANK(100000), BLANK(300000),
         "a.glb: past the limit of 2000000000 triangles, lines and points"}};
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        asset file = {0};
        add_accessor(&file, "%s,%s", CASES[i][0], CASES[i][1]);
        assert_refused(save(&file, "a.glb",
                            "'nodes':[{'mesh':0,'extensions':{'EXT_mesh_gpu_instancing':{"
                            "'attributes':{'SCALE':0}}}}]," MESH_OF("'attributes':{'POSITION':1}")),
                       CASES[i][2]);
    }
}

TEST(compression) {
    asset file = tent_asset();
    add_raw_view(&file, "{'extensions':{'EXT_meshopt_compression':{'buffer':0,'byteLength':60,"
                        "'count':1e9,'byteStride':12,'mode':'ATTRIBUTES'}}}");
    assert_refused(save(&file, "a.glb", MESH_OF(FACETED)), "a.glb: unpacks" BUDGET);
    /* A mesh of 2^28 faces, and a cloud of 2^30 points with one attribute of three floats. */
    static const char FACES[] = "DRACO\2\2\1\1\0\0\0\x80\x80\x80\x40\x80\x80\x80\x80\1\0";
    static const char POINTS[] = "DRACO\2\3\0\0\0\0\0\0\0\x40\1\1\0\x09\3\0\0\0";
    assert_refused(write_draco("a.glb", FACES, sizeof FACES, 4), "a.glb: unpacks" BUDGET);
    assert_refused(write_draco("a.glb", POINTS, sizeof POINTS, 0), "a.glb: unpacks" BUDGET);
}

TEST(nested_json) {
    char brackets[2001] = {0};
    memset(memset(brackets, ']', 2000), '[', 1000);
    asset file = tent_asset();
    assert_refused(save(&file, "a.glb", "'extras':%s", brackets),
                   "a.glb: past the limit of 1000 levels of nesting in JSON");
}

TEST(a_deep_tree_is_drawn) {
    growing nodes = {0};
    for (int i = 1; i < 100000; i++)
        append(&nodes, "{'children':[%d],'mesh':0},", i);
    asset file = tent_asset();
    assert_counts(save(&file, "a.glb", "'nodes':[%s{'mesh':0}]," MESH_OF(FACETED), nodes.bytes),
                  400000, 100000);
    free(nodes.bytes);
}

TEST(many_primitives_on_one_long_accessor_are_drawn) {
    static float positions[600000];
    memcpy(positions, TENT, sizeof TENT);
    char *primitives = repeated("{" FACETED "}", 10000);
    asset file = {0};
    ADD(&file, FLOAT, 3, positions);
    ADD(&file, UINT, 1, TENT_INDICES);
    assert_counts(save(&file, "a.glb", "'meshes':[{'primitives':[%s]}]", primitives), 40000, 1);
    free(primitives);
}

int main(void) {
#ifndef SANITIZED
    if (setrlimit(RLIMIT_DATA, &(struct rlimit){400 << 20, 400 << 20}) != 0 ||
        setrlimit(RLIMIT_CPU, &(struct rlimit){20, 20}) != 0)
        return 1;
#endif
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(accessors_with_no_bytes),
        cmocka_unit_test(shared_accessors),
        cmocka_unit_test(nodes_that_double),
        cmocka_unit_test(gpu_instances),
        cmocka_unit_test(compression),
        cmocka_unit_test(nested_json),
        cmocka_unit_test(a_deep_tree_is_drawn),
        cmocka_unit_test(many_primitives_on_one_long_accessor_are_drawn),
    };
    return RUN_IN_FOLDER(tests);
}
