/* The command's passes and camera files, read as other programs would. */
#ifndef PHONG_TESTS_DATA_H
#define PHONG_TESTS_DATA_H

#include "picture.h"
#include "render/vec.h"

#include <jansson.h>

/* A box from (9, 18, 27) to (11, 22, 33) in a file, with Y up. */
void write_box_model(const char *path);

typedef struct array {
    char type[4]; /* NumPy's: "<f4", "<i4", "<f8", or for PNG "|u1" and ">u2" */
    int rows, columns, depth;
    double *values; /* for free() */
} array;

/* A .npy file, or a PNG's samples as they are stored. */
array read_array(const char *path);

static inline double value_at(const array *a, int row, int column, int channel) {
    return a->values[(row * a->columns + column) * a->depth + channel];
}

/* For json_decref. */
json_t *read_json(const char *path);
double json_double(const json_t *object, const char *key);
const char *json_text(const json_t *object, const char *key);
const json_t *json_frame(const json_t *root, size_t index);
size_t count_frames(const json_t *root);

/* Takes p to rows . p + offset. */
typedef struct placing {
    vec rows[3], offset;
} placing;

/* From rows of three or four numbers. */
placing json_placing(const json_t *object, const char *key);
vec json_vec(const json_t *list);
vec place(placing m, vec p);
/* For a rotation with one scale. */
vec unplace(placing m, vec p);

#endif
