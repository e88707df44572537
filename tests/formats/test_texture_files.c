/* What becomes of the pictures that a model names. */
#include "files.h"

#include "image/encode.h"

#include <stb_image_write.h>
#include <sys/resource.h>
#include <unistd.h>

enum { TEXELS = TEXTURE_SIZE * TEXTURE_SIZE, MEMORY_CAP = 256 << 20 };

static phong_scene *load_mapped(const char *picture) {
    FILE *file = create_file("a.mtl");
    print_to(file, "newmtl a\nKd 0\nmap_Kd %s\n", picture);
    close_file(file);
    return load_text("a.obj", "mtllib a.mtl\nusemtl a\n" SQUARE);
}

/* A square for each of the pictures 0.tga, 1.tga and so on. */
static const char *write_gallery(int count) {
    FILE *library = create_file("a.mtl"), *model = create_file("a.obj");
    print_to(model, "mtllib a.mtl\n");
    for (int i = 0; i < count; i++) {
        print_to(library, "newmtl m%d\nmap_Kd %d.tga\n", i, i);
        print_to(model, "usemtl m%d\n" SQUARE, i);
    }
    close_file(library);
    close_file(model);
    return "a.obj";
}

/* Grey, with a hole in the file where its size bytes of texels would be. */
static void write_tga(int number, int width, int height, off_t size) {
    char path[32];
    (void)snprintf(path, sizeof path, "%d.tga", number);
    const uint8_t header[18] = {[2] = 3,         [12] = (uint8_t)width,  (uint8_t)(width >> 8),
                                (uint8_t)height, (uint8_t)(height >> 8), 8};
    assert_int_equal(truncate(write_bytes(path, header, sizeof header), 18 + size), 0);
}

TEST(every_format_under_any_name) {
    uint8_t texels[TEXELS][4];
    paint_texture(1, texels);
    write_texture("clean.png", 1);
    assert_ok(
        phong_image_save(&(phong_image){*texels, TEXTURE_SIZE, TEXTURE_SIZE}, 0, "a.webp", &error));
    assert_true(stbi_write_tga("tga.png", TEXTURE_SIZE, TEXTURE_SIZE, 4, texels));
    assert_true(stbi_write_bmp("bmp", TEXTURE_SIZE, TEXTURE_SIZE, 4, texels));
    const char *const paths[] = {"a.webp", "tga.png", "bmp", write_texture("png.jpg", 1)};
    for (size_t i = 0; i < COUNT_OF(paths); i++)
        assert_same_picture(load_mapped(paths[i]), load_mapped("clean.png"));
}

/* JPEG keeps an even grey exactly. */
TEST(a_jpeg_with_long_metadata) {
    uint8_t texels[TEXELS][4];
    memset(texels, 255, sizeof texels);
    for (size_t i = 0; i < TEXELS; i++)
        memset(texels[i], 80, 3);
    const phong_image grey = {*texels, TEXTURE_SIZE, TEXTURE_SIZE};
    assert_ok(phong_image_save(&grey, 0, "clean.png", &error));
    byte_buffer jpeg = {0};
    assert_ok(
        ph_encode_image(&grey, &(image_encoding){IMAGE_JPEG, .quality = 100}, NULL, &jpeg, &error));
    FILE *file = create_file("a.jpg");
    print_to(file, "\xff\xd8");
    for (int i = 0; i < 3; i++)
        print_to(file, "\xff\xfe\xff\xff%*s", 0xffff - 2, "a comment");
    assert_int_equal(fwrite(jpeg.data + 2, jpeg.size - 2, 1, file), 1);
    close_file(file);
    free(jpeg.data);
    assert_same_picture(load_mapped("a.jpg"), load_mapped("clean.png"));
}

TEST(a_bad_picture_leaves_the_default_grey) {
    assert_int_equal(truncate(write_texture("cut.png", 0), 70), 0);
    assert_warning(load_mapped("cut.png"), "a.obj: texture \"cut.png\" is cut short");
    phong_scene *scene = load_mapped("cut.png");
    write_text("a.mtl", "newmtl a\n");
    assert_same_picture(scene, load_with("a.obj", NULL));
}

TEST(warnings_keep_their_order_on_any_threads) {
    static const char *const WANTED[] = {"a.obj: texture \"0.tga\" is cut short",
                                         "a.obj: texture \"2.tga\" is missing",
                                         ("a.obj: texture \"3.tga\" is in KTX2 format; only PNG, "
                                          "JPEG, WebP, TGA and BMP are decoded"),
                                         "a.obj: texture \"4.tga\" is cut short"};
    assert_int_equal(truncate(write_texture("0.tga", 0), 70), 0);
    write_tga(1, 512, 512, 1 << 18);
    write_text("3.tga", "\xabKTX 20\xbb");
    write_tga(4, 1024, 1024, 1000);
    for (int threads = 1; threads <= 4; threads++) {
        phong_scene *scene = load_with(write_gallery(5), &(phong_load_options){.threads = threads});
        const phong_scene_info info = phong_scene_describe(scene);
        assert_int_equal(info.textures.count, 5);
        assert_int_equal(info.warnings.count, COUNT_OF(WANTED));
        for (size_t i = 0; i < COUNT_OF(WANTED); i++)
            assert_string_equal(info.warnings.items[i], WANTED[i]);
        phong_scene_destroy(scene);
    }
}

TEST(only_what_is_drawn_is_read) {
    write_tga(0, 1, 1, 1);
    write_tga(1, 65535, 65535, 0);
    write_gallery(3);
    assert_warning(load_text("a.obj", "mtllib a.mtl\nusemtl m0\n" SQUARE), NULL);
    assert_warning(load_text("a.ply", "ply\nformat ascii 1\ncomment TextureFile 1.tga\n"
                                      "element vertex 1\nproperty int x\nproperty int y\n"
                                      "property int z\nend_header\n0 0 0\n"),
                   NULL);
}

static int cap_memory(void **state) {
    (void)state;
#ifdef SANITIZED
    return 0;
#else
    return setrlimit(RLIMIT_DATA, &(struct rlimit){MEMORY_CAP, MEMORY_CAP});
#endif
}

TEST(limits_are_checked_before_decoding) {
    const int most = PHONG_MAX_TEXTURE_SIZE;
    write_tga(0, most, 1, most);
    assert_warning(load_with(write_gallery(1), NULL), NULL);
    write_tga(0, 1, most + 1, most + 1);
    assert_refused("a.obj",
                   "a.obj: texture \"0.tga\" is 1 by 16385, past the limit of 16384 texels a side");
    write_tga(0, most, most, 100);
    assert_warning(load_with("a.obj", NULL), "a.obj: texture \"0.tga\" is cut short");
    write_tga(0, 1, 1, (off_t)2 << 30);
    assert_refused("a.obj", "a.obj: texture \"0.tga\" is longer than the limit of 2 GiB");
    for (int i = 0; i < 9; i++)
        write_tga(i, most, most, (off_t)most * most);
    assert_refused(write_gallery(9), "a.obj: past the limit of 8 GiB of decoded textures");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_format_under_any_name),
        cmocka_unit_test(a_jpeg_with_long_metadata),
        cmocka_unit_test(a_bad_picture_leaves_the_default_grey),
        cmocka_unit_test(warnings_keep_their_order_on_any_threads),
        cmocka_unit_test(only_what_is_drawn_is_read),
        cmocka_unit_test_setup(limits_are_checked_before_decoding, cap_memory), /* so it is last */
    };
    return RUN_IN_FOLDER(tests);
}
