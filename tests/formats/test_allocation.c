/* Fails each allocation of a load in turn. */
#include "files.h"

#include "allocator/failing.h"

/* False once the load makes fewer allocations than that. */
static bool load_fails(const char *path, long number) {
    phong_scene *scene = phong_scene_create();
    assert_int_equal(phong_scene_set_up(scene, (phong_vec3){0, 1, 0}, NULL), PHONG_OK);
    fail_allocation(number);
    phong_error error = {0};
    const phong_status status =
        phong_scene_load(scene, path, &(phong_load_options){.threads = 2}, &error);
    const bool has_failed = stop_failing();
    if (has_failed && status == PHONG_OK) { /* only shrinking an array may fail unnoticed */
        assert_same_picture(scene, load_with(path, NULL));
        return true;
    }
    assert_int_equal(status, has_failed ? PHONG_ERROR_MEMORY : PHONG_OK);
    if (has_failed) {
        assert_non_null(strstr(error.message, ": out of memory"));
        assert_int_equal(phong_scene_describe(scene).inputs.count, 0);
    }
    phong_scene_destroy(scene);
    return has_failed;
}

static void fail_each(const char *path) {
    long number = 1;
    while (load_fails(path, number))
        number++;
    assert_true(number > 10);
}

TEST(every_format) {
    fail_each(write_sample(SAMPLE_OBJ).path);
    fail_each(write_sample(SAMPLE_ASCII_PLY).path);
    fail_each(write_sample(SAMPLE_BINARY_PLY).path);
    fail_each(write_sample(SAMPLE_ASCII_STL).path);
    fail_each(write_sample(SAMPLE_BINARY_STL).path);
    fail_each(write_sample(SAMPLE_OFF).path);
}

TEST(textures_of_each_kind) {
    write_texture("a.png", 0);
    write_text("cut.png", "\x89PNG");
    static const char BMP[62] = {
        'B', 'M', [10] = 58, [14] = 40, [18] = 1, [22] = 1, [26] = 1, [28] = 8};
    write_bytes("b.bmp", BMP, sizeof BMP);
    write_text("a.mtl", "newmtl a\nmap_Kd a.png\nmap_Ke b.bmp\nbump cut.png\n");
    fail_each(write_text("a.obj", "mtllib a.mtl\nusemtl a\n" SQUARE));
    fail_each(write_text("a.ply", "ply\nformat ascii 1\ncomment TextureFile a.png\n"
                                  "element vertex 3\nproperty float x\nproperty float y\n"
                                  "property float z\nelement face 1\n"
                                  "property list uchar int vertex_indices\nproperty int texnumber\n"
                                  "property list uchar float texcoord\nend_header\n"
                                  "0 0 0\n2 0 0\n0 2 0\n3 0 1 2 0 6 0 0 1 0 0 1\n"));
}

TEST(utf16_on_several_threads) {
    FILE *file = create_file("a.obj");
    put_number(file, "ushort", false, 0xfeff);
    for (const char *c = PYRAMID; *c; c++)
        for (int i = *c == '\n' ? 60000 : 0; i >= 0; i--)
            put_number(file, "ushort", false, i ? ' ' : *c);
    close_file(file);
    fail_each("a.obj");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_format),
        cmocka_unit_test(textures_of_each_kind),
        cmocka_unit_test(utf16_on_several_threads),
    };
    return RUN_IN_FOLDER(tests);
}
