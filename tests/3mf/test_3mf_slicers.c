/* Projects as Bambu Studio, OrcaSlicer and PrusaSlicer save them. */
#include "packages.h"

enum { RED = 0xff0000, GREEN = 0x00ff00, BLUE = 0x0000ff };

#define SETTING(key, value) "<metadata key='" key "' value='" #value "'/>"
#define PART(id, type, body) "<part id='" #id "' subtype='" type "'>" body "</part>"
#define ON_PLATE(object, instance)                                                                 \
    "<model_instance>" SETTING("object_id", object)                                                \
        SETTING("instance_id", instance) "</model_instance>"
#define SHARED(id, x) "<component p:path='/3D/Objects/o.model' objectid='" #id "'" SHIFT(x) "/>"

static const zip_entry FILAMENTS = {
    "Metadata/project_settings.config",
    "{\"extruder_colour\": [\"#018001\"],\n"
    "\"filament_colour\": [\"#FF0000\", \"#00FF00FF\", \"#0000FF\"]}"};

static const char *write_project(const char *root, const char *settings) {
    return PACKAGE(
        {ROOT, root}, FILAMENTS, {"Metadata/model_settings.config", settings},
        {"3D/Objects/o.model",
         MODEL(OBJECT(1, MESH) OBJECT(2, MESH) "<object id='3' type='other'>" MESH "</object>",
               "")});
}

TEST(parts_have_their_own_filament_or_that_of_their_object) {
    assert_like(
        write_project(MODEL(COMPONENTS(4, SHARED(1, 0) SHARED(2, 5) SHARED(1, 10))
                                COMPONENTS(5, SHARED(1, 15)),
                            "<item objectid='4'/><item objectid='5'/>"),
                      "<config><object id='4'>" SETTING("extruder", 2) PART(1, "normal_part", "")
                          PART(2, "normal_part", SETTING("extruder", 9))
                              PART(1, "normal_part", SETTING("extruder", 3)) "</object></config>"),
        ROW(GREEN, RED, BLUE, RED));
}

TEST(limit_on_meshes_repeated_for_their_filament) {
    char *root, *settings;
    size_t sizes[2];
    FILE *model = open_memstream(&root, &sizes[0]), *config = open_memstream(&settings, &sizes[1]);
    char colors[4096] = "\n; filament_colour = ";
    memset(colors + strlen(colors), ';', 254);
    print_to(model, "<model><resources><object id='0'><mesh>" VERTICES "<triangles>");
    for (int i = 0; i < 25000; i++)
        print_to(model, TRIANGLES(""));
    print_to(model, "</triangles></mesh></object>");
    print_to(config, "<config><object id='0'><volume firstid='1' lastid='99999'>"
                     "<metadata key='modifier' value='1'/></volume></object>");
    for (int id = 1; id < 255; id++) {
        print_to(model,
                 "<object id='%d'><components><component objectid='0'/></components>"
                 "</object>",
                 id);
        print_to(config, "<object id='%d'><metadata key='extruder' value='%d'/></object>", id, id);
    }
    print_to(model, "</resources><build>");
    for (int id = 1; id < 255; id++)
        print_to(model, "<item objectid='%d'/>", id);
    print_to(model, "</build></model>");
    print_to(config, "</config>");
    close_file(model);
    close_file(config);
    PACKAGE({ROOT, root}, {"Metadata/Slic3r_PE_model.config", settings},
            {"Metadata/Slic3r_PE.config", colors});
    free(root);
    free(settings);
    assert_refused("a.3mf",
                   "a.3mf: past the limit of 20000000 triangles repeated in other filaments");
}

TEST(only_solid_parts_are_drawn) {
    const char *types[] = {"negative_part", "modifier_part", "support_blocker", "support_enforcer"};
    for (size_t i = 0; i < COUNT_OF(types); i++) {
        char settings[256];
        (void)snprintf(settings, sizeof settings,
                       "<config><object id='4'>" PART(2, "%s", "") "</object></config>", types[i]);
        assert_like(write_project(MODEL(COMPONENTS(4, SHARED(1, 0) SHARED(2, 5) SHARED(3, 9)),
                                        "<item objectid='4'/>"),
                                  settings),
                    ROW(RED));
    }
}

static phong_scene *load_plate(int plate) {
    return load_with("a.3mf", &(phong_load_options){.plate = plate});
}

static void assert_no_plate(int plate, const char *message) {
    phong_scene *scene = phong_scene_create();
    phong_error error;
    assert_int_equal(
        phong_scene_load(scene, "a.3mf", &(phong_load_options){.plate = plate}, &error),
        PHONG_ERROR_FORMAT);
    assert_string_equal(error.message, message);
    phong_scene_destroy(scene);
}

#define FOUR_ITEMS                                                                                 \
    MODEL(COMPONENTS(4, SHARED(1, 0)) COMPONENTS(5, SHARED(2, 0)),                                 \
          "<item objectid='4'/><item objectid='5'" SHIFT(5) "/><item objectid='4'" SHIFT(          \
              10) "/><item objectid='5'" SHIFT(15) "/>")
#define TWO_OBJECTS "<object id='4'/><object id='5'>" SETTING("extruder", 2) "</object>"

TEST(plates) {
    assert_like(write_project(FOUR_ITEMS, "<config>" TWO_OBJECTS "<plate>" ON_PLATE(4, 0)
                                              ON_PLATE(5, 0) "</plate><plate>" ON_PLATE(
                                                  4, 1) "</plate><plate/></config>"),
                ROW(RED, GREEN));
    assert_same_picture(load_plate(1), ROW(RED, GREEN));
    assert_same_picture(load_plate(2), ROW(RED));
    assert_same_picture(load_plate(PHONG_ALL_PLATES), ROW(RED, GREEN, RED, GREEN));
    assert_no_plate(3, "a.3mf: nothing to draw: plate 3 is empty");
    assert_no_plate(4, "a.3mf: there is no plate 4; the file has 3 plates");
}

TEST(the_default_passes_over_empty_plates) {
    assert_like(write_project(FOUR_ITEMS, "<config>" TWO_OBJECTS
                                          "<plate/><plate>" ON_PLATE(5, 1) "</plate></config>"),
                ROW(GREEN));
    assert_like(write_project(FOUR_ITEMS, "<config>" TWO_OBJECTS "<plate/></config>"),
                ROW(RED, GREEN, RED, GREEN));
}

TEST(other_files_have_one_plate) {
    write_model(MODEL(OBJECT(1, MESH), ITEM));
    assert_same_picture(load_plate(1), scene_of(tetrahedron()));
    assert_no_plate(2, "a.3mf: there is no plate 2; the file has 1 plate");
}

static const char *write_prusa(const char *root, const char *settings) {
    return PACKAGE({ROOT, root}, {"Metadata/Slic3r_PE_model.config", settings},
                   {"Metadata/Slic3r_PE.config",
                    "; generated\n\n; extruder_colour = \"\";#00FF00;\"\"\n"
                    "; filament_colour = #FF0000;#FFFFFF;#0000FF\n"});
}

#define MODIFIER_TRIANGLE "<triangle v1='0' v2='1' v3='2'/>"

TEST(prusa_volumes_and_instances) {
    const char *root = MODEL(OBJECT(1, MESH_OF(MODIFIER_TRIANGLE TRIANGLES("") MODIFIER_TRIANGLE))
                                 COMPONENTS(2, "<component objectid='1'/>"),
                             ITEM "<item objectid='2'" SHIFT(5) "/>");
    for (int extruder = 0; extruder < 4; extruder++) {
        const uint32_t color = (uint32_t[]){GREEN, RED, GREEN, BLUE}[extruder];
        char settings[1024];
        (void)snprintf(
            settings, sizeof settings,
            "<config><object id='1'><metadata key='extruder' value='2'/>"
            "<volume firstid='0' lastid='0'><metadata key='modifier' value='1'/></volume>"
            "<volume firstid='1' lastid='4'><metadata key='extruder' value='%d'/>"
            "<metadata key='volume_type' value='ModelPart'/></volume>"
            "<volume firstid='5' lastid='5'>"
            "<metadata key='volume_type' value='NegativeVolume'/></volume>"
            "</object></config>",
            extruder);
        assert_like(write_prusa(root, settings), ROW(color, color));
    }
}

TEST(painted_triangles) {
    assert_like(
        write_project(MODEL(OBJECT(1, MESH_OF(TRIANGLES("paint_color='0C'"))), ITEM), "<config/>"),
        ROW(BLUE));
    assert_like(
        write_prusa(MODEL(OBJECT(1, MESH_OF(TRIANGLES("slic3rpe:mmu_segmentation='8'"))), ITEM),
                    "<config/>"),
        ROW(GREEN));
}

/* The corners of a triangle, and the middles of the sides that follow them. */
#define FLAT(triangles)                                                                            \
    MODEL(OBJECT(1, "<mesh><vertices><vertex x='0' y='0' z='0'/><vertex x='4' y='0' z='0'/>"       \
                    "<vertex x='0' y='4' z='0'/><vertex x='2' y='0' z='0'/>"                       \
                    "<vertex x='2' y='2' z='0'/><vertex x='0' y='2' z='0'/></vertices>"            \
                    "<triangles>" triangles "</triangles></mesh>"),                                \
          ITEM)
#define PAINTED(a, b, c, code)                                                                     \
    "<triangle v1='" #a "' v2='" #b "' v3='" #c "' paint_color='" code "'/>"

static void assert_pieces(const char *whole, const char *pieces) {
    phong_scene *twin = load_with(write_project(pieces, "<config/>"), NULL);
    assert_like(write_project(whole, "<config/>"), twin);
}

TEST(strokes_divide_triangles) {
    assert_pieces(FLAT(PAINTED(0, 1, 2, "085")), FLAT(PAINTED(1, 2, 5, "4") PAINTED(5, 0, 1, "8")));
    assert_pieces(FLAT(PAINTED(0, 1, 2, "480C2")),
                  FLAT(PAINTED(0, 3, 5, "4") PAINTED(3, 1, 5, "8") PAINTED(1, 2, 5, "0C")));
    assert_pieces(FLAT(PAINTED(0, 1, 2, "480C43")),
                  FLAT(PAINTED(0, 3, 5, "4") PAINTED(3, 1, 4, "8") PAINTED(4, 2, 5, "0C")
                           PAINTED(3, 4, 5, "4")));
    assert_pieces(FLAT(PAINTED(0, 1, 2, "0C4811")),
                  FLAT(PAINTED(0, 1, 4, "0C") PAINTED(4, 2, 5, "4") PAINTED(5, 0, 4, "8")));
}

TEST(damaged_settings_are_warnings) {
    assert_warning(load_with(write_project(FLAT(PAINTED(0, 1, 2, "83")), "<config/>"), NULL),
                   "a.3mf: some of the paint on object 1 is damaged");
    assert_warning(load_with(write_project(FOUR_ITEMS, "<config>\n<object id='4'>"), NULL),
                   "a.3mf: Metadata/model_settings.config:2: the XML is cut short; "
                   "the slicer's parts and plates are ignored");
    assert_warning(
        load_with(PACKAGE({ROOT, MODEL(OBJECT(1, MESH), ITEM)}, {FILAMENTS.name, "{"}), NULL),
        "a.3mf: Metadata/project_settings.config is not JSON; filament colours are ignored");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(parts_have_their_own_filament_or_that_of_their_object),
        cmocka_unit_test(limit_on_meshes_repeated_for_their_filament),
        cmocka_unit_test(only_solid_parts_are_drawn),
        cmocka_unit_test(plates),
        cmocka_unit_test(the_default_passes_over_empty_plates),
        cmocka_unit_test(other_files_have_one_plate),
        cmocka_unit_test(prusa_volumes_and_instances),
        cmocka_unit_test(painted_triangles),
        cmocka_unit_test(strokes_divide_triangles),
        cmocka_unit_test(damaged_settings_are_warnings),
    };
    return RUN_IN_FOLDER(tests);
}
