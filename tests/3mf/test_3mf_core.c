/* Packages, meshes, components and parts. */
#include "packages.h"

#define PLAIN MODEL(OBJECT(1, MESH), ITEM)

TEST(plain_model_with_z_up) {
    assert_like(write_model(PLAIN), ROW(GREY));
    phong_scene *scene = phong_scene_create();
    assert_int_equal(rename("a.3mf", "no extension"), 0);
    assert_ok(phong_scene_load(scene, "no extension", NULL, &error));
    assert_true(phong_scene_describe(scene).up.z == 1);
    phong_scene_destroy(scene);
}

TEST(zip64) { assert_like(write_archive((zip_entry[]){{ROOT, PLAIN}, {0}}, true), ROW(GREY)); }

TEST(the_relationship_names_the_root) {
    assert_like(
        PACKAGE({"_rels/.rels", "<Relationships><Relationship Type='x/thumbnail' Target='/a.png'/>"
                                "<Relationship Type='x/3dmodel' Target='/3D/My%20Part.model'/>"
                                "</Relationships>"},
                {"a.png", "x"}, {"3d\\my part.MODEL", PLAIN}, {ROOT, MODEL("", "")}),
        ROW(GREY));
}

TEST(forms_of_xml_and_numbers) {
    assert_like(
        write_model("\xef\xbb\xbf<?xml version='1.0' encoding='utf-8'?>\r\n<!-- a note -->\r"
                    "<c:model xmlns:c='core'><c:resources><s:slicestack><s:vertices>"
                    "<s:vertex x='9' y='9'/></s:vertices></s:slicestack>"
                    "<c:object id=' 1 '><c:mesh><c:vertices><c:vertex z='-0' y='0e0' x='.0'/>"
                    "<c:vertex x='+4.' y=' 0' z='0\t'/><c:vertex x='0' y='.3E+01' z='0'/>"
                    "<c:vertex x='0,5' y='5e-1' z='2.00000000000000000000000'/></c:vertices>"
                    "<c:triangles>" TRIANGLES("") "</c:triangles></c:mesh></c:object></c:resources>"
                                                  "<c:build>" ITEM "</c:build></c:model>\x1a"),
        ROW(GREY));
}

TEST(utf16) {
    char wide[2 * sizeof PLAIN] = "\xff\xfe";
    for (size_t i = 1; i < sizeof PLAIN; i++)
        wide[2 * i] = PLAIN[i - 1];
    assert_like(PACKAGE({ROOT, wide, sizeof wide}), ROW(GREY));
}

/* Each line has a triangle, amid tags that do not count. Some line is cut at each kind of place. */
static const char *write_long_model(int lines, const char *ending) {
    char *model;
    size_t size;
    FILE *text = open_memstream(&model, &size);
    print_to(text, "<!--%*s--><c:model><resources><object id='1'><mesh>" VERTICES "<triangles>\n",
             100000, "<model>");
    for (int i = 0; i < lines; i++)
        print_to(text,
                 "<triangle v1='0' v2='2' v3='1' note='<a>'></triangle>%*s<!-- <triangle/> -->"
                 "<![CDATA[</triangles>]]><?note <triangle/> ?><x><triangle/></x>\n",
                 i % 37, "");
    print_to(text, "%s</triangles></mesh></object></resources><build>" ITEM "</build></c:model>",
             ending);
    close_file(text);
    const char *path = write_model(model);
    free(model);
    return path;
}

TEST(long_xml_keeps_its_elements_and_lines) {
    phong_scene *scene = load_with(write_long_model(20000, ""), NULL);
    assert_int_equal(phong_scene_describe(scene).triangles, 20000);
    phong_scene_destroy(scene);
    assert_refused(write_long_model(5000, "<triangle/>"),
                   "a.3mf: " ROOT ":5002: <triangle> has no v1");
    assert_refused(write_long_model(5000, "</vertices>"), "a.3mf: " ROOT ":5002: mismatched tag");
}

TEST(components_stay_instances) {
    const char *path = write_model(
        MODEL(OBJECT(1, MESH) COMPONENTS(2, "<component objectid='1'" SHIFT(2) "/>")
                  COMPONENTS(3, "<component objectid='2'/><component objectid='1'" SHIFT(7) "/>")
                      OBJECT(4, MESH),
              ITEM "<item objectid='3'" SHIFT(3) "/>"));
    assert_like(path, ROW(GREY, GREY, GREY));
    phong_scene *scene = load_with(path, NULL);
    assert_int_equal(phong_scene_describe(scene).meshes, 1);
    assert_int_equal(phong_scene_describe(scene).instances.count, 3);
    phong_scene_destroy(scene);
}

TEST(a_mirror_applies_after_its_component) {
    phong_mesh twin = tetrahedron();
    twin.positions = (const float[]){0, 1, 0, 0, 5, 0, 3, 1, 0, 0.5F, 1.5F, 2};
    const char *path =
        write_model(MODEL(OBJECT(1, MESH) COMPONENTS(2, "<component objectid='1'" SHIFT(1) "/>"),
                          "<item objectid='2' transform='0 1 0  1 0 0  0 0 1  0 0 0'/>"));
    assert_like(path, scene_of(twin));
    phong_scene *scene = load_with(path, NULL);
    assert_near(phong_scene_describe(scene).max.y, 5, 1e-6);
    phong_scene_destroy(scene);
}

TEST(parts_take_the_unit_of_the_root) {
    phong_scene *scene = load_with(
        PACKAGE({ROOT, MODEL_WITH("unit='centimeter'", OBJECT(1, MESH),
                                  ITEM "<item objectid='1' p:path='/inch.model'" SHIFT(1) "/>")},
                {"inch.model", MODEL_WITH("unit='inch'", OBJECT(1, MESH), "")}),
        NULL);
    assert_near(phong_scene_describe(scene).max.x, 1 + 4 * 2.54, 1e-5);
    phong_scene_destroy(scene);
}

TEST(parts_are_read_on_several_threads) {
    enum { PARTS = 12, NOISE = 600 << 10 }; /* a small file gets no threads */
    static char noise[NOISE], root[4096], names[PARTS][16];
    uint64_t seed = 1;
    for (size_t i = 0; i < NOISE; i++)
        noise[i] = (char)random_between(&seed, -128, 128);
    zip_entry entries[PARTS + 3] = {[PARTS] = {ROOT, root}, {"noise", noise, NOISE}};
    uint32_t colors[PARTS];
    FILE *text = fmemopen(root, sizeof root, "w");
    print_to(text, "<model><resources><object id='1'><components>");
    for (int i = 0; i < PARTS; i++) {
        (void)snprintf(names[i], sizeof names[i], "%d.model", i);
        entries[i] = (zip_entry){names[i], PLAIN};
        colors[i] = GREY;
        print_to(text,
                 "<component objectid='1' p:path='/%s' transform='1 0 0 0 1 0 0 0 1 %d 0 0'/>",
                 names[i], 5 * i);
    }
    print_to(text, "</components></object></resources><build>" ITEM "</build></model>");
    close_file(text);
    assert_same_picture(
        load_with(write_archive(entries, false), &(phong_load_options){.threads = 4}),
        row_of(colors, PARTS));
}

TEST(an_unknown_extension_is_named) {
    assert_warning(load_with(write_model(MODEL_WITH("xmlns:p='a/production/' xmlns:v='a/voxels' "
                                                    "requiredextensions='p v'",
                                                    OBJECT(1, MESH), ITEM)),
                             NULL),
                   "a.3mf: what the extension a/voxels adds is not drawn");
    assert_refused(write_model(MODEL(OBJECT(1, "<mesh>" VERTICES "<b:beamlattice/></mesh>"), ITEM)),
                   "a.3mf: nothing to draw without the extension for beam lattices");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(plain_model_with_z_up),
        cmocka_unit_test(zip64),
        cmocka_unit_test(the_relationship_names_the_root),
        cmocka_unit_test(forms_of_xml_and_numbers),
        cmocka_unit_test(utf16),
        cmocka_unit_test(long_xml_keeps_its_elements_and_lines),
        cmocka_unit_test(components_stay_instances),
        cmocka_unit_test(a_mirror_applies_after_its_component),
        cmocka_unit_test(parts_take_the_unit_of_the_root),
        cmocka_unit_test(parts_are_read_on_several_threads),
        cmocka_unit_test(an_unknown_extension_is_named),
    };
    return RUN_IN_FOLDER(tests);
}
