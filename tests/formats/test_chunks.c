/* Files of many chunks give the same model and messages on any number of threads. */
#include "files.h"

#include "formats/chunks.h"

enum { SIDE = 150, VERTICES = SIDE * SIDE, FACES = 2 * (SIDE - 1) * (SIDE - 1) };

/* Wherever the ranges are cut, each line is read once, and joined lines stay together. */
TEST(ranges_share_out_lines) {
    char bytes[4000];
    uint64_t seed = 3;
    for (size_t i = 0; i < sizeof bytes; i++)
        bytes[i] = "\r\n\\ ab"[i > 1000 && i < 3000 ? 3 : (int)random_between(&seed, 0, 6)];
    const input file = input_of_bytes("memory", bytes, sizeof bytes);
    byte_list whole_buffer = {0}, buffer = {0};
    text whole, part;
    assert_ok(ph_text_read_head(&file, sizeof bytes, &whole_buffer, &whole, &error));
    for (size_t step = 1; step < 200; step++) {
        const char *next = whole.at;
        for (size_t begin = 0; begin < sizeof bytes; begin += step) {
            assert_ok(ph_text_read_lines(&file, 0, begin, begin + step, &buffer, &part, &error));
            if (part.at == part.end)
                continue;
            assert_memory_equal(part.at, next, (size_t)(part.end - part.at));
            next += part.end - part.at;
            const char *last = next - 2;
            while (last > whole.at && is_blank(*last))
                last--;
            assert_true(next == whole.end || last < whole.at || *last != '\\');
        }
        assert_ptr_equal(next, whole.end);
    }
    free(whole_buffer.items);
    free(buffer.items);
}

/* A rough sheet, whose coordinates are exact in floats and in three decimals. */
static double coordinate(int vertex, int axis) {
    const int x = vertex % SIDE, z = vertex / SIDE;
    const double xyz[3] = {x, (x * x + z * 7) % 16 / 8.0, z};
    return xyz[axis];
}

static int corner(int triangle, int which) {
    static const int STEPS[2][3] = {{0, SIDE, 1}, {1, SIDE, SIDE + 1}};
    const int cell = triangle / 2;
    return cell / (SIDE - 1) * SIDE + cell % (SIDE - 1) + STEPS[triangle % 2][which];
}

static void print_vertex(FILE *file, const char *before, int vertex, const char *after) {
    print_to(file, "%s%.3f %.3f %.3f%s", before, coordinate(vertex, 0), coordinate(vertex, 1),
             coordinate(vertex, 2), after);
}

static void print_lists(FILE *file, const char *vertex_start, const char *face_start, int base) {
    for (int i = 0; i < VERTICES; i++)
        print_vertex(file, vertex_start, i, "\n");
    for (int i = 0; i < FACES; i++)
        print_to(file, "%s %d %d %d\n", face_start, corner(i, 0) + base, corner(i, 1) + base,
                 corner(i, 2) + base);
}

static const char *write_obj(const char *path, const char *last_line) {
    FILE *file = create_file(path);
    print_lists(file, "v ", "f", 1);
    print_to(file, "%s", last_line);
    close_file(file);
    return path;
}

static void check_on_threads(FILE *file, const char *path, const char *clean) {
    close_file(file);
    for (int threads = 1; threads <= 7; threads += 3)
        assert_same_picture(load_with(path, &(phong_load_options){.threads = threads}),
                            load_with(clean, NULL));
}

TEST(obj_with_relative_indices_and_joined_lines) {
    FILE *file = create_file("a.obj");
    for (int i = 0, defined = 0; i < FACES; i++) {
        for (; defined < MIN(VERTICES, corner(i, 0) + 2 * SIDE); defined++)
            print_vertex(file, "v \\\r\n", defined, "\r");
        print_to(file, "f %d \\ \r\n%d\\\n%d\r\n", corner(i, 0) - defined, corner(i, 1) + 1,
                 corner(i, 2) - defined);
    }
    check_on_threads(file, "a.obj", write_obj("clean.obj", ""));
}

/* In thirds, faces have no normals, those of their vertices' numbers, and others. Where order
 * starts at another third, the reader meets each change between them. */
static FILE *write_thirds(const char *path, int order) {
    write_text("a.mtl", "newmtl 0\nKd 1 0 0\nnewmtl 1\nKd 0 1 0\nnewmtl 2\nKd 0 0 1\n");
    FILE *file = create_file(path);
    for (int i = 0; i < VERTICES; i++) {
        print_vertex(file, "v ", i, i > VERTICES / 2 ? " 1 0.5 1\n" : "\n");
        print_to(file, "vn %d 9 %d\n", i % 7, i % 5);
    }
    for (int step = 0; step < FACES / 3 * 3; step++) {
        const int third = (step / (FACES / 3) + order) % 3;
        const int i = third * (FACES / 3) + step % (FACES / 3);
        if (step % (FACES / 3) == 0)
            print_to(file, "usemtl %d\ns %d\n", third, third + 1);
        print_to(file, "f");
        for (int j = 0; j < 3; j++)
            print_to(file, " %d//%.0d", corner(i, j) + 1, third == 1 ? corner(i, j) + 1 : third);
        print_to(file, "\n");
    }
    print_to(file, "mtllib a.mtl\n");
    return file;
}

TEST(obj_attributes_that_start_late) {
    close_file(write_thirds("clean.obj", 2));
    check_on_threads(write_thirds("a.obj", 0), "a.obj", "clean.obj");
    check_on_threads(write_thirds("a.obj", 1), "a.obj", "clean.obj");
}

static void print_ply_header(FILE *file, const char *format) {
    print_to(file,
             "ply\nformat %s 1.0\nelement vertex %d\nproperty float x\nproperty float y\n"
             "property float z\nelement face %d\nproperty list uchar int vertex_indices\n"
             "end_header\n",
             format, VERTICES, FACES);
}

TEST(ply_and_off) {
    const char *clean = write_obj("clean.obj", "");
    FILE *file = create_file("a.off");
    print_to(file, "OFF%d %d 0\n", VERTICES, FACES);
    print_lists(file, "", "3", 0);
    check_on_threads(file, "a.off", clean);

    print_ply_header(file = create_file("a.ply"), "ascii");
    print_lists(file, "", "3", 0);
    check_on_threads(file, "a.ply", clean);

    print_ply_header(file = create_file("a.ply"), "binary_big_endian");
    for (int i = 0; i < 3 * VERTICES; i++)
        put_number(file, "float", true, coordinate(i / 3, i % 3));
    for (int i = 0; i < 4 * FACES; i++)
        put_number(file, i % 4 ? "int" : "uchar", true, i % 4 ? corner(i / 4, i % 4 - 1) : 3);
    check_on_threads(file, "a.ply", clean);
}

TEST(stl) {
    const char *clean = write_obj("clean.obj", "");
    FILE *file = create_file("a.stl");
    print_to(file, "solid\n");
    for (int i = 0; i < 3 * FACES; i++)
        print_vertex(file, i % 3 ? "vertex " : "facet normal 0 0 0\nouter loop\nvertex ",
                     corner(i / 3, i % 3), i % 3 == 2 ? "\nendloop\nendfacet\n" : "\n");
    print_to(file, "endsolid\n");
    check_on_threads(file, "a.stl", clean);

    print_to(file = create_file("a.stl"), "%80s", "");
    put_number(file, "uint", false, FACES);
    for (int i = 0; i < FACES; i++) {
        for (int j = -3; j < 9; j++)
            put_number(file, "float", false, j < 0 ? 0 : coordinate(corner(i, j / 3), j % 3));
        put_number(file, "ushort", false, 0);
    }
    check_on_threads(file, "a.stl", clean);
}

TEST(lines_longer_than_a_chunk) {
    FILE *file = create_file("a.obj");
    print_to(file, "#%*s\n" PYRAMID_VERTICES "f 1 2%*s 3 4\nf 2 1 5\nf 3 2 5\nf 4 3 5",
             3 * CHUNK_BYTES, "v", 9 * CHUNK_BYTES, "");
    check_on_threads(file, "a.obj", write_text("clean.obj", PYRAMID));
}

TEST(line_numbers) {
    const char *const faults[][2] = {
        {"f 1 2 22501\n", "a.obj:66903: face uses vertex 22501, but there are 22500"},
        {"f 1 2 -22501\n", "a.obj:66903: face uses vertex -22501, but there are 22500 before it"},
        {"v 1 2 x\n", "a.obj:66903: \"x\" is not a number"}};
    phong_scene *scene = phong_scene_create();
    for (size_t i = 0; i < COUNT_OF(faults); i++) {
        write_obj("a.obj", faults[i][0]);
        for (int threads = 1; threads <= 3; threads++) {
            phong_error error;
            const phong_load_options options = {.threads = threads};
            assert_int_equal(phong_scene_load(scene, "a.obj", &options, &error),
                             PHONG_ERROR_FORMAT);
            assert_string_equal(error.message, faults[i][1]);
        }
    }
    phong_scene_destroy(scene);
}

/* Many positions are kept as floats, but not where that would lose their detail. */
TEST(large_meshes_keep_their_precision) {
    for (int far = 0; far < 2; far++) {
        mesh_collector mesh = {0};
        assert_ok(ph_collect_positions(&mesh, (double[3]){0}, 1));
        for (int i = 0; i < 300000; i++) {
            const double xyz[3] = {5e6 * far + i % 500 * 0.01, i * 1e-5, 0};
            assert_ok(ph_collect_positions(&mesh, xyz, 1));
        }
        assert_int_equal(mesh.narrow, !far);
        assert_int_equal(far ? mesh.positions.count : mesh.float_positions.count, 900003);
        assert_near(far ? mesh.positions.items[6] - 5e6 : mesh.float_positions.items[6], 0.01,
                    1e-8);
        ph_collector_free(&mesh);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ranges_share_out_lines),
        cmocka_unit_test(obj_with_relative_indices_and_joined_lines),
        cmocka_unit_test(obj_attributes_that_start_late),
        cmocka_unit_test(ply_and_off),
        cmocka_unit_test(stl),
        cmocka_unit_test(lines_longer_than_a_chunk),
        cmocka_unit_test(line_numbers),
        cmocka_unit_test(large_meshes_keep_their_precision),
    };
    return RUN_IN_FOLDER(tests);
}
