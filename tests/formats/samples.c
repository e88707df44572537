/* One small model in each format. */
#include "files.h"

const char SAMPLE_MTL[] = "# two materials\nnewmtl red\nKd 0.75 0.25 0.125\nKs 0.5\nNs 20.5\n"
                          "newmtl wood\nmap_Kd -s 2.5 2 Maps\\WOOD.png\nbump -bm 0.5 lost.png\n";

static const char OBJ[] =
    "mtllib sample.mtl\n" PYRAMID_VERTICES "v 1 2.5 1 0.5 0.25 1\nvn 0 1 0.5\nvt 0.5 0.5\n"
    "usemtl red\ns 1\nf 1 2 3 4\nf 2/1/1 1/1/1 5/1/1\ns off\nusemtl wood\nf -4 -5 -2\n"
    "usemtl unknown\nl 5 6\np 6\nf 4/1 3/1 5/1\n";

static const char ASCII_STL[] =
    "solid two\nfacet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 2 0 0\nvertex 0.5 1.5 1\n"
    "endloop\nendfacet\nfacet normal 0 0 1\nouter loop\nvertex 2 0 0\nvertex 2 0 2\n"
    "vertex 0.5 1.5 1\nendloop\nendfacet\nendsolid\n";

#define PLY_HEADER(format)                                                                         \
    "ply\nformat " format " 1\nelement vertex 5\nproperty float x\nproperty float y\n"             \
    "property float z\nelement face 4\nproperty list uchar int vertex_indices\n"                   \
    "property uchar red\nproperty uchar green\nproperty uchar blue\nend_header\n"
#define COLORED_LISTS "4 0 1 2 3 255 0 0\n3 1 0 4 0 255 0\n3 2 1 4 0 0 255\n3 3 2 4 255 255 0\n"

void put_number(FILE *file, const char *type, bool big_endian, double value) {
    uint64_t bits = (uint64_t)(int64_t)value;
    size_t size = 4;
    if (strstr(type, "char") || strstr(type, "8"))
        size = 1;
    else if (strstr(type, "short") || strstr(type, "16"))
        size = 2;
    else if (strstr(type, "double") || strstr(type, "64"))
        size = 8;
    if (type[0] == 'f' || type[0] == 'd') {
        uint32_t narrow;
        memcpy(&narrow, &(float){(float)value}, sizeof narrow);
        memcpy(&bits, &value, sizeof bits);
        bits = size == 4 ? narrow : bits;
    }
    for (size_t i = 0; i < size; i++)
        assert_int_not_equal(putc((uint8_t)(bits >> 8 * (big_endian ? size - 1 - i : i)), file),
                             EOF);
}

/* Writes the first count numbers of the text, and moves over them. */
static void put_numbers(FILE *file, const char *type, int count, const char **text) {
    for (char *end; count-- > 0; *text = end)
        put_number(file, type, false, strtod(*text, &end));
}

static void put_binary_stl(FILE *file) {
    const char *numbers = "2  0 0 0 0 0 0 2 0 0 0.5 1.5 1 0  0 0 0 2 0 0 2 0 2 0.5 1.5 1 0";
    print_to(file, "%-80s", "solid two");
    put_numbers(file, "uint", 1, &numbers);
    for (int facet = 0; facet < 2; facet++) {
        put_numbers(file, "float", 12, &numbers);
        put_numbers(file, "ushort", 1, &numbers);
    }
}

static void put_binary_ply(FILE *file) {
    const char *numbers = PYRAMID_ROWS COLORED_LISTS;
    print_to(file, PLY_HEADER("binary_little_endian"));
    put_numbers(file, "float", 15, &numbers);
    for (int face = 0; face < 4; face++) {
        put_numbers(file, "uchar", 1, &numbers);
        put_numbers(file, "int", face ? 3 : 4, &numbers);
        put_numbers(file, "uchar", 3, &numbers);
    }
}

sample write_sample(int which) {
    static const char *const PATHS[SAMPLES] = {"sample.obj", "ascii.stl",  "ascii.ply",
                                               "sample.off", "binary.stl", "binary.ply"};
    static const char *const TEXTS[TEXT_SAMPLES] = {OBJ, ASCII_STL,
                                                    PLY_HEADER("ascii") PYRAMID_ROWS COLORED_LISTS,
                                                    "OFF\n5 4 0\n" PYRAMID_ROWS PYRAMID_LISTS};
    sample made = {PATHS[which]};
    FILE *file = fmemopen(made.bytes, sizeof made.bytes, "w");
    if (which < TEXT_SAMPLES)
        print_to(file, "%s", TEXTS[which]);
    else if (which == SAMPLE_BINARY_STL)
        put_binary_stl(file);
    else
        put_binary_ply(file);
    made.size = (size_t)ftell(file);
    close_file(file);
    write_bytes(made.path, made.bytes, made.size);
    write_text("sample.mtl", SAMPLE_MTL);
    write_texture("maps/wood.png", 0);
    return made;
}
