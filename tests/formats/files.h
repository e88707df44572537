/* Writes models in a temporary working folder, and checks what comes of loading them. */
#ifndef PHONG_TESTS_FILES_H
#define PHONG_TESTS_FILES_H

#include "base/error.h"
#include "base/memory.h"
#include "support/check.h"

#include <stdio.h>
#include <string.h>

/* A pyramid on a square, without its last side, so that no view of it is symmetric. */
#define PYRAMID_ROWS "0 0 0\n2 0 0\n2 0 2\n0 0 2\n0.5 1.5 1\n"
#define PYRAMID_VERTICES "v 0 0 0\nv 2 0 0\nv 2 0 2\nv 0 0 2\nv 0.5 1.5 1\n"
#define PYRAMID_FACES "f 1 2 3 4\nf 2 1 5\nf 3 2 5\nf 4 3 5\n"
#define PYRAMID PYRAMID_VERTICES PYRAMID_FACES
#define PYRAMID_LISTS "4 0 1 2 3\n3 1 0 4\n3 2 1 4\n3 3 2 4\n"

/* A square that faces +Z, under the whole of a texture. */
#define SQUARE_VERTICES "v 0 0 0\nv 2 0 0\nv 2 2 0\nv 0 2 0\n"
#define SQUARE_UVS "vt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\n"
#define SQUARE SQUARE_VERTICES SQUARE_UVS "f 1/1 2/2 3/3 4/4\n"

int enter_temporary_folder(void **state);
int remove_temporary_folder(void **state);
#define RUN_IN_FOLDER(tests)                                                                       \
    cmocka_run_group_tests(tests, enter_temporary_folder, remove_temporary_folder)

/* These make the folders on the way. The last two return path. */
FILE *create_file(const char *path);
void close_file(FILE *file);
PRINTF_LIKE(2) void print_to(FILE *file, const char *format, ...);
const char *write_bytes(const char *path, const void *bytes, size_t size);
const char *write_text(const char *path, const char *text);

/* 8 by 8 texels that all differ. Another seed gives other colours, and an odd one varies the alpha.
 */
enum { TEXTURE_SIZE = 8 };
void paint_texture(int seed, uint8_t texels[TEXTURE_SIZE * TEXTURE_SIZE][4]);
/* As a PNG file, whatever its name. Returns path. */
const char *write_texture(const char *path, int seed);

/* Loading must succeed. The scene's up axis is +Y, whatever the format. */
phong_scene *load_with(const char *path, const phong_load_options *options);
phong_scene *load_text(const char *path, const char *text);

/* These three destroy the scenes. A picture must not be blank. */
void assert_same_picture(phong_scene *scene, phong_scene *twin);
void assert_other_picture(phong_scene *scene, phong_scene *other);
/* The only warning, or none if that is NULL. */
void assert_warning(phong_scene *scene, const char *warning);

/* The file loads with no warning, and looks like the OBJ text. */
void assert_twin(const char *path, const char *clean_obj);
/* Loading fails with just this message, and leaves the scene empty. */
void assert_refused(const char *path, const char *message);

bool has_name(phong_names names, const char *name);

/* A small model that uses most of its format. The OBJ file has side files. */
typedef struct sample {
    const char *path;
    char bytes[1024];
    size_t size;
} sample;

enum { SAMPLE_OBJ, SAMPLE_ASCII_STL, SAMPLE_ASCII_PLY, SAMPLE_OFF, TEXT_SAMPLES };
enum { SAMPLE_BINARY_STL = TEXT_SAMPLES, SAMPLE_BINARY_PLY, SAMPLES };

sample write_sample(int which);
extern const char SAMPLE_MTL[];

/* Writes a number as the PLY type of that name. */
void put_number(FILE *file, const char *type, bool big_endian, double value);

#endif
