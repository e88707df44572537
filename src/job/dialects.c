#include "job/dialects.h"

#include "base/vector.h"

enum { HOLD_OUT_EVERY = 8 };

/* In pixels at the edge of the picture, and in degrees. */
static const double PIXEL_TOLERANCE = 1e-3, FOV_TOLERANCE = 0.005;

const camera_file *ph_camera_files(job_dialect dialect) {
    static const camera_file FILES[][5] = {
        [DIALECT_NONE] = {{NULL}},
        [DIALECT_NERFSTUDIO] = {{"transforms.json"}},
        [DIALECT_NERF] = {{"transforms_train.json", TRAINING_VIEWS},
                          {"transforms_val.json", HELD_OUT_VIEWS},
                          {"transforms_test.json", HELD_OUT_VIEWS},
                          {"transforms.json"}},
        [DIALECT_ZERO123] = {{"cameras.json"}},
        [DIALECT_OPENCV] = {{"cameras.json"}}};
    return FILES[dialect];
}

/* NeRF's loader fails on an empty split, so a few views are in all of them. */
bool ph_split_includes(view_split split, size_t view, size_t count) {
    const bool held_out = view % HOLD_OUT_EVERY == HOLD_OUT_EVERY / 2;
    return split == EVERY_VIEW || count < HOLD_OUT_EVERY || held_out == (split == HELD_OUT_VIEWS);
}

bool ph_has_one_lens(const job_options *options) {
    for (size_t i = 1; i < options->cameras.count; i++) {
        const phong_intrinsics a = options->cameras.items[0].intrinsics,
                               b = options->cameras.items[i].intrinsics;
        if (a.fx != b.fx || a.fy != b.fy || a.cx != b.cx || a.cy != b.cy || a.width != b.width ||
            a.height != b.height)
            return false;
    }
    return true;
}

/* NeRF and Zero123 know only a field of view. */
static const char *find_lens_obstacle(const job_options *options) {
    const phong_camera *camera =
        options->cameras.count ? options->cameras.items : &options->framing.camera;
    const phong_intrinsics *k = &camera->intrinsics;
    double fov = camera->fov;
    if (!ph_has_one_lens(options))
        return "views with different intrinsics or sizes";
    if (k->fx > 0) {
        if (fabs(k->fx / k->fy - 1) * k->height / 2 > PIXEL_TOLERANCE)
            return "pixels that are not square";
        if (hypot(k->cx + 0.5 - k->width / 2.0, k->cy + 0.5 - k->height / 2.0) > PIXEL_TOLERANCE)
            return "a principal point away from the centre";
        fov = 2 * atan(k->height / 2.0 / k->fy) / radians(1);
    }
    if (options->dialect == DIALECT_ZERO123 && options->view.width != options->view.height)
        return "a picture that is not square";
    if (options->dialect == DIALECT_ZERO123 && fabs(fov - ZERO123_FOV) > FOV_TOLERANCE)
        return "a field of view other than 49.13 degrees";
    return NULL;
}

static bool names_png(const job_options *options) {
    const char *output = options->command == JOB_BATCH ? NULL : options->output;
    return options->encoding.format == IMAGE_PNG &&
           (!output || !*basename(output) || strcmp(ph_path_extension(output), ".png") == 0);
}

phong_status ph_check_dialect(const job_options *options, phong_error *error) {
    static const char *const NAMES[] = {"none", "nerfstudio", "nerf", "zero123", "opencv"};
    const job_dialect dialect = options->dialect;
    const char *name = NAMES[dialect];
    if (dialect == DIALECT_NONE)
        return PHONG_OK;
    if (options->framing.camera.ortho)
        return FAIL(error, PHONG_ERROR_ARGUMENT,
                    "--save-cameras %s cannot express an orthographic camera", name);
    if (dialect != DIALECT_OPENCV && !has_pass(options, PASS_COLOR))
        return FAIL(error, PHONG_ERROR_ARGUMENT, "--save-cameras %s needs color among --passes",
                    name);
    if (dialect != DIALECT_NERF && dialect != DIALECT_ZERO123)
        return PHONG_OK;
    if (!names_png(options))
        return FAIL(error, PHONG_ERROR_ARGUMENT, "--save-cameras %s needs pictures named .png",
                    name);
    const char *obstacle = find_lens_obstacle(options);
    if (obstacle)
        return FAIL(error, PHONG_ERROR_ARGUMENT,
                    "--save-cameras %s cannot express %s; nerfstudio and opencv can", name,
                    obstacle);
    return PHONG_OK;
}
