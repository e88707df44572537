#include "data.h"

#include "base/memory.h"

#include <png.h>
#include <string.h>

void write_box_model(const char *path) {
    write_text(path, "v 9 18 27\nv 11 18 27\nv 11 22 27\nv 9 22 27\n"
                     "v 9 18 33\nv 11 18 33\nv 11 22 33\nv 9 22 33\n"
                     "f 4 3 2 1\nf 5 6 7 8\nf 1 2 6 5\nf 2 3 7 6\nf 3 4 8 7\nf 4 1 5 8\n");
}

static array with_values(array a, const uint8_t *bytes, size_t size) {
    const size_t count = (size_t)a.rows * (size_t)a.columns * (size_t)a.depth,
                 each = (size_t)(a.type[2] - '0');
    assert_int_equal(size, count * each);
    a.values = ph_alloc(count, sizeof *a.values);
    for (size_t i = 0; i < count; i++, bytes += each) {
        union {
            float f4;
            double f8;
            int32_t i4;
        } item = {0};
        memcpy(&item, bytes, each);
        if (a.type[1] == 'u')
            a.values[i] = each == 1 ? bytes[0] : bytes[0] << 8 | bytes[1];
        else if (a.type[1] == 'i')
            a.values[i] = item.i4;
        else
            a.values[i] = each == 4 ? item.f4 : item.f8;
    }
    return a;
}

static array decode_npy(file_bytes file) {
    assert_memory_equal(file.data, "\x93NUMPY\1\0", 8);
    const size_t start = 10U + file.data[8] + 256U * file.data[9];
    assert_true(start % 64 == 0 && file.data[start - 1] == '\n');
    file.data[start - 1] = 0;
    const char *header = (char *)file.data + 10;
    assert_contains(header, "'fortran_order': False");
    array a = {0};
    memcpy(a.type, header + strlen("{'descr': '"), 3);
    char *next = strchr(header, '(');
    a.rows = (int)strtol(next + 1, &next, 10);
    a.columns = (int)strtol(next + 1, &next, 10);
    a.depth = *next == ',' ? (int)strtol(next + 1, &next, 10) : 1;
    return with_values(a, file.data + start, file.size - start);
}

/* With no handler, libpng aborts on a damaged file. */
static array decode_png(file_bytes file) {
    FILE *stream = fmemopen(file.data, file.size, "r");
    png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, NULL, NULL, NULL);
    png_infop info = png_create_info_struct(png);
    png_init_io(png, stream);
    png_read_info(png, info);
    array a = {"|u1", (int)png_get_image_height(png, info), (int)png_get_image_width(png, info),
               png_get_channels(png, info)};
    if (png_get_bit_depth(png, info) == 16)
        memcpy(a.type, ">u2", sizeof a.type);
    const size_t row = png_get_rowbytes(png, info);
    uint8_t *bytes = ph_alloc((size_t)a.rows, row);
    for (size_t y = 0; y < (size_t)a.rows; y++)
        png_read_row(png, bytes + y * row, NULL);
    png_read_end(png, NULL);
    png_destroy_read_struct(&png, &info, NULL);
    (void)fclose(stream);
    a = with_values(a, bytes, (size_t)a.rows * row);
    free(bytes);
    return a;
}

array read_array(const char *path) {
    const file_bytes file = read_file(path);
    const array a = strstr(path, ".npy") ? decode_npy(file) : decode_png(file);
    free(file.data);
    return a;
}

json_t *read_json(const char *path) {
    json_error_t error;
    json_t *root = json_load_file(path, JSON_REJECT_DUPLICATES, &error);
    if (!root)
        fail_msg("%s: %s", path, error.text);
    return root;
}

double json_double(const json_t *object, const char *key) {
    assert_true(json_is_number(json_object_get(object, key)));
    return json_number_value(json_object_get(object, key));
}

const char *json_text(const json_t *object, const char *key) {
    assert_true(json_is_string(json_object_get(object, key)));
    return json_string_value(json_object_get(object, key));
}

const json_t *json_frame(const json_t *root, size_t index) {
    return json_array_get(json_object_get(root, "frames"), index);
}

size_t count_frames(const json_t *root) { return json_array_size(json_object_get(root, "frames")); }

static double item(const json_t *list, size_t index) {
    return json_number_value(json_array_get(list, index));
}

vec json_vec(const json_t *list) {
    assert_true(json_array_size(list) >= 3);
    return (vec){item(list, 0), item(list, 1), item(list, 2)};
}

placing json_placing(const json_t *object, const char *key) {
    const json_t *rows = json_object_get(object, key);
    const json_t *x = json_array_get(rows, 0), *y = json_array_get(rows, 1),
                 *z = json_array_get(rows, 2);
    return (placing){{json_vec(x), json_vec(y), json_vec(z)}, {item(x, 3), item(y, 3), item(z, 3)}};
}

vec place(placing m, vec p) {
    return plus((vec){dot(m.rows[0], p), dot(m.rows[1], p), dot(m.rows[2], p)}, m.offset);
}

vec unplace(placing m, vec p) {
    return times(1 / dot(m.rows[0], m.rows[0]),
                 combine(minus(p, m.offset), m.rows[0], m.rows[1], m.rows[2]));
}
