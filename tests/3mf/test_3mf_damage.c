/* Bad files, and the limits. */
#include "packages.h"

#include <sys/resource.h>

#define PLAIN MODEL(OBJECT(1, MESH), ITEM)
#define AT "a.3mf: " ROOT ":1: "

TEST(bad_models) {
    static const char *const cases[][2] = {
        {MODEL(OBJECT(1, MESH_OF("<triangle v1='0' v2='1' v3='4'/>")), ITEM),
         AT "triangle uses vertex 4, but there are 4"},
        {MODEL(OBJECT(1, MESH_OF("<triangle v1='0' v2='-1' v3='2'/>")), ITEM),
         AT "v2=\"-1\" is not an index"},
        {MODEL(OBJECT(1, MESH_OF("<triangle v1='0' v2='1'/>")), ITEM), AT "<triangle> has no v3"},
        {MODEL(OBJECT(1, "<mesh><vertices><vertex x='1mm'/></vertices></mesh>"), ITEM),
         AT "x=\"1mm\" is not a number"},
        {MODEL(OBJECT(1, MESH), "<item objectid='1' transform='1 0 0'/>"),
         AT "transform=\"1 0 0\" is not a list of 12 numbers"},
        {MODEL(OBJECT(1, MESH) OBJECT(1, MESH), ITEM), AT "a second object has the id 1"},
        {MODEL("", "<item objectid='1' p:path='/etc/a.model'/>"),
         AT "the part \"/etc/a.model\" is missing"},
        {"<!DOCTYPE model [<!ENTITY a 'a'>]>" PLAIN, AT "3MF allows no DOCTYPE"},
        {"<model></build>", AT "mismatched tag"},
        {"<html/>", "a.3mf: " ROOT " holds no model"},
        {MODEL(OBJECT(2, MESH), ITEM), "a.3mf: " ROOT " has no object 1"},
        {MODEL(OBJECT(1, MESH), ""), "a.3mf: nothing to draw: its build lists no object"},
        {MODEL(OBJECT(1, MESH_OF("")), ITEM), "a.3mf: nothing to draw"},
        {MODEL(COMPONENTS(1, "<component objectid='2'/>")
                   COMPONENTS(2, "<component objectid='1'/>"),
               ITEM),
         "a.3mf: object 1 contains itself"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_refused(write_model(cases[i][0]), cases[i][1]);
    assert_refused(PACKAGE({"letter.txt", "Dear reader"}),
                   "a.3mf: a ZIP archive with no 3MF model in it");
}

TEST(cut_at_every_byte) {
    for (size_t size = 1; size < strlen(PLAIN); size++)
        assert_refused(PACKAGE({ROOT, PLAIN, size}), AT "the XML is cut short");
    const zip_entry whole = entry_of_file("", write_model(PLAIN));
    for (size_t size = 1; size < whole.size; size++)
        assert_refused(write_bytes("a.3mf", whole.bytes, size),
                       "a.3mf: cut short, damaged, or not a ZIP archive");
}

TEST(a_changed_byte_never_changes_the_model) {
    const zip_entry whole = entry_of_file("", write_model(PLAIN));
    size_t refused = 0;
    for (size_t i = 0; i < whole.size; i++) {
        char changed[1024];
        memcpy(changed, whole.bytes, whole.size);
        changed[i] ^= 0x11;
        phong_scene *scene = load_text("b.obj", PYRAMID);
        const bool loads = phong_scene_load(scene, write_bytes("a.3mf", changed, whole.size), NULL,
                                            NULL) == PHONG_OK;
        phong_scene_destroy(scene);
        if (loads)
            assert_like("a.3mf", scene_of(tetrahedron()));
        refused += !loads;
    }
    assert_true(refused > whole.size / 2);
}

TEST(limit_on_unpacking) {
    assert_refused(PACKAGE({ROOT, PLAIN, .stated_size = 17 << 20}),
                   "a.3mf: unpacks to more than the limit of 100 times its size plus 16 MiB");
    assert_refused(PACKAGE({ROOT, PLAIN, .stated_size = 100}),
                   "a.3mf: cannot unpack " ROOT ": its size is not the stated one");
}

TEST(limit_on_settings) {
    const size_t size = (8 << 20) + 1;
    char *zeros = calloc(size, 1);
    PACKAGE({ROOT, PLAIN}, {"Metadata/project_settings.config", zeros, size});
    free(zeros);
    assert_refused("a.3mf", "a.3mf: past the limit of 8 MiB of slicer settings");
}

/* Object 1 holds some copies of object 2, and so on down to the mesh. */
static const char *write_tree(int depth, int copies, int triangles) {
    char *model;
    size_t size;
    FILE *text = open_memstream(&model, &size);
    print_to(text, "<model><resources>");
    for (int id = 1; id < depth; id++) {
        print_to(text, "<object id='%d'><components>", id);
        for (int i = 0; i < copies; i++)
            print_to(text, "<component objectid='%d'/>", id + 1);
        print_to(text, "</components></object>");
    }
    print_to(text, "<object id='%d'><mesh>" VERTICES "<triangles>", depth);
    for (int i = 0; i < triangles; i += 4)
        print_to(text, TRIANGLES(""));
    print_to(text, "</triangles></mesh></object></resources><build>" ITEM "</build></model>");
    close_file(text);
    write_model(model);
    free(model);
    return "a.3mf";
}

TEST(limits_on_nesting_and_instances) {
    assert_like(write_tree(100, 1, 4), scene_of(tetrahedron()));
    assert_refused(write_tree(101, 1, 4), "a.3mf: past the limit of 100 nested objects");
    assert_refused(write_tree(90, 10, 4), "a.3mf: past the limit of 10000000 instances in a scene");
    assert_refused(write_tree(90, 10, 0), "a.3mf: past the limit of 10000000 instances in a scene");
    assert_refused(write_tree(7, 10, 4000),
                   "a.3mf: past the limit of 2000000000 triangles, lines and points in a scene");
    char nested[3 * 101 + 1] = "";
    for (size_t i = 0; i < sizeof nested - 1; i++)
        nested[i] = "<a>"[i % 3];
    assert_refused(write_model(nested), AT "past the limit of 100 nested elements");
}

/* Refusals must come before the work. Sanitizers need more address space than this. */
static void cap_resources(void) {
#ifndef SANITIZED
    assert_int_equal(setrlimit(RLIMIT_AS, &(struct rlimit){256 << 20, 256 << 20}), 0);
    assert_int_equal(setrlimit(RLIMIT_CPU, &(struct rlimit){20, 20}), 0);
#endif
}

int main(void) {
    cap_resources();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bad_models),
        cmocka_unit_test(cut_at_every_byte),
        cmocka_unit_test(a_changed_byte_never_changes_the_model),
        cmocka_unit_test(limit_on_unpacking),
        cmocka_unit_test(limit_on_settings),
        cmocka_unit_test(limits_on_nesting_and_instances),
    };
    return RUN_IN_FOLDER(tests);
}
