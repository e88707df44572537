/* What options imply, and which of them cannot go together. */
#include "job/options.h"

#include "cuda/requests.h"
#include "formats/side_files.h"
#include "job/dialects.h"
#include "job/lesson.h"
#include "job/montage.h"
#include "job/views.h"

typedef struct implied_option {
    const char *name, *value;
} implied_option;

/* Each ends with a NULL name. */
static const implied_option *const PRESETS[] = {
    [PRESET_NONE] = (const implied_option[]){{0}},
    [PRESET_TEXTBOOK] = (const implied_option[]){{"gamma", "none"},
                                                 {"samples", "1"},
                                                 {"background", "0"},
                                                 {"normals", "uniform"},
                                                 {"crease", "180"},
                                                 {"quads", "split"},
                                                 {"mtl", "literal"},
                                                 {"ambient", "0"},
                                                 {0}},
    [PRESET_PRODUCT] = (const implied_option[]){
        {"shadows", "on"}, {"occlusion", "on"}, {"ground", "on"}, {"ambient", "0.2"}, {0}}};

static phong_status apply_preset(job_options *options, phong_error *error) {
    for (const implied_option *each = PRESETS[options->preset]; each->name; each++)
        if (!ph_was_given(options, each->name))
            TRY(ph_set_option(options, ph_find_option(each->name), each->value, error));
    ph_complete_lights(&options->lights, options->preset == PRESET_TEXTBOOK);
    return PHONG_OK;
}

/* The others end with NULL. */
static phong_status exclude(const job_options *options, const char *name, const char *const *others,
                            phong_error *error) {
    for (; ph_was_given(options, name) && *others; others++)
        if (ph_was_given(options, *others))
            return FAIL(error, PHONG_ERROR_ARGUMENT, "--%s cannot go with --%s", name, *others);
    return PHONG_OK;
}

static phong_status check_layout(const job_options *options, phong_error *error) {
    const struct {
        const char *name;
        const number_list *list;
        job_layout first_with_ranges;
    } places[] = {{"azimuth", &options->azimuths, LAYOUT_SPHERE},
                  {"elevation", &options->elevations, LAYOUT_SPHERE},
                  {"distance", &options->distances, LAYOUT_RANDOM}};
    const job_layout layout = options->layout;
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        const number_list *list = places[i].list;
        if (list->is_range && layout < places[i].first_with_ranges)
            return FAIL(error, PHONG_ERROR_ARGUMENT, "--%s MIN:MAX needs --layout random",
                        places[i].name);
        if (!list->is_range && list->count > 1 && layout != LAYOUT_ORBIT)
            return FAIL(error, PHONG_ERROR_ARGUMENT, "a list for --%s needs --layout orbit",
                        places[i].name);
    }
    if (layout == LAYOUT_SPHERE && options->elevations.count == 1)
        return FAIL(error, PHONG_ERROR_ARGUMENT,
                    "--layout sphere takes --elevation MIN:MAX, not one angle");
    if (layout != LAYOUT_ORBIT && ph_was_given(options, "eye"))
        return FAIL(error, PHONG_ERROR_ARGUMENT, "--eye needs --layout orbit");
    return PHONG_OK;
}

static phong_status take_camera_file(job_options *options, phong_error *error) {
    static const char *const OTHERS[] = {"azimuth", "elevation", "distance", "eye",
                                         "target",  "fov",       "ortho",    "intrinsics",
                                         "views",   "layout",    NULL};
    phong_view *view = &options->view;
    TRY(exclude(options, "cameras", OTHERS, error));
    TRY(ph_read_cameras(options->cameras_path,
                        (picture_size){view->width, view->height, ph_was_given(options, "size")},
                        &options->cameras, error));
    options->normalize |= options->cameras.normalized;
    if (!ph_was_given(options, "up"))
        options->up = options->cameras.model_up;
    view->width = view->height = 0;
    for (size_t i = 0; i < options->cameras.count; i++) {
        view->width = MAX(view->width, options->cameras.items[i].intrinsics.width);
        view->height = MAX(view->height, options->cameras.items[i].intrinsics.height);
    }
    return PHONG_OK;
}

static phong_status finish_lens(job_options *options, phong_error *error) {
    static const char *const OTHERS[] = {"fov", "ortho", NULL};
    phong_intrinsics *intrinsics = &options->framing.camera.intrinsics;
    intrinsics->width = options->view.width;
    intrinsics->height = options->view.height;
    TRY(exclude(options, "intrinsics", OTHERS, error));
    TRY(exclude(options, "ortho", (const char *const[]){"fov", NULL}, error));
    return options->cameras_path ? take_camera_file(options, error) : PHONG_OK;
}

static phong_status finish_framing(job_options *options, phong_error *error) {
    phong_framing *framing = &options->framing;
    framing->has_eye = ph_was_given(options, "eye");
    framing->has_target = ph_was_given(options, "target");
    framing->turntable = options->turns > 1;
    framing->ground = options->view.ground;

    const size_t counts[] = {options->azimuths.count, options->elevations.count,
                             options->distances.count};
    const size_t longest = ph_count_cameras(options);
    for (size_t i = 0; i < COUNT_OF(counts); i++) {
        if (counts[i] > 0 && framing->has_eye)
            return FAIL(error, PHONG_ERROR_ARGUMENT,
                        "--eye cannot go with --azimuth, --elevation or --distance");
        if (counts[i] > 1 && counts[i] != longest && options->layout == LAYOUT_ORBIT)
            return FAIL(error, PHONG_ERROR_ARGUMENT,
                        "lists for --azimuth, --elevation and --distance pair up, but one has %zu "
                        "values and another %zu",
                        longest, counts[i]);
    }
    if (framing->camera.far > 0 && framing->camera.far <= framing->camera.near)
        return FAIL(error, PHONG_ERROR_ARGUMENT, "--far must be beyond --near");
    return PHONG_OK;
}

/* What each dialect's own program expects, unless the options say otherwise. */
static void apply_dialect(job_options *options) {
    if (options->dialect == DIALECT_NERFSTUDIO && has_pass(options, PASS_DEPTH) &&
        !ph_was_given(options, "depth-scale"))
        options->depth_scale = 1000;
    options->normalize |= options->dialect == DIALECT_ZERO123;
    if (options->dialect == DIALECT_ZERO123 && !ph_was_given(options, "fov"))
        options->framing.camera.fov = ZERO123_FOV;
    /* Loaders stack the pictures, and take the last channel for alpha. */
    if (options->dialect != DIALECT_NONE)
        options->encoding.channels = PNG_RGBA;
}

static phong_status check_passes(const job_options *options, phong_error *error) {
    if (ph_was_given(options, "depth-scale") && !has_pass(options, PASS_DEPTH))
        return FAIL(error, PHONG_ERROR_ARGUMENT, "--depth-scale needs depth among --passes");
    if (ph_was_given(options, "normal-space") && !has_pass(options, PASS_NORMAL))
        return FAIL(error, PHONG_ERROR_ARGUMENT, "--normal-space needs normal among --passes");
    if (ph_names_array(options) && !ph_was_given(options, "format") &&
        (options->passes & ~(1U << PASS_DEPTH | 1U << PASS_ID) || options->depth_scale > 0))
        return FAIL(
            error, PHONG_ERROR_ARGUMENT,
            "-o %s: only the depth and id passes are arrays, and depth only without --depth-scale",
            options->output);
    if (options->encoding.format == IMAGE_RAW &&
        (options->passes != 1 << PASS_COLOR || options->dialect != DIALECT_NONE))
        return FAIL(error, PHONG_ERROR_ARGUMENT,
                    "the raw format holds only color, with no other passes or camera files");
    return PHONG_OK;
}

static phong_status check_edges(const job_options *options, phong_error *error) {
    if (ph_was_given(options, "edge-angle") && options->view.edges != PHONG_EDGES_FEATURE)
        return FAIL(error, PHONG_ERROR_ARGUMENT, "--edge-angle needs --edges feature");
    if ((ph_was_given(options, "edge-color") || ph_was_given(options, "edge-width")) &&
        !ph_was_given(options, "edges"))
        return FAIL(error, PHONG_ERROR_ARGUMENT, "--edge-color and --edge-width need --edges");
    return PHONG_OK;
}

static phong_status finish_explaining(job_options *options, phong_error *error) {
    static const char *const OF_FILES[] = {"output", "compression", "quality", NULL};
    if (options->command != JOB_EXPLAIN)
        return PHONG_OK;
    phong_view *view = &options->view;
    TRY(exclude(options, "pixel", OF_FILES, error));
    if (count_views(options) > 1)
        return FAIL(
            error, PHONG_ERROR_ARGUMENT,
            "explain takes one view, so --azimuth, --elevation and --distance take one value");
    if (ph_was_given(options, "pixel"))
        return PHONG_OK;
    if (options->json)
        return FAIL(error, PHONG_ERROR_ARGUMENT, "--json needs --pixel X,Y");
    if (!ph_was_given(options, "size") && !ph_was_given(options, "intrinsics") &&
        !ph_writes_folder(options))
        view->width = view->height = LESSON_PANEL_SIZE;
    return PHONG_OK;
}

static phong_status finish_output(job_options *options, phong_error *error) {
    image_encoding *encoding = &options->encoding;
    if (options->command != JOB_BATCH && options->output && !ph_was_given(options, "format") &&
        !ph_names_array(options))
        TRY(ph_format_of_path(options->output, &encoding->format, error));
    encoding->gamma = options->view.gamma;
    if (encoding->quality && encoding->format != IMAGE_JPEG && encoding->format != IMAGE_WEBP)
        return FAIL(error, PHONG_ERROR_ARGUMENT, "--quality is only for JPEG and WebP");
    /* A GIF could show a soft shadow only as dots. */
    const bool needs_a_floor = encoding->format == IMAGE_GIF && options->view.ground &&
                               !ph_was_given(options, "background");
    if (needs_a_floor || (!options->background.is_set && !ph_format_has_alpha(encoding->format)))
        options->background = (optional_color){{1, 1, 1}, true};
    return ph_format_check_size(encoding->format, options->view.width, options->view.height, error);
}

/* Reconstruction assumes that the light stays put. */
static phong_rig choose_rig(const job_options *options) {
    static const phong_rig RIGS[] = {[RIG_STUDIO] = PHONG_RIG_STUDIO, [RIG_FIXED] = PHONG_RIG_FIXED,
                                     [RIG_SOFT] = PHONG_RIG_SOFT,     [RIG_HEAD] = PHONG_RIG_HEAD,
                                     [RIG_FILE] = PHONG_RIG_FILE,     [RIG_NONE] = PHONG_RIG_NONE};
    if (ph_was_given(options, "lights"))
        return RIGS[options->rig];
    if (options->lights.count > 0)
        return PHONG_RIG_AUTO;
    if (has_camera_files(options))
        return PHONG_RIG_FIXED;
    return options->preset == PRESET_PRODUCT ? PHONG_RIG_SOFT : PHONG_RIG_AUTO;
}

phong_status ph_finish_options(job_options *options, phong_error *error) {
    if (options->models.count == 0 && options->command != JOB_BATCH)
        return FAIL(error, PHONG_ERROR_ARGUMENT, "name a model: a file, or a shape like @sphere");
    TRY(apply_preset(options, error));
    options->view.rig = choose_rig(options);
    options->load.smoothing.has_crease = ph_was_given(options, "crease");
    apply_dialect(options);
    TRY(check_layout(options, error));
    TRY(finish_explaining(options, error));
    TRY(finish_lens(options, error));
    TRY(finish_framing(options, error));
    TRY(finish_output(options, error));
    TRY(check_passes(options, error));
    TRY(ph_finish_montage_options(options, error));
    TRY(ph_check_asset_root(options->load.asset_root, error));
    TRY(check_edges(options, error));
    if (options->device && ph_cuda_check_view(&options->view, error) != PHONG_OK)
        return FAIL_IN(error, PHONG_ERROR_ARGUMENT, "--device");
    return ph_check_dialect(options, error);
}
