#include "job/save_cameras.h"

#include "image/npy.h"
#include "job/dialects.h"
#include "job/json.h"
#include "job/poses.h"
#include "job/text.h"

/* ---- Numbers ---- */

static phong_status calibrate(const view_plan *plan, size_t view, phong_calibration *result,
                              phong_error *error) {
    phong_camera camera;
    int width, height;
    TRY(ph_view_camera(plan, view, &camera, error));
    ph_view_size(plan->options, view, &width, &height);
    return phong_calibrate(plan->scene, &camera, width, height, result, error);
}

static void write_number(json_writer *object, const char *key, double number) {
    ph_write_numbers(ph_json_next(object, key), &number, 1);
}

/* The top left of a matrix that is stored four to a row. */
static void write_matrix(json_writer *object, const char *key, const double matrix[16],
                         size_t side) {
    FILE *stream = ph_json_next(object, key);
    for (size_t row = 0; row < side; row++) {
        (void)fputs(row ? "], [" : "[[", stream);
        ph_write_numbers(stream, matrix + 4 * row, side);
    }
    (void)fputs("]]", stream);
}

/* ---- Dialects ---- */

static void write_lens(json_writer *object, job_dialect dialect, const phong_intrinsics *k) {
    if (dialect == DIALECT_NERFSTUDIO) { /* whose first pixel's centre is (0.5, 0.5) */
        write_number(object, "fl_x", k->fx);
        write_number(object, "fl_y", k->fy);
        write_number(object, "cx", k->cx + 0.5);
        write_number(object, "cy", k->cy + 0.5);
    } else if (dialect == DIALECT_OPENCV) {
        write_matrix(object, "K", (double[16]){k->fx, 0, k->cx, 0, 0, k->fy, k->cy, 0, 0, 0, 1}, 3);
    } else {
        write_number(object, "camera_angle_x", 2 * atan(k->width / 2.0 / k->fx));
    }
    write_number(object, "w", k->width);
    write_number(object, "h", k->height);
}

static void write_pose(json_writer *frame, job_dialect dialect, const phong_calibration *camera) {
    if (dialect != DIALECT_OPENCV) {
        write_matrix(frame, "transform_matrix", camera->to_world, 4);
        return;
    }
    const affine to_camera = invert_pose(swap_camera_axes(affine_of_matrix(camera->to_world)));
    double matrix[16];
    affine_store_matrix(&to_camera, matrix);
    write_matrix(frame, "R", matrix, 3);
    ph_write_json_vector(ph_json_next(frame, "t"), to_camera.offset);
}

static phong_status write_paths(json_writer *frame, const destination *to, size_t view,
                                phong_error *error) {
    static const char *const KEYS[PASS_COUNT] = {
        [PASS_COLOR] = "file_path",         [PASS_DEPTH] = "depth_file_path",
        [PASS_NORMAL] = "normal_file_path", [PASS_MASK] = "mask_path",
        [PASS_ALBEDO] = "albedo_file_path", [PASS_ID] = "id_file_path"};
    for (job_pass pass = 0; pass < PASS_COUNT; pass++) {
        if (!has_pass(to->options, pass))
            continue;
        const bool is_bare = pass == PASS_COLOR && to->options->dialect == DIALECT_NERF;
        char path[PATH_MAX];
        TRY(ph_name_view_file(to, view, is_bare ? "" : ph_pass_ending(to->options, pass), path,
                              error));
        ph_write_json_string(ph_json_next(frame, KEYS[pass]), basename(path));
    }
    return PHONG_OK;
}

/* nerfstudio takes a lens from the frames only if the file has none for all. */
static bool has_common_lens(const job_options *options) {
    return options->dialect != DIALECT_OPENCV && ph_has_one_lens(options);
}

static phong_status write_frames(json_writer *out, const view_plan *plan, const destination *to,
                                 view_split split, phong_error *error) {
    const job_options *options = plan->options;
    const bool has_lenses = !has_common_lens(options);
    ph_json_open(out, "frames", '[');
    for (size_t view = 0; view < count_views(options); view++) {
        if (!ph_split_includes(split, view, count_views(options)))
            continue;
        phong_calibration camera;
        TRY(calibrate(plan, view, &camera, error));
        ph_json_open(out, NULL, '{');
        TRY(write_paths(out, to, view, error));
        if (has_lenses)
            write_lens(out, options->dialect, &camera.intrinsics);
        write_pose(out, options->dialect, &camera);
        ph_json_close(out, '}');
    }
    ph_json_close(out, ']');
    return PHONG_OK;
}

static phong_status write_document(FILE *stream, const view_plan *plan, const destination *to,
                                   view_split split, phong_error *error) {
    const job_options *options = plan->options;
    json_writer root = {stream};
    phong_calibration first;
    TRY(calibrate(plan, 0, &first, error));
    ph_json_open(&root, NULL, '{');
    if (options->dialect == DIALECT_NERFSTUDIO)
        ph_write_json_string(ph_json_next(&root, "camera_model"), "OPENCV");
    if (has_common_lens(options))
        write_lens(&root, options->dialect, &first.intrinsics);
    if (options->depth_scale > 0)
        write_number(&root, "depth_scale", options->depth_scale);
    if (has_pass(options, PASS_NORMAL))
        ph_write_json_string(ph_json_next(&root, "normal_space"),
                             options->view.world_normals ? "world" : "camera");
    if (!dzero(options->up))
        ph_write_json_vector(ph_json_next(&root, "model_up"), options->up);
    if (options->normalize)
        write_matrix(&root, "normalization", plan->normalization, 4);
    if (has_pass(options, PASS_ID))
        ph_write_json_names(ph_json_next(&root, "instance_names"),
                            phong_scene_describe(plan->scene).instances);
    TRY(write_frames(&root, plan, to, split, error));
    ph_json_close(&root, '}');
    return PHONG_OK;
}

/* ---- Files ---- */

/* is_made is false if memory ran out while the file was put together. */
static phong_status save(destination *to, const char *path, bool is_made, const file_parts *file,
                         phong_error *error) {
    if (!is_made)
        return FAIL_MEMORY(error);
    TRY(ph_write_file(path, file, error));
    return ph_destination_note(to, path, error);
}

static phong_status save_document(const view_plan *plan, destination *to, const camera_file *file,
                                  phong_error *error) {
    char path[PATH_MAX];
    memory_text text;
    TRY(ph_name_other_file(to, file->name, path, error));
    if (!ph_text_open(&text))
        return FAIL_MEMORY(error);
    phong_status status = write_document(text.stream, plan, to, file->split, error);
    char *json = ph_text_close(&text);
    if (status == PHONG_OK)
        status = save(to, path, json, &(file_parts){.body = json, .body_size = text.size}, error);
    free(json);
    return status;
}

static phong_status save_pose(const view_plan *plan, destination *to, size_t view,
                              phong_error *error) {
    char path[PATH_MAX];
    phong_calibration camera;
    double matrix[16];
    TRY(ph_name_view_file(to, view, POSE_ENDING, path, error));
    TRY(calibrate(plan, view, &camera, error));
    const affine to_camera = invert_pose(affine_of_matrix(camera.to_world));
    affine_store_matrix(&to_camera, matrix);
    file_parts file = {.body = matrix, .body_size = 12 * sizeof *matrix};
    const phong_status status =
        save(to, path, ph_npy_header(&file.head, "f8", 3, 4, 1), &file, error);
    free(file.head.data);
    return status;
}

phong_status ph_save_cameras(const view_plan *plan, destination *to, phong_error *error) {
    const job_dialect dialect = plan->options->dialect;
    for (size_t view = 0; dialect == DIALECT_ZERO123 && view < count_views(plan->options); view++)
        TRY(save_pose(plan, to, view, error));
    for (const camera_file *file = ph_camera_files(dialect); file->name; file++)
        TRY(save_document(plan, to, file, error));
    return PHONG_OK;
}
