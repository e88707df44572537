#include "files.h"

#define ASCII "ply\nformat ascii 1.0\n"
#define XYZ "property float x\nproperty float y\nproperty float z\n"
#define RGB(type) "property " type " red\nproperty " type " green\nproperty " type " blue\n"
#define VERTICES(count) "element vertex " #count "\n" XYZ
#define FACES(count) "element face " #count "\nproperty list uchar int vertex_indices\n"
#define END "end_header\n"

static void check_form(const char *text, const char *clean) {
    assert_twin(write_text("a.ply", text), clean);
}

static void check_refusal(const char *text, const char *message) {
    assert_refused(write_text("a.ply", text), message);
}

/* The pyramid at twice its size, among properties and elements that mean nothing. */
static void write_binary(const char *type, const char *count_type, bool big, const char *eol) {
    const double points[][3] = {{10, 0, 0}, {14, 0, 0}, {14, 0, 4}, {10, 0, 4}, {11, 3, 2}};
    const double faces[][5] = {{4, 0, 1, 2, 3}, {3, 1, 0, 4}, {3, 2, 1, 4}, {3, 3, 2, 4}};
    const double shift = type[0] == 'u' ? 0 : -20;
    FILE *file = create_file("a.ply");
    print_to(file, "ply%sformat binary_%s_endian 1.0\n", eol, big ? "big" : "little");
    print_to(file, "element vertex 5\nproperty %s x\nproperty %s z\n", type, type);
    print_to(file, "property list %s short extra\nproperty %s y\n", count_type, type);
    print_to(file, "element other 1\nproperty double value\nelement face 4\n");
    print_to(file, "property list %s %s vertex_index\nend_header%s", count_type, type, eol);
    for (int i = 0; i < 5; i++) {
        put_number(file, type, big, points[i][0]); /* as a byte, the first is a line feed */
        put_number(file, type, big, points[i][2] + shift);
        put_number(file, count_type, big, i == 2);
        if (i == 2)
            put_number(file, "short", big, 7);
        put_number(file, type, big, points[i][1]);
    }
    put_number(file, "double", big, 1);
    for (int i = 0; i < 4; i++)
        for (int j = 0; j <= faces[i][0]; j++)
            put_number(file, j ? type : count_type, big, faces[i][j]);
    close_file(file);
}

TEST(binary_types) {
    const char *const types[] = {"char",  "uchar",  "short", "ushort", "int",     "uint",
                                 "float", "double", "int8",  "uint8",  "int16",   "uint16",
                                 "int32", "uint32", "int64", "uint64", "float32", "float64"};
    for (size_t i = 0; i < 2 * COUNT_OF(types); i++) {
        write_binary(types[i / 2], "uchar", i % 2, "\n");
        assert_twin("a.ply", PYRAMID);
        write_binary("int", types[i / 2], i % 2, "\n");
        assert_twin("a.ply", PYRAMID);
    }
}

TEST(line_breaks_before_a_binary_body) {
    const char *const breaks[] = {"\n", "\r\n", "\r", " \n"};
    for (size_t i = 0; i < COUNT_OF(breaks); i++) {
        write_binary("uchar", "uchar", false, breaks[i]);
        assert_twin("a.ply", PYRAMID);
    }
}

TEST(unusual_headers) {
    check_form(ASCII "comment end_header\nobj_info a\nCreated by Blender\nelement empty 99\n" FACES(
                   4) "element other 2\nproperty list int float a\n" VERTICES(5) END PYRAMID_LISTS
               "0\n2 1 1\n" PYRAMID_ROWS,
               PYRAMID);
}

#define COLORED "v 0 0 0 1 0 0\nv 2 0 0 0 0.2 0\nv 0 2 0 0 0 1\nf 1 2 3\n"
#define COLORED_ROWS(full, fifth) "0 0 0 " #full " 0 0\n2 0 0 0 " #fifth " 0\n0 2 0 0 0 " #full "\n"

TEST(vertex_colors) {
    check_form(ASCII VERTICES(3) RGB("uchar") FACES(1) END COLORED_ROWS(255, 51) "3 0 1 2",
               COLORED);
    check_form(ASCII VERTICES(3) RGB("char") FACES(1) END COLORED_ROWS(-1, 51) "3 0 1 2", COLORED);
    check_form(ASCII VERTICES(3) RGB("float") FACES(1) END COLORED_ROWS(1, .2) "3 0 1 2", COLORED);
    check_form(ASCII VERTICES(3) RGB("float") FACES(1) END COLORED_ROWS(255, 51) "3 0 1 2",
               COLORED);
    check_form(ASCII VERTICES(3) RGB("ushort") FACES(1) END COLORED_ROWS(65535, 13107) "3 0 1 2",
               COLORED);
    check_form(
        ASCII VERTICES(3) "property uchar alpha\nproperty uchar diffuse_blue\n"
                          "property uchar diffuse_green\nproperty uchar diffuse_red\n" FACES(1) END
        "0 0 0 0 0 0 255\n2 0 0 0 0 51 0\n0 2 0 0 255 0 0\n3 0 1 2",
        COLORED);
    check_form(ASCII VERTICES(1) RGB("uchar") END "0 0 0 1 1 1",
               "v 0 0 0 .0039 .0039 .0039\np 1\n");
}

TEST(face_colors) {
    const char *red = "v 0 0 0 1 0 0\nv 2 0 0 1 0 0\nv 0 2 0 1 0 0\nf 1 2 3\n";
    check_form(ASCII VERTICES(3) FACES(2) RGB("float") END
               "0 0 0\n2 0 0\n0 2 0\n0 0 1 0\n3 0 1 2 1 0 0\n",
               red);
#define BOTH ASCII VERTICES(3) RGB("uchar") FACES(1) RGB("uchar") END
    check_form(BOTH "0 0 0 9 9 9\n2 0 0 9 9 9\n0 2 0 9 9 9\n3 0 1 2 255 0 0\n", red);
    check_form(BOTH COLORED_ROWS(255, 51) "3 0 1 2 255 255 255\n", COLORED);
}

TEST(normals) {
    check_form(ASCII VERTICES(3) "property float nx\nproperty float ny\nproperty float nz\n" FACES(
                   1) END "0 0 0 0 0 1\n2 0 0 1 0 1\n0 2 0 0 1 1\n3 0 1 2\n",
               "v 0 0 0\nv 2 0 0\nv 0 2 0\nvn 0 0 1\nvn 1 0 1\nvn 0 1 1\nf 1//1 2//2 3//3\n");
}

TEST(texture_file) {
    write_texture("my scan.png", 0);
    phong_scene *scene = load_text(
        "a.ply", ASCII "comment TextureFile My Scan.png\n" VERTICES(
                     3) "property float s\n"
                        "property float t\n" FACES(
                            1) "property list uchar float texcoord\n" END
                               "0 0 0 0 0\n2 0 0 1 0\n0 2 0 0 1\n3 0 1 2 6 0 0 1 0 0 1\n");
    assert_true(has_name(phong_scene_describe(scene).textures, "my scan.png"));
    assert_true(has_name(phong_scene_describe(scene).inputs, "my scan.png"));
    assert_warning(scene, NULL);
}

TEST(strips_points_and_edges) {
    check_form(ASCII VERTICES(
                   5) "element tristrips 1\nproperty list int int vertex_indices\n" END PYRAMID_ROWS
                      "11 0 4 1 2 2 -1 3 2 4 -1 0\n",
               PYRAMID_VERTICES "f 1 5 2\nf 2 5 3\nf 4 3 5\n");
    check_form(ASCII VERTICES(5) END PYRAMID_ROWS, PYRAMID_VERTICES "p 1 2 3 4 5\n");
    check_form(ASCII VERTICES(5) "element face 0\n" END PYRAMID_ROWS,
               PYRAMID_VERTICES "p 1 2 3 4 5\n");
#define EDGES "element edge 2\nproperty int vertex1\nproperty int vertex2\n"
    check_form(ASCII VERTICES(5) EDGES END PYRAMID_ROWS "0 4\n4 2\n", PYRAMID_VERTICES "l 1 5 3\n");
    check_form(ASCII VERTICES(5) FACES(4) EDGES END PYRAMID_ROWS PYRAMID_LISTS "0 4\n4 2\n",
               PYRAMID);
}

TEST(damaged_headers) {
    check_refusal("hello\n", "a.ply: not a PLY file: it does not start with \"ply\"");
    check_refusal(ASCII VERTICES(5), "a.ply: the file is cut short in its header");
    check_refusal("ply\nformat morse 1.0\n", "a.ply:2: unknown format \"morse\"");
    check_refusal("ply\n" END, "a.ply:2: the header has no format line");
    check_refusal(ASCII XYZ, "a.ply:3: a property comes before any element");
    check_refusal(ASCII VERTICES(-1), "a.ply:3: \"-1\" is not a count");
    check_refusal(ASCII VERTICES(1) "property half w\n", "a.ply:7: unknown type \"half\"");
    check_refusal(ASCII VERTICES(0) END, "a.ply: nothing to draw: there are no vertices");
    check_refusal(ASCII "element vertex 1\nproperty int x\n" END "1\n",
                  "a.ply: the vertices lack x, y or z");
    check_refusal(ASCII VERTICES(5) "element face 1\nproperty int a\n" END PYRAMID_ROWS "1\n",
                  "a.ply: element \"face\" has no list of vertex_indices");
    check_refusal(ASCII VERTICES(9999999999999999999) END "0 0 0\n",
                  "a.ply: the file is cut short: it counts 9999999999999999999 of element "
                  "\"vertex\", but has 6 bytes for them");
}

TEST(damaged_bodies) {
#define BODY END PYRAMID_ROWS PYRAMID_LISTS
    check_refusal(ASCII VERTICES(5) FACES(5) BODY,
                  "a.ply: the file is cut short: it counts 5 of element \"face\", but holds 4");
    check_refusal(ASCII VERTICES(5) FACES(3) BODY,
                  "a.ply:18: there are more lines than the header counts");
    check_refusal(ASCII VERTICES(6) FACES(4) BODY,
                  "a.ply:15: vertex has 5 numbers, but should have 3");
    check_refusal(ASCII VERTICES(4) FACES(4) BODY, "a.ply:14: face has a list of 0.5 values");
    check_refusal(ASCII VERTICES(5) FACES(2) END PYRAMID_ROWS "3 0 1 2\n3 0 1 -1\n",
                  "a.ply:16: face uses vertex -1, but there are 5, counting from 0");
    const sample model = write_sample(SAMPLE_BINARY_PLY);
    assert_warning(load_with(write_bytes("a.ply", model.bytes, model.size + 16), NULL),
                   "a.ply: there are 16 more bytes than the header counts");
    const char endless[] = "ply\nformat binary_big_endian 1.0\n" VERTICES(
        1) "element face 1\n"
           "property list uint int vertex_indices\n" END "123456789012\xff\xff\xff\xff";
    assert_refused(write_bytes("a.ply", endless, sizeof endless),
                   "a.ply: the file is cut short: it counts 1 of element \"face\", but holds 0");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(binary_types),    cmocka_unit_test(line_breaks_before_a_binary_body),
        cmocka_unit_test(unusual_headers), cmocka_unit_test(vertex_colors),
        cmocka_unit_test(face_colors),     cmocka_unit_test(normals),
        cmocka_unit_test(texture_file),    cmocka_unit_test(strips_points_and_edges),
        cmocka_unit_test(damaged_headers), cmocka_unit_test(damaged_bodies),
    };
    return RUN_IN_FOLDER(tests);
}
