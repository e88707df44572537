#include "files.h"

#define CLEAN PYRAMID_VERTICES "f 1 2 5\nf 2 3 5\n"
#define FIRST "outer loop\nvertex 0 0 0\nvertex 2 0 0\nvertex 0.5 1.5 1\nendloop\nendfacet\n"
#define SECOND "outer loop\nvertex 2 0 0\nvertex 2 0 2\nvertex 0.5 1.5 1\nendloop\nendfacet\n"
#define FACET "facet normal 0 0 0\n"

static void check_form(const char *text) { assert_twin(write_text("a.stl", text), CLEAN); }

TEST(ascii_forms) {
    check_form("solid\n" FACET FIRST "facet normal -nan 1.#IND x\n" SECOND "endsolid");
    check_form("solid a vertex facet\n" FACET FIRST
               "endsolid a vertex\nsolid b\ncolor 1 0 0\n" FACET SECOND
               "end solid\nsome trailing words\n");
    check_form("SOLID A FACET NORMAL 0 0 1 OUTER LOOP VERTEX 0 0 0 VERTEX 2 0 0 VERTEX .5 1.5 1 "
               "ENDLOOP ENDFACET Facet Normal 0 0 1 " SECOND "EndSolid A");
    const char padded[] = "solid a\0\0\0\n" FACET FIRST FACET SECOND "endsolid\n\0\0";
    assert_twin(write_bytes("a.stl", padded, sizeof padded), CLEAN);
    assert_twin(write_text("a.stl", "solid\n" FACET "outer loop\nvertex 0 0 0\nvertex 2 0 0\n"
                                    "vertex 2 0 2\nvertex 0 0 2\nendloop\nendfacet\nendsolid\n"),
                PYRAMID_VERTICES "f 1 2 3 4\n");
}

TEST(binary_headers_and_trailing_bytes) {
    const char *const headers[] = {"solid part\n", "made by us", "\xff\xfeM", "\xef\xbb\xbf",
                                   "ply\n",        "OFF\n",      "v 1 2 3\n"};
    for (size_t i = 0; i < COUNT_OF(headers); i++) {
        sample model = write_sample(SAMPLE_BINARY_STL);
        memcpy(model.bytes, headers[i], strlen(headers[i]));
        assert_twin(write_bytes("a.stl", model.bytes, model.size), CLEAN);
        assert_twin(write_bytes("a.stl", model.bytes, model.size + 2), CLEAN);
        assert_twin(write_bytes("a.stl", model.bytes, model.size + 128), CLEAN);
    }
}

static const char *write_counting(uint32_t count) {
    sample model = write_sample(SAMPLE_BINARY_STL);
    for (int i = 0; i < 4; i++)
        model.bytes[80 + i] = (char)(count >> 8 * i);
    return write_bytes("a.stl", model.bytes, model.size);
}

TEST(wrong_counts) {
    assert_twin(write_counting(0), CLEAN);
    assert_warning(load_with(write_counting(1), NULL),
                   "a.stl: it counts 1 triangles, but has room for 2");
    assert_refused(write_counting(3),
                   "a.stl: the file is cut short: it counts 3 triangles, but holds 2");
    assert_refused(write_counting(UINT32_MAX),
                   "a.stl: the file is cut short: it counts 4294967295 triangles, but holds 2");
}

TEST(damage) {
    assert_refused(write_text("a.stl", "solid\n" FACET FIRST),
                   "a.stl: the file is cut short: there is no \"endsolid\" at its end");
    assert_refused(write_text("a.stl", "solid\n" FACET "outer loop\nvertex 0 0 0\nendloop\n"),
                   "a.stl:5: facet has 1 of its 3 vertices");
    assert_refused(write_text("a.stl", "solid\n" FACET "outer loop\nvertex 0 0\n"),
                   "a.stl:4: vertex has 2 of its 3 coordinates");
    assert_refused(write_text("a.stl", "solid\nendsolid\n"), "a.stl: nothing to draw");
    assert_refused(write_bytes("a.stl", (char[84]){0}, 84), "a.stl: nothing to draw");
    assert_refused(write_bytes("a.stl", (char[83]){0}, 83),
                   "a.stl: the file is cut short in its header");
    assert_refused(write_text("a.stl", "<html>" FIRST SECOND),
                   "a.stl: not an STL file: it is text, but does not start with \"solid\"");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ascii_forms),
        cmocka_unit_test(binary_headers_and_trailing_bytes),
        cmocka_unit_test(wrong_counts),
        cmocka_unit_test(damage),
    };
    return RUN_IN_FOLDER(tests);
}
