/* Finished options as text, by their values. It leaves out what cannot change a file's bytes. */
#include "formats/extensions.h"
#include "job/json.h"
#include "job/options.h"
#include "job/text.h"

#include <inttypes.h>

static void write_values(FILE *stream, const char *key, const double *values, size_t count) {
    (void)fprintf(stream, "%s(", key);
    ph_write_numbers(stream, values, count);
    (void)fputs(") ", stream);
}

#define WRITE(stream, key, ...)                                                                    \
    write_values(stream, key, (const double[]){__VA_ARGS__},                                       \
                 COUNT_OF(((const double[]){__VA_ARGS__})))
#define XYZ(v) (v).x, (v).y, (v).z
#define RGB(c) (c).r, (c).g, (c).b, (c).encoded

/* Black and white are the same under any gamma. */
static void write_color(FILE *stream, const char *key, const optional_color *optional) {
    phong_color color = optional->color;
    color.encoded &=
        color.r * (1 - color.r) + color.g * (1 - color.g) + color.b * (1 - color.b) != 0;
    if (optional->is_set)
        WRITE(stream, key, RGB(color));
}

static void write_model(FILE *stream, const job_options *options) {
    const phong_load_options *load = &options->load;
    WRITE(stream, "model", XYZ(options->up), load->literal_mtl, load->plate, options->strict);
    WRITE(stream, "normals", load->smoothing.normals, load->smoothing.has_crease,
          load->smoothing.crease);
    if (load->asset_root)
        ph_write_json_string(stream, load->asset_root);
}

static void write_look(FILE *stream, const job_options *options) {
    const phong_view *view = &options->view;
    const phong_material *material = &view->material;
    WRITE(stream, "view", view->width, view->height, view->samples, view->shading, view->quads,
          view->cull, view->gamma, view->point_size, view->rig);
    if (view->shadows || view->occlusion || view->ground)
        WRITE(stream, "effects", view->shadows, view->occlusion, view->ground);
    if (view->term != PHONG_TERM_ALL)
        WRITE(stream, "term", view->term);
    if (view->edges != PHONG_EDGES_NONE) {
        WRITE(stream, "edges", view->edges, view->edge_width, view->edge_angle);
        write_color(stream, "edge_color", &options->edge_color);
    }
    write_color(stream, "background", &options->background);
    write_color(stream, "ambient", &options->ambient);
    write_color(stream, "color", &options->color);
    if (view->material_fields)
        WRITE(stream, "material", view->material_fields, RGB(material->ambient),
              RGB(material->diffuse), RGB(material->specular), RGB(material->emissive),
              material->shininess, material->highlight, material->transparency);
    for (size_t i = 0; i < options->lights.count; i++) {
        const phong_light *light = &options->lights.items[i];
        WRITE(stream, "light", light->kind, light->space, XYZ(light->position),
              XYZ(light->direction), RGB(light->color), light->intensity, light->attenuation[0],
              light->attenuation[1], light->attenuation[2], light->inner, light->outer);
    }
}

static void write_list(FILE *stream, const char *key, const number_list *list) {
    if (list->count)
        write_values(stream, key, list->items, list->count);
}

static void write_intrinsics(FILE *stream, const phong_intrinsics *k) {
    if (k->fx > 0)
        WRITE(stream, "intrinsics", k->fx, k->fy, k->cx, k->cy, k->width, k->height);
}

static void write_cameras(FILE *stream, const job_options *options) {
    const phong_framing *framing = &options->framing;
    const phong_camera *camera = &framing->camera;
    WRITE(stream, "lens", camera->fov, camera->ortho, camera->ortho_height, camera->near,
          camera->far);
    if (framing->has_eye)
        WRITE(stream, "eye", XYZ(camera->eye));
    if (framing->has_target)
        WRITE(stream, "target", XYZ(camera->target));
    write_list(stream, "azimuth", &options->azimuths);
    write_list(stream, "elevation", &options->elevations);
    write_list(stream, "distance", &options->distances);
    write_intrinsics(stream, &camera->intrinsics);
    WRITE(stream, "views", options->turns, options->layout, options->normalize);
    if (options->layout == LAYOUT_RANDOM)
        (void)fprintf(stream, "seed(%" PRIu64 ") ", options->seed);
    for (size_t i = 0; i < options->cameras.count; i++) {
        const phong_camera *read = &options->cameras.items[i];
        WRITE(stream, "camera", XYZ(read->eye), XYZ(read->target), XYZ(read->up));
        write_intrinsics(stream, &read->intrinsics);
    }
}

/* ---- Defaults that were spelled out ---- */

enum { USUAL_FOV = 30, USUAL_CREASE = 40, USUAL_JPEG_QUALITY = 90 };
static const float USUAL_AMBIENT = 0.11F;

static bool has_usual_crease(const job_options *options) {
    return options->load.smoothing.has_crease && options->load.smoothing.crease == USUAL_CREASE;
}

static void forget_value(number_list *list, double usual) {
    if (list->count == 1 && list->items[0] == usual)
        list->count = 0;
}

static void forget_range(number_list *list, double low, double high) {
    if (list->is_range && list->items[0] == low && list->items[1] == high)
        list->count = 0;
}

static void forget_usual_angles(job_options *options) {
    if (options->layout == LAYOUT_RANDOM)
        forget_range(&options->azimuths, 0, 360);
    else
        forget_value(&options->azimuths, options->framing.azimuth);
    if (options->layout == LAYOUT_ORBIT)
        forget_value(&options->elevations, options->framing.elevation);
    else
        forget_range(&options->elevations, -90, 90);
    if (options->framing.camera.fov == USUAL_FOV)
        options->framing.camera.fov = 0;
}

/* A copy that borrows from the options. */
static job_options without_defaults(job_options options) {
    forget_usual_angles(&options);
    if (has_usual_crease(&options))
        options.load.smoothing = (phong_smoothing){options.load.smoothing.normals};
    if (options.view.rig == (options.lights.count ? PHONG_RIG_NONE : PHONG_RIG_STUDIO))
        options.view.rig = PHONG_RIG_AUTO;
    const phong_color ambient = options.ambient.color;
    options.ambient.is_set &= ambient.encoded || ambient.r != USUAL_AMBIENT ||
                              ambient.g != USUAL_AMBIENT || ambient.b != USUAL_AMBIENT;
    if (options.encoding.format == IMAGE_JPEG && options.encoding.quality == USUAL_JPEG_QUALITY)
        options.encoding.quality = 0;
    return options;
}

/* glTF with no normals is faceted until a crease is given, be it the usual one. */
const char *ph_options_suffix(const job_options *options, const char *model) {
    const bool may_be_gltf = may_be_of_format(model, ".gltf") || may_be_of_format(model, ".glb");
    return may_be_gltf && has_usual_crease(options) &&
                   options->load.smoothing.normals == PHONG_NORMALS_AUTO
               ? " smoothed"
               : "";
}

char *ph_options_text(const job_options *options) {
    const job_options plain = without_defaults(*options);
    options = &plain;
    memory_text text;
    if (!ph_text_open(&text))
        return NULL;
    const image_encoding *encoding = &options->encoding;
    write_model(text.stream, options);
    write_look(text.stream, options);
    write_cameras(text.stream, options);
    WRITE(text.stream, "output", encoding->format, encoding->compression, encoding->quality);
    WRITE(text.stream, "passes", options->passes, options->depth_scale, options->view.world_normals,
          options->dialect);
    if (is_montage(options))
        WRITE(text.stream, "montage", options->fps, options->sheet_columns);
    if (options->isa) /* lighting may round another way */
        (void)fputs(options->isa, text.stream);
    if (options->device)
        (void)fputs("cuda", text.stream);
    return ph_text_close(&text);
}
