/* Node trees, instances, skins, morphs and lights. */
#include "asset.h"

/* The tent at each of some row-major matrices. */
static phong_scene *tents(const double (*matrices)[16], size_t count) {
    phong_mesh tent = tent_mesh();
    tent.transforms = matrices[0];
    tent.instance_count = count;
    return with_mesh(NULL, &tent);
}

static const char *save_nodes(const char *json) {
    asset file = tent_asset();
    return save(&file, "a.glb", "%s," MESH_OF(SMOOTH), json);
}

static const double PLACES[2][16] = {{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1},
                                     {0, 0, 3, 4, 1, 0, 0, 1, 0, 2, 0, 0, 0, 0, 0, 1}};

TEST(transforms_and_trees) {
    static const char *const FORMS[] = {
        "'nodes':[{'mesh':0},{'mesh':0,'matrix':[0,1,0,0,0,0,2,0,3,0,0,0,4,1,0,1]}]",
        "'nodes':[{'mesh':0},{'mesh':0,'translation':[4,1,0],'rotation':[0.5,0.5,0.5,0.5],"
        "'scale':[1,2,3],'matrix':[1,0,0,0,0,1,0,0,0,0,1,0,0,0,0,1]}]",
        "'scene':1,'scenes':[{'nodes':[3]},{'nodes':[0,1]}],'nodes':[{'mesh':0,'children':[1]},"
        "{'translation':[4,1,0],'children':[2]},{'rotation':[1,1,1,1],'children':[3]},"
        "{'scale':[1,2,3],'mesh':0}]",
        "'nodes':[{'children':[2]},{'children':[2],'matrix':[0,1,0,0,0,0,2,0,3,0,0,0,4,1,0,1]},"
        "{'mesh':0},{'mesh':0,'translation':[9,9,9],'scale':[0,0,0]},{'mesh':-1},"
        "{'children':[2],'extensions':{'KHR_node_visibility':{'visible':false}}}]"};
    for (size_t i = 0; i < COUNT_OF(FORMS); i++) {
        assert_looks_like(save_nodes(FORMS[i]), tents(PLACES, 2));
        phong_scene *scene = load_with("a.glb", NULL);
        assert_int_equal(phong_scene_describe(scene).meshes, 1);
        assert_int_equal(phong_scene_describe(scene).instances.count, 2);
        phong_scene_destroy(scene);
    }
}

TEST(gpu_instances) {
    static const float MOVES[6] = {-1, 0, 0, 3, 1, 0}, SCALES[6] = {1, 1, 1, 1, 2, 3};
    static const int8_t TURNS[8] = {0, 0, 0, 127, 64, 64, 64, 64};
    asset file = tent_asset();
    ADD(&file, FLOAT, 3, MOVES);
    add_array(&file, BYTE, 4, TURNS, sizeof TURNS, ",'normalized':true");
    ADD(&file, FLOAT, 3, SCALES);
    save(&file, "a.glb",
         "'nodes':[{'mesh':0,'translation':[1,0,0],'extensions':{'EXT_mesh_gpu_instancing':{"
         "'attributes':{'TRANSLATION':4,'ROTATION':5,'SCALE':6}}}}]," MESH_OF(SMOOTH));
    assert_looks_like("a.glb", tents(PLACES, 2));
}

static const uint8_t JOINTS[20] = {[16] = 0, 1};
static const float WEIGHTS[20] = {1, [4] = 1, [8] = 1, [16] = 1, 1}; /* none for vertex 3 */

static asset skinned_tent(void) {
    asset file = tent_asset();
    ADD(&file, UBYTE, 4, JOINTS);
    ADD(&file, FLOAT, 4, WEIGHTS);
    return file;
}

#define SKINNED "'attributes':{'POSITION':0,'NORMAL':2,'JOINTS_0':4,'WEIGHTS_0':5},'indices':1"

/* The second joint lifts the top by half of 2. The mesh's own node does not count. */
TEST(skins) {
    static const float UNBIND[32] = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0,  0, 1,
                                     1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, -5, 0, 1};
    asset file = skinned_tent();
    ADD(&file, FLOAT, 16, UNBIND);
    save(&file, "a.glb",
         "'scenes':[{'nodes':[0]}],'skins':[{'joints':[1,2],'inverseBindMatrices':6}],"
         "'nodes':[{'mesh':0,'skin':0,'scale':[1,5,1]},{'children':[2],"
         "'matrix':[0,1,0,0,0,0,2,0,3,0,0,0,4,1,0,1]},{'translation':[0,7,0]}]," MESH_OF(SKINNED));
    float lifted[15];
    memcpy(lifted, TENT, sizeof lifted);
    lifted[13] += 1;
    phong_mesh twin = tent_mesh();
    twin.positions = lifted;
    twin.transforms = PLACES[1];
    twin.instance_count = 1;
    assert_looks_like("a.glb", with_mesh(NULL, &twin));
}

TEST(mirrored_nodes_and_joints_keep_their_front) {
    static const char *const NODES[] = {
        "{'mesh':0,'scale':[-1,1,1],'translation':[5e6,0,0]}",
        "{'mesh':0,'skin':0,'scale':[-1,1,1],'translation':[5e6,0,0]}"};
    for (size_t i = 0; i < COUNT_OF(NODES); i++) {
        asset file = skinned_tent();
        save(&file, "a.glb",
             "'skins':[{'joints':[0,0]}],'nodes':[%s],'materials':[{}]," MESH_OF(SKINNED
                                                                                 ",'material':0"),
             NODES[i]);
        phong_mesh twin = tent_mesh();
        twin.material = &(phong_material){.diffuse = {1, 1, 1},
                                          .single_sided = true,
                                          .workflow = PHONG_METALLIC_ROUGHNESS,
                                          .metallic = 1,
                                          .roughness = 1};
        twin.transforms = (double[]){-1, 0, 0, 5e6, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1};
        twin.instance_count = 1;
        assert_looks_like("a.glb", with_mesh(NULL, &twin));
    }
}

/* Target 0 adds the positions to themselves, and target 1 adds the normals to them. */
TEST(morphs_by_mesh_and_by_node) {
    asset file = tent_asset();
    save(&file, "a.glb",
         "'nodes':[{'mesh':0},{'mesh':0,'weights':[-3,0],'translation':[-1,0,0]}],"
         "'meshes':[{'weights':[0,0.5],'primitives':[{" SMOOTH
         ",'targets':[{'POSITION':0},{'POSITION':2,'NORMAL':0}]}]}]");
    float positions[2][15], normals[15];
    for (size_t i = 0; i < 15; i++) {
        positions[0][i] = TENT[i] + 0.5F * TENT_NORMALS[i];
        normals[i] = TENT_NORMALS[i] + 0.5F * TENT[i];
        positions[1][i] = -2 * TENT[i] - (float)(i % 3 == 0);
    }
    phong_mesh first = tent_mesh(), second = tent_mesh();
    first.positions = positions[0];
    first.normals = normals;
    second.positions = positions[1];
    assert_looks_like("a.glb", with_mesh(with_mesh(NULL, &first), &second));
}

static void draw(phong_scene *scene, phong_view view, uint8_t *pixels) {
    phong_renderer *renderer = phong_renderer_create(NULL, NULL);
    assert_ok(phong_render(renderer, scene, &view, &(phong_image){pixels, 32, 32}, &error));
    phong_renderer_destroy(renderer);
}

/* A file's only light is exposed to deliver 1 at the scene's centre. */
TEST(punctual_lights) {
    static const char *const TYPES[] = {"directional", "point", "spot"};
    for (phong_light_kind kind = PHONG_DIRECTIONAL; kind <= PHONG_SPOT; kind++) {
        growing json = {0};
        append(&json,
               "'nodes':[{'mesh':0},{'translation':[1,4,2],'rotation':[-1,0,0,1],'extensions':{"
               "'KHR_lights_punctual':{'light':0}}}],'extensions':{'KHR_lights_punctual':{"
               "'lights':[{'type':'%s','color':[1,0.5,0],'intensity':683,"
               "'spot':{'innerConeAngle':%.17g,'outerConeAngle':%.17g}}]}}",
               TYPES[kind], M_PI / 18, M_PI / 9);
        phong_scene *scene = load_with(save_nodes(json.bytes), NULL);
        free(json.bytes);
        const phong_light light = {kind,
                                   .position = {1, 4, 2},
                                   {0, -1, 0},
                                   {1, 0.5F, 0},
                                   PHONG_AUTO_INTENSITY,
                                   {0, 0, 1},
                                   10,
                                   20};
        uint8_t from_file[32 * 32 * 4], by_hand[sizeof from_file];
        draw(scene, (phong_view){.rig = PHONG_RIG_FILE}, from_file);
        draw(scene, (phong_view){.lights = &light, .light_count = 1}, by_hand);
        for (size_t i = 0; i < sizeof from_file; i++)
            assert_near(from_file[i], by_hand[i], 1);
        phong_scene_destroy(scene);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(transforms_and_trees),
        cmocka_unit_test(gpu_instances),
        cmocka_unit_test(skins),
        cmocka_unit_test(mirrored_nodes_and_joints_keep_their_front),
        cmocka_unit_test(morphs_by_mesh_and_by_node),
        cmocka_unit_test(punctual_lights),
    };
    return RUN_IN_FOLDER(tests);
}
