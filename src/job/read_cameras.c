#include "job/read_cameras.h"

#include "base/vector.h"
#include "formats/input.h"
#include "image/encode.h"
#include "image/output.h"
#include "job/suggest.h"
#include "job/text.h"

#include <cJSON.h>

enum { MAX_FILE_BYTES = 256 << 20 };

/* How far from a rotation a matrix may be, for files that keep only a few digits. */
static const double SKEW_TOLERANCE = 5e-3;

#define FAIL_FORMAT(error, ...) FAIL(error, PHONG_ERROR_FORMAT, __VA_ARGS__)

/* ---- Lenses ---- */

/* What a frame may say of its lens, or the file for all frames. 0 and NaN stand for nothing. */
typedef struct lens {
    double focal[2], angle[2], size[2], centre[2];
} lens;

static const cJSON *member(const cJSON *object, const char *key) {
    const cJSON *value = cJSON_GetObjectItemCaseSensitive(object, key);
    return cJSON_IsNull(value) ? NULL : value;
}

/* Leaves the number alone if the key is absent. */
static phong_status read_number(const cJSON *object, const char *key, double low, double high,
                                double *number, phong_error *error) {
    const cJSON *value = member(object, key);
    if (!value)
        return PHONG_OK;
    *number = cJSON_GetNumberValue(value);
    if (!isfinite(*number))
        return FAIL_FORMAT(error, "%s is not a number", key);
    if (*number <= low || *number >= high)
        return FAIL_FORMAT(error, "%s is %g, but must be above %g and below %g", key, *number, low,
                           high);
    return PHONG_OK;
}

static bool is_all_zero(const cJSON *value) {
    if (!cJSON_IsArray(value))
        return !value || cJSON_IsFalse(value) || cJSON_GetNumberValue(value) == 0;
    for (const cJSON *item = value->child; item; item = item->next)
        if (cJSON_GetNumberValue(item) != 0)
            return false;
    return true;
}

static phong_status check_pinhole(const cJSON *object, phong_error *error) {
    static const char *const KEYS[] = {
        "k1", "k2", "k3", "k4", "k5", "k6", "p1", "p2", "distortion_params", "is_fisheye"};
    static const char MODELS[] = "OPENCV|PINHOLE|SIMPLE_PINHOLE|SIMPLE_RADIAL|RADIAL|FULL_OPENCV";
    const char *model = cJSON_GetStringValue(member(object, "camera_model"));
    int index = 0;
    if (model && ph_find_choice(model, MODELS, "model", &index, error) != PHONG_OK)
        return FAIL(error, PHONG_ERROR_UNSUPPORTED, "camera_model %.80s is not a pinhole camera",
                    model);
    for (size_t i = 0; i < COUNT_OF(KEYS); i++)
        if (!is_all_zero(member(object, KEYS[i])))
            return FAIL(
                error, PHONG_ERROR_UNSUPPORTED,
                "%s asks for lens distortion, which cannot be drawn; undistort the cameras first",
                KEYS[i]);
    return PHONG_OK;
}

/* What the object gives replaces what the lens had. */
static phong_status read_lens(const cJSON *object, lens *found, phong_error *error) {
    static const struct {
        const char *focal, *angle, *size, *centre;
    } KEYS[] = {{"fl_x", "camera_angle_x", "w", "cx"}, {"fl_y", "camera_angle_y", "h", "cy"}};
    TRY(check_pinhole(object, error));
    for (int axis = 0; axis < 2; axis++) {
        if (member(object, KEYS[axis].angle))
            found->focal[axis] = 0;
        TRY(read_number(object, KEYS[axis].focal, 0, INFINITY, &found->focal[axis], error));
        TRY(read_number(object, KEYS[axis].angle, 0, M_PI, &found->angle[axis], error));
        TRY(read_number(object, KEYS[axis].size, 0, PHONG_MAX_SIZE + 1, &found->size[axis], error));
        TRY(read_number(object, KEYS[axis].centre, -INFINITY, INFINITY, &found->centre[axis],
                        error));
        if (found->size[axis] != floor(found->size[axis]))
            return FAIL_FORMAT(error, "%s is not a whole number of pixels", KEYS[axis].size);
    }
    return PHONG_OK;
}

/* The files count from the first pixel's corner, and the result from its centre. */
static phong_status to_intrinsics(const lens *given, picture_size wanted, phong_intrinsics *result,
                                  phong_error *error) {
    const bool has_size = given->size[0] > 0 && given->size[1] > 0;
    if (!has_size && !wanted.is_given &&
        (given->focal[0] > 0 || given->focal[1] > 0 || isfinite(given->centre[0])))
        return FAIL_FORMAT(error, "intrinsics in pixels need w and h, or --size");
    if (has_size && !wanted.is_given)
        wanted = (picture_size){(int)given->size[0], (int)given->size[1]};
    const double size[] = {wanted.width, wanted.height};
    double focal[2], centre[2];
    for (int axis = 0; axis < 2; axis++) {
        const double scale = has_size ? size[axis] / given->size[axis] : 1;
        focal[axis] = given->focal[axis] * scale;
        if (focal[axis] == 0 && given->angle[axis] > 0)
            focal[axis] = size[axis] / 2 / tan(given->angle[axis] / 2);
        centre[axis] = isnan(given->centre[axis]) ? size[axis] / 2 : given->centre[axis] * scale;
    }
    if (focal[0] == 0 && focal[1] == 0)
        return FAIL_FORMAT(error, "neither fl_x nor camera_angle_x is given");
    *result = (phong_intrinsics){focal[focal[0] == 0], focal[focal[1] != 0], centre[0] - 0.5,
                                 centre[1] - 0.5,      wanted.width,         wanted.height};
    return PHONG_OK;
}

/* ---- Poses ---- */

static bool read_matrix(const cJSON *rows, double matrix[16]) {
    const int count = cJSON_IsArray(rows) ? cJSON_GetArraySize(rows) : 0;
    if (count != 3 && count != 4)
        return false;
    for (int i = 0; i < 4 * count; i++) {
        const cJSON *row = cJSON_GetArrayItem(rows, i / 4);
        matrix[i] = cJSON_GetNumberValue(cJSON_GetArrayItem(row, i % 4));
        if (!cJSON_IsArray(row) || cJSON_GetArraySize(row) != 4 || !isfinite(matrix[i]))
            return false;
    }
    return true;
}

/* One scale for all axes does no harm: Blender's cameras take it from their parents. */
static bool is_rotation(const affine *m) {
    const double square = ddot(m->rows[0], m->rows[0]);
    for (int i = 0; i < 9; i++)
        if (!(fabs(ddot(m->rows[i / 3], m->rows[i % 3]) / square - (i / 3 == i % 3)) <
              SKEW_TOLERANCE))
            return false;
    return affine_determinant(m) > 0;
}

static phong_status read_pose(const cJSON *frame, phong_camera *camera, phong_error *error) {
    double matrix[16] = {0};
    if (!read_matrix(member(frame, "transform_matrix"), matrix))
        return FAIL_FORMAT(error, "transform_matrix must be 4 rows of 4 numbers");
    if (!dzero((dvec3){matrix[12], matrix[13], matrix[14]}))
        return FAIL_FORMAT(error,
                           "the last row of transform_matrix is not 0, 0, 0, 1; is it transposed?");
    const affine pose = affine_of_matrix(matrix);
    if (!is_rotation(&pose))
        return FAIL_FORMAT(error, "transform_matrix mirrors, shears or stretches the camera");
    *camera = phong_camera_at(matrix);
    return PHONG_OK;
}

/* ---- Frames ---- */

/* They may be photographs, which no output should replace. NeRF leaves out the ".png". */
static bool note_named_files(const cJSON *frame, camera_list *list) {
    static const char *const KEYS[] = {"file_path", "depth_file_path", "mask_path"};
    for (size_t i = 0; i < COUNT_OF(KEYS); i++) {
        const char *name = cJSON_GetStringValue(member(frame, KEYS[i]));
        char path[PATH_MAX + sizeof ".png"];
        if (!name || !ph_path_beside(list->inputs.items[0], name, path))
            continue;
        if (!ph_names_add(&list->inputs, path))
            return false;
        memcpy(strchr(path, 0), ".png", sizeof ".png");
        if (i == 0 && !ph_names_add(&list->inputs, path))
            return false;
    }
    return true;
}

static phong_status read_frame(const cJSON *frame, lens common, picture_size size,
                               camera_list *list, phong_error *error) {
    phong_camera *camera = &list->items[list->count];
    TRY(read_pose(frame, camera, error));
    TRY(read_lens(frame, &common, error));
    TRY(to_intrinsics(&common, size, &camera->intrinsics, error));
    return note_named_files(frame, list) ? PHONG_OK : FAIL_MEMORY(error);
}

static phong_status read_model_up(const cJSON *list, phong_vec3 *up, phong_error *error) {
    if (!list)
        return PHONG_OK;
    *up = (dvec3){cJSON_GetNumberValue(cJSON_GetArrayItem(list, 0)),
                  cJSON_GetNumberValue(cJSON_GetArrayItem(list, 1)),
                  cJSON_GetNumberValue(cJSON_GetArrayItem(list, 2))};
    if (cJSON_GetArraySize(list) != 3 || !dfinite(*up) || dzero(*up))
        return FAIL_FORMAT(error, "model_up must be a direction of 3 numbers");
    return PHONG_OK;
}

static phong_status read_frames(const cJSON *root, picture_size size, camera_list *list,
                                phong_error *error) {
    const cJSON *frames = member(root, "frames");
    if (!cJSON_IsArray(frames) || !frames->child)
        return FAIL_FORMAT(error,
                           "has no frames; expected a transforms.json of NeRF or nerfstudio");
    lens common = {.centre = {NAN, NAN}};
    TRY(read_lens(root, &common, error));
    list->normalized = member(root, "normalization");
    TRY(read_model_up(member(root, "model_up"), &list->model_up, error));
    list->items = ph_alloc((size_t)cJSON_GetArraySize(frames), sizeof *list->items);
    if (!list->items)
        return FAIL_MEMORY(error);
    for (const cJSON *frame = frames->child; frame; frame = frame->next, list->count++) {
        const phong_status status = read_frame(frame, common, size, list, error);
        if (status != PHONG_OK)
            return FAIL(error, status, "frame %zu: %s", list->count, error->message);
    }
    return PHONG_OK;
}

/* ---- The file ---- */

/* The text ends with a zero after its length. */
static phong_status parse(const char *text, size_t length, picture_size size, camera_list *list,
                          phong_error *error) {
    const char *path = list->inputs.items[0], *stop = text;
    plain_locale locale;
    if (!ph_locale_enter(&locale))
        return FAIL_MEMORY(error);
    cJSON *root = cJSON_ParseWithLengthOpts(text, length + 1, &stop, true);
    ph_locale_leave(&locale);
    if (!root) {
        size_t line = 1;
        for (const char *at = text; at < stop; at++)
            line += *at == '\n';
        return FAIL_FORMAT(error, "%s:%zu: not valid JSON", path, line);
    }
    const phong_status status = read_frames(root, size, list, error);
    cJSON_Delete(root);
    return status == PHONG_OK ? status : FAIL_IN(error, status, path);
}

static phong_status read_input(input *file, picture_size size, camera_list *list,
                               phong_error *error) {
    if (file->size > MAX_FILE_BYTES)
        return FAIL(error, PHONG_ERROR_LIMIT, "%s: past the limit of %d MiB for a camera file",
                    file->name, MAX_FILE_BYTES >> 20);
    TRY(ph_input_decode(file, error));
    char *text = ph_alloc_zeroed(file->size + 1, 1);
    if (!text)
        return FAIL_MEMORY(error);
    phong_status status = ph_input_read(file, 0, file->size, text, error);
    if (status == PHONG_OK)
        status = parse(text, file->size, size, list, error);
    free(text);
    return status;
}

phong_status ph_read_cameras(const char *path, picture_size size, camera_list *list,
                             phong_error *error) {
    if (!ph_names_add(&list->inputs, path))
        return FAIL_MEMORY(error);
    input file;
    phong_status status = ph_input_open(&file, path, error);
    if (status == PHONG_OK)
        status = read_input(&file, size, list, error);
    ph_input_close(&file);
    return status;
}

void ph_cameras_free(camera_list *list) {
    free(list->items);
    ph_names_free(&list->inputs);
}
