/* The job layer as a batch calls it: one model at a time, and the options as text. */
#include "data.h"
#include "job/job.h"

#include <locale.h>

/* From names and values in turn, up to a NULL name. */
static job_options options_of(const char *const *words) {
    job_options options = ph_default_options();
    options.command = JOB_BATCH;
    for (; *words; words += 2)
        assert_ok(ph_set_option(&options, ph_find_option(words[0]), words[1], &error));
    assert_ok(ph_finish_options(&options, &error));
    return options;
}

#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

static char *text_of(const char *const *words) {
    job_options options = options_of(words);
    char *text = ph_options_text(&options);
    ph_options_free(&options);
    assert_non_null(text);
    return text;
}

static void assert_texts(char *a, char *b, bool same) {
    if ((strcmp(a, b) == 0) != same)
        fail_msg("should %s:\n%s\n%s", same ? "agree" : "differ", a, b);
    free(a);
    free(b);
}

#define BASE "passes", "color,depth,normal", "layout", "random"

TEST(the_text_changes_with_all_that_changes_a_file) {
    static const char *const CHANGES[][2] = {{"format", "webp"},
                                             {"size", "1024x9"},
                                             {"samples", "1"},
                                             {"background", "0"},
                                             {"gamma", "2.2"},
                                             {"compression", "small"},
                                             {"up", "+x"},
                                             {"mtl", "literal"},
                                             {"plate", "2"},
                                             {"asset-root", "."},
                                             {"normals", "area"},
                                             {"crease", "0"},
                                             {"shading", "flat"},
                                             {"quads", "split"},
                                             {"cull", "back"},
                                             {"material", "opacity=0.5"},
                                             {"color", "0"},
                                             {"point-size", "3"},
                                             {"lights", "head"},
                                             {"light", "point position=1,1,1"},
                                             {"ambient", "0"},
                                             {"preset", "textbook"},
                                             {"azimuth", "0:1"},
                                             {"elevation", "0"},
                                             {"distance", "3"},
                                             {"target", "0,0,0"},
                                             {"fov", "31"},
                                             {"ortho", NULL},
                                             {"near", "1"},
                                             {"far", "9"},
                                             {"views", "2"},
                                             {"passes", "color"},
                                             {"depth-scale", "10"},
                                             {"normal-space", "world"},
                                             {"layout", "sphere"},
                                             {"seed", "1"},
                                             {"normalize", NULL},
                                             {"intrinsics", "9,9,0,0"},
                                             {"save-cameras", "opencv"}};
    for (size_t i = 0; i < COUNT_OF(CHANGES); i++)
        assert_texts(text_of(WORDS(BASE)), text_of(WORDS(BASE, CHANGES[i][0], CHANGES[i][1])),
                     false);
    assert_texts(
        text_of(WORDS(BASE, "size", "64")),
        text_of(WORDS("threads", "3", "size", "64x64", "samples", "4", "output", "d", BASE)), true);

    RUN("phong render @cube -s 8 --save-cameras nerf");
    char *before = text_of(WORDS("cameras", "transforms.json"));
    RUN("phong render @cube -s 8 --save-cameras nerf --azimuth 36");
    assert_texts(before, text_of(WORDS("cameras", "transforms.json")), false);
}

static job_record render_model(const char *const *words, model_task task) {
    job_options options = options_of(words);
    phong_renderer *renderer = phong_renderer_create(NULL, NULL);
    job_record record = {0};
    assert_ok(ph_render_model(&options, renderer, &task, &record, &error));
    phong_renderer_destroy(renderer);
    ph_options_free(&options);
    return record;
}

TEST(a_model_reports_its_warnings_inputs_and_outputs) {
    write_text("a.obj", "mtllib a.mtl\nusemtl m\n" TRIANGLE_OBJ);
    job_record record =
        render_model(WORDS(BASE, "size", "8", "views", "2", "save-cameras", "nerfstudio"),
                     (model_task){"a.obj", "a.obj", "out/"});
    assert_contains(record.warnings.items[0], "a.mtl");
    assert_int_equal(record.inputs.count, 2);
    assert_int_equal(record.outputs.count, 7);
    assert_string_equal(record.outputs.items[4], "out/001_depth.png");
    assert_string_equal(record.outputs.items[6], "out/transforms.json");
    ph_job_record_free(&record);
}

TEST(a_decimal_comma_changes_nothing) {
    write_text("numbers", "LC_NUMERIC\ndecimal_point \",\"\nEND LC_NUMERIC\n");
    write_text("letters", "<code_set_name> ANSI_X3.4-1968\nCHARMAP\n<U002C> \\x2c\nEND CHARMAP\n");
    (void)shell(
        "localedef -c -f ./letters -i ./numbers ./comma"); /* it warns of all that is left out */
    assert_int_equal(setenv("LOCPATH", *state, 1), 0);
    RUN("phong render @knot:12 -s 8 --save-cameras nerfstudio -o saved/");
    RUN("phong render @knot:12 --cameras saved/transforms.json --save-cameras opencv -o plain/");
    assert_non_null(setlocale(LC_NUMERIC, "comma"));
    assert_string_equal(localeconv()->decimal_point, ",");
    job_record record =
        render_model(WORDS("cameras", "saved/transforms.json", "save-cameras", "opencv"),
                     (model_task){"@knot:12", "", "local/"});
    ph_job_record_free(&record);
    assert_non_null(setlocale(LC_NUMERIC, "C"));
    RUN("diff -r plain local");
}

TEST(defaults_that_are_spelled_out_change_neither_text_nor_files) {
    static const char *const DEFAULTS[][4] = {{"views", "1", "fov", "30"},
                                              {"views", "1", "azimuth", "35"},
                                              {"views", "3", "elevation", "25"},
                                              {"views", "1", "crease", "40"},
                                              {"views", "1", "lights", "studio"},
                                              {"views", "1", "ambient", "0.11"},
                                              {"light", "point position=3,4,5", "lights", "none"},
                                              {"format", "jpeg", "quality", "90"},
                                              {"format", "ppm", "background", "white"},
                                              {"layout", "sphere", "azimuth", "35"},
                                              {"layout", "sphere", "elevation", "-90:90"},
                                              {"layout", "random", "azimuth", "0:360"}};
    write_box_model("box.obj");
    for (size_t i = 0; i < COUNT_OF(DEFAULTS); i++) {
        const char *const *words = DEFAULTS[i];
        assert_texts(text_of(WORDS(words[0], words[1])),
                     text_of(WORDS(words[0], words[1], words[2], words[3])), true);
        RUN("draw() { phong render box.obj -s 32 -o - --%s '%s' \"$@\"; }; draw > a && draw --%s "
            "%s | cmp - a",
            words[0], words[1], words[2], words[3]);
    }
    assert_texts(text_of(WORDS(BASE)), text_of(WORDS(BASE, "azimuth", "35")), false);
    assert_texts(text_of(WORDS("light", "point position=3,4,5")),
                 text_of(WORDS("light", "point position=3,4,5", "lights", "studio")), false);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_FOLDER(the_text_changes_with_all_that_changes_a_file),
        IN_FOLDER(a_model_reports_its_warnings_inputs_and_outputs),
        IN_FOLDER(a_decimal_comma_changes_nothing),
        IN_FOLDER(defaults_that_are_spelled_out_change_neither_text_nor_files),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
