/* What all text formats share: line breaks, encodings, numbers, and where the bytes come from. */
#include "files.h"

#include "formats/number.h"

#include <fcntl.h>
#include <locale.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

/* Each character of clean that is from becomes to. */
static void write_changed(const char *path, const char *before, const char *clean, char from,
                          const char *to) {
    FILE *file = create_file(path);
    print_to(file, "%s", before);
    for (; *clean; clean++)
        print_to(file, "%.*s", *clean == from ? (int)strlen(to) : 1, *clean == from ? to : clean);
    close_file(file);
}

static void check_change(const char *before, char from, const char *to) {
    for (int which = 0; which < TEXT_SAMPLES; which++) {
        const sample clean = write_sample(which);
        phong_scene *twin = load_with(clean.path, NULL);
        /* The dots of file names are not decimal points. */
        write_changed("sample.mtl", before, SAMPLE_MTL, (char)(from == '.' ? 0 : from), to);
        write_text("sample,mtl", SAMPLE_MTL);
        write_changed(clean.path, before, clean.bytes, from, to);
        assert_same_picture(load_with(clean.path, NULL), twin);
    }
}

TEST(line_breaks_and_blanks) {
    const char *const breaks[] = {"\r\n", "\r", "\r\r\n", " \t \n", "\n\n", "\n   ", " # note\n"};
    for (size_t i = 0; i < COUNT_OF(breaks); i++)
        check_change("", '\n', breaks[i]);
    check_change("", ' ', "\t");
    check_change("", ' ', "   ");
    check_change("\n\n", 0, "");
}

TEST(byte_order_mark) { check_change("\xef\xbb\xbf", 0, ""); }

TEST(decimal_comma) {
    check_change("", '.', ",");
    write_text("comma.mtl", "newmtl a\nKd 0,75 0,25 0,5\n");
    write_text("point.mtl", "newmtl a\nKd 0.75 0.25 0.5\n");
    assert_twin(write_text("a.obj", "mtllib comma.mtl\nusemtl a\n" PYRAMID),
                "mtllib point.mtl\nusemtl a\n" PYRAMID);
    assert_refused(write_text("a.obj", "v 1,5,2,5,3\n"), "a.obj:1: \"1,5,2,5,3\" is not a number");
}

TEST(utf16) {
    for (int i = 0; i < 2 * TEXT_SAMPLES; i++) {
        const sample clean = write_sample(i / 2);
        phong_scene *twin = load_with(clean.path, NULL);
        FILE *file = create_file(clean.path);
        put_number(file, "ushort", i % 2, 0xfeff);
        for (size_t at = 0; at < clean.size; at++)
            put_number(file, "ushort", i % 2, clean.bytes[at]);
        close_file(file);
        assert_same_picture(load_with(clean.path, NULL), twin);
    }
    assert_refused(write_bytes("a.obj", "\xff\xfev\0 ", 5), "a.obj: its UTF-16 text is damaged");
}

TEST(no_last_line_break_or_ctrl_z) {
    for (int i = 0; i < 2 * TEXT_SAMPLES; i++) {
        sample clean = write_sample(i / 2);
        phong_scene *twin = load_with(clean.path, NULL);
        clean.bytes[clean.size] = '\x1a';
        write_bytes(clean.path, clean.bytes, i % 2 ? clean.size + 1 : clean.size - 1);
        assert_same_picture(load_with(clean.path, NULL), twin);
    }
}

static bool parse(const char *written, double *value) {
    char line[256] = {0};
    const int length = snprintf(line, sizeof line, "%s\n", written);
    text lines = {line, line + length, 1};
    return ph_parse_number(&lines, value) && *lines.at == '\n';
}

static void check_number(const char *written) {
    double value = 0;
    const double expected = strtod(written, NULL);
    if (!parse(written, &value) || value != expected || signbit(value) != signbit(expected))
        fail_msg("%s is read as %.17g", written, value);
}

TEST(numbers_round_as_strtod_does) {
    const char *const numbers[] = {"1e-3",
                                   "+1.",
                                   ".5",
                                   "1E+03",
                                   "-0",
                                   "1e23",
                                   "007",
                                   "-inf",
                                   "1e-400",
                                   "1e400",
                                   "5e-324",
                                   "-.5e1",
                                   "1e00001",
                                   "9007199254740993",
                                   "18446744073709551617",
                                   "0.000000000000000000000000000001"};
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        check_number(numbers[i]);
    uint64_t seed = 1;
    for (int i = 0; i < 300000; i++) {
        char written[128];
        const double value = random_between(&seed, -1, 1) * pow(10, random_between(&seed, -15, 25));
        (void)snprintf(written, sizeof written, i % 2 ? "%.*e" : "%.*f", i / 2 % 21, value);
        check_number(written);
    }
}

TEST(other_words_are_not_numbers) {
    const char *const words[] = {"",      "-",  ".",     "e5",  "1e", "1e+",
                                 "1.2.3", "1,", "1.5,2", "--1", "1x"};
    const char *const undefined[] = {"nan", "-nan(ind)", "1.#QNAN", "-1.#IND00"};
    double value = 0;
    for (size_t i = 0; i < COUNT_OF(words); i++)
        assert_false(parse(words[i], &value));
    for (size_t i = 0; i < COUNT_OF(undefined); i++)
        assert_true(parse(undefined[i], &value) && isnan(value));
}

/* Few machines have a locale with a decimal comma, so this compiles one. */
TEST(process_locale) {
    write_text("comma.def", "LC_NUMERIC\ndecimal_point \",\"\nthousands_sep \"\"\ngrouping -1\n"
                            "END LC_NUMERIC\n");
    write_text("ascii.map", "<code_set_name> ANSI_X3.4-1968\n<escape_char> /\nCHARMAP\n"
                            "<U002C> /x2c\nEND CHARMAP\n");
    char *command[] = {"localedef", "--quiet",     "-c",      "-f", "./ascii.map",
                       "-i",        "./comma.def", "./comma", NULL};
    pid_t child;
    if (posix_spawnp(&child, command[0], NULL, NULL, command, environ) == 0)
        assert_int_equal(waitpid(child, NULL, 0), child);
    assert_int_equal(setenv("LOCPATH", ".", 1), 0);
    if (!setlocale(LC_NUMERIC, "comma"))
        skip();
    assert_string_equal(localeconv()->decimal_point, ",");
    assert_twin(
        write_text("a.obj", "v 0 0 0\nv 2.0 0 0\nv 0.50000000000000000000000 1.5 1\nf 1 2 3"),
        "v 0 0 0\nv 2 0 0\nv 5e-1 15e-1 1\nf 1 2 3\n");
    assert_non_null(setlocale(LC_NUMERIC, "C"));
}

TEST(format_from_contents) {
    FILE *file = create_file("licensed");
    print_to(file, "#%20000s\n" PYRAMID, "");
    close_file(file);
    assert_twin("licensed", PYRAMID);
    const char *const paths[] = {"model", "model.txt", "wrong.PLY", "wrong.obj", "模型 é/a b.STL"};
    for (int which = 0; which < SAMPLES; which++) {
        const sample clean = write_sample(which);
        write_text("模型 é/sample.mtl", SAMPLE_MTL);
        for (size_t i = 0; i < COUNT_OF(paths); i++)
            assert_same_picture(load_with(write_bytes(paths[i], clean.bytes, clean.size), NULL),
                                load_with(clean.path, NULL));
    }
}

static int pipe_holding(const sample *model) {
    int ends[2];
    assert_int_equal(pipe(ends), 0);
    assert_int_equal(write(ends[1], model->bytes, model->size), model->size);
    assert_int_equal(close(ends[1]), 0);
    return ends[0];
}

static phong_scene *load_as_standard_input(int descriptor, const phong_load_options *options) {
    assert_int_equal(dup2(descriptor, STDIN_FILENO), STDIN_FILENO);
    assert_int_equal(close(descriptor), 0);
    return load_with("-", options);
}

TEST(pipes_and_standard_input) {
    const phong_load_options options = {.asset_root = "."};
    for (int which = 0; which < SAMPLES; which++) {
        const sample clean = write_sample(which);
        assert_same_picture(load_as_standard_input(pipe_holding(&clean), &options),
                            load_with(clean.path, NULL));
        assert_same_picture(load_as_standard_input(open(clean.path, O_RDONLY), &options),
                            load_with(clean.path, NULL));
        char path[32];
        const int descriptor = pipe_holding(&clean);
        (void)snprintf(path, sizeof path, "/dev/fd/%d", descriptor);
        assert_same_picture(load_with(path, &options), load_with(clean.path, NULL));
        assert_int_equal(close(descriptor), 0);
    }
    assert_warning(load_as_standard_input(open("sample.obj", O_RDONLY), NULL),
                   "standard input: material file \"sample.mtl\" is not in the model's folder; "
                   "--asset-root DIR allows another folder");
}

TEST(up_axis_follows_the_format) {
    const double z[SAMPLES] = {[SAMPLE_ASCII_STL] = 1, [SAMPLE_OFF] = 1, [SAMPLE_BINARY_STL] = 1};
    for (int which = 0; which < SAMPLES; which++) {
        phong_scene *scene = phong_scene_create();
        assert_ok(phong_scene_load(scene, write_sample(which).path, NULL, &error));
        assert_true(phong_scene_describe(scene).up.z == z[which]);
        assert_true(phong_scene_describe(scene).up.y == 1 - z[which]);
        phong_scene_destroy(scene);
    }
}

TEST(shapes) {
    phong_scene *cube = load_with("@cube", NULL);
    assert_int_equal(phong_scene_describe(cube).triangles, 12);
    phong_scene_destroy(cube);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(line_breaks_and_blanks),
        cmocka_unit_test(byte_order_mark),
        cmocka_unit_test(decimal_comma),
        cmocka_unit_test(utf16),
        cmocka_unit_test(no_last_line_break_or_ctrl_z),
        cmocka_unit_test(numbers_round_as_strtod_does),
        cmocka_unit_test(other_words_are_not_numbers),
        cmocka_unit_test(process_locale),
        cmocka_unit_test(format_from_contents),
        cmocka_unit_test(pipes_and_standard_input),
        cmocka_unit_test(up_axis_follows_the_format),
        cmocka_unit_test(shapes),
    };
    return RUN_IN_FOLDER(tests);
}
