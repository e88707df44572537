/* The options, and the setters of those whose values have a form of their own. */
#include "job/options.h"
#include "job/suggest.h"

#include <ctype.h>
#include <errno.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>

static phong_status set_format(const setting *self, const char *text, void *field,
                               phong_error *error) {
    if (strcmp(text, "gif") == 0)
        return FAIL(error, PHONG_ERROR_UNSUPPORTED, "this version cannot write gif");
    return ph_set_choice(self, strcmp(text, "jpg") == 0 ? "jpeg" : text, field, error);
}

static phong_status set_size(const setting *self, const char *text, void *field,
                             phong_error *error) {
    phong_view *view = field;
    char *width = strdup(text), *height = width;
    if (!width)
        return FAIL_MEMORY(error);
    strsep(&height, "xX");
    const bool is_size =
        ph_set_integer(self, width, &view->width, error) == PHONG_OK &&
        ph_set_integer(self, height ? height : width, &view->height, error) == PHONG_OK;
    free(width);
    if (!is_size)
        return FAIL(error, PHONG_ERROR_ARGUMENT,
                    "expected N or WxH, from 1 to %d pixels along a side, not '%.80s'",
                    PHONG_MAX_SIZE, text);
    return PHONG_OK;
}

static phong_status set_samples(const setting *self, const char *text, void *field,
                                phong_error *error) {
    int index = 0;
    TRY(ph_set_choice(self, text, &index, error));
    *(int *)field = (int)strtol(text, NULL, 10);
    return PHONG_OK;
}

/* For a value that may also be a number or a colour. */
static bool is_word(const char *text) { return isalpha((unsigned char)text[0]); }

static phong_status set_gamma(const setting *self, const char *text, void *field,
                              phong_error *error) {
    if (!is_word(text))
        return ph_set_float(self, text, field, error);
    int index = 0;
    TRY(ph_find_choice(text, "srgb|none", "value", &index, error));
    *(float *)field = index == 0 ? PHONG_GAMMA_SRGB : PHONG_GAMMA_NONE;
    return PHONG_OK;
}

static phong_status set_optional_color(const setting *self, const char *text, void *field,
                                       phong_error *error) {
    optional_color *optional = field;
    optional->is_set = true;
    return ph_set_color(self, text, &optional->color, error);
}

static phong_status set_background(const setting *self, const char *text, void *field,
                                   phong_error *error) {
    if (strcmp(text, "transparent") == 0) {
        *(optional_color *)field = (optional_color){0};
        return PHONG_OK;
    }
    int index = 0;
    if (is_word(text) && ph_find_choice(text, "transparent|white|black|#rrggbb|r,g,b", "value",
                                        &index, error) != PHONG_OK)
        return PHONG_ERROR_ARGUMENT;
    return set_optional_color(self, text, field, error);
}

/* For a bool, which the second of two choices sets. */
static phong_status set_either(const setting *self, const char *text, void *field,
                               phong_error *error) {
    int index = 0;
    TRY(ph_set_choice(self, text, &index, error));
    *(bool *)field = index == 1;
    return PHONG_OK;
}

static phong_status set_plate(const setting *self, const char *text, void *field,
                              phong_error *error) {
    if (strcmp(text, "all") == 0)
        *(int *)field = PHONG_ALL_PLATES;
    else if (ph_set_integer(self, text, field, error) != PHONG_OK)
        return FAIL_VALUE(error, "a plate's number, from 1, or all", text);
    return PHONG_OK;
}

static phong_status set_up(const setting *self, const char *text, void *field, phong_error *error) {
    const char *axis = text + (text[0] == '+' || text[0] == '-');
    const int letter = tolower((unsigned char)axis[0]);
    if (letter < 'x' || letter > 'z' || axis[1])
        return ph_set_direction(self, text, field, error);
    double xyz[3] = {0};
    xyz[letter - 'x'] = text[0] == '-' ? -1 : 1;
    *(phong_vec3 *)field = (phong_vec3){xyz[0], xyz[1], xyz[2]};
    return PHONG_OK;
}

static phong_status set_ortho(const setting *self, const char *text, void *field,
                              phong_error *error) {
    phong_camera *camera = field;
    camera->ortho = true;
    camera->ortho_height = 0;
    return text ? ph_set_double(self, text, &camera->ortho_height, error) : PHONG_OK;
}

static phong_status set_passes(const setting *self, const char *text, void *field,
                               phong_error *error) {
    unsigned *passes = field;
    (void)self;
    for (*passes = 0;; text += strspn(text + 1, " ") + 1) {
        char name[96];
        int pass = 0;
        const size_t length = strcspn(text, ",");
        (void)snprintf(name, sizeof name, "%.*s", (int)MIN(length, sizeof name - 1), text);
        TRY(ph_find_choice(name, "color|depth|normal|mask|albedo|id", "pass", &pass, error));
        *passes |= 1U << pass;
        text += length;
        if (!*text)
            return PHONG_OK;
    }
}

static phong_status set_intrinsics(const setting *self, const char *text, void *field,
                                   phong_error *error) {
    double k[4];
    (void)self;
    if (ph_parse_numbers(text, k, 4) != 4 || k[0] <= 0 || k[1] <= 0)
        return FAIL_VALUE(error, "FX,FY,CX,CY, with positive focal lengths", text);
    *(phong_intrinsics *)field = (phong_intrinsics){k[0], k[1], k[2], k[3]};
    return PHONG_OK;
}

static phong_status set_seed(const setting *self, const char *text, void *field,
                             phong_error *error) {
    (void)self;
    errno = 0;
    *(uint64_t *)field = strtoull(text, NULL, 10);
    if (!*text || text[strspn(text, "0123456789")] || errno)
        return FAIL_VALUE(error, "a whole number from 0, of at most 64 bits", text);
    return PHONG_OK;
}

static phong_status set_isa(const setting *self, const char *text, void *field,
                            phong_error *error) {
    int index = 0;
    TRY(ph_set_choice(self, text, &index, error));
    *(const char **)field = index == 0 ? NULL : text;
    return PHONG_OK;
}

static phong_status check_device(const setting *self, const char *text, void *field,
                                 phong_error *error) {
    (void)field;
    if (strcmp(text, "cuda") == 0)
        return FAIL(error, PHONG_ERROR_UNSUPPORTED, "this version cannot render with cuda");
    int index = 0;
    return ph_set_choice(self, text, &index, error);
}

/* Shard N of N is shard 0, so that an array of jobs may count from either 0 or 1. */
static phong_status set_shard(const setting *self, const char *text, void *field,
                              phong_error *error) {
    char index[16];
    const char *slash = strchrnul(text, '/');
    job_shard *shard = field;
    if (!*slash || snprintf(index, sizeof index, "%.*s", (int)(slash - text), text) > 10 ||
        ph_set_integer(self, index, &shard->index, error) != PHONG_OK ||
        ph_set_integer(self, slash + 1, &shard->count, error) != PHONG_OK || shard->count == 0 ||
        shard->index > shard->count)
        return FAIL_VALUE(error, "I/N, with I from 0 to N - 1, or from 1 to N", text);
    shard->index %= shard->count;
    return PHONG_OK;
}

static phong_status set_memory(const setting *self, const char *text, void *field,
                               phong_error *error) {
    static const char *const UNITS[] = {"m", "mb", "mib", "g", "gb", "gib", "t", "tb", "tib"};
    (void)self;
    const size_t length = strspn(text, "0123456789.");
    char digits[32];
    double number = 0;
    (void)snprintf(digits, sizeof digits, "%.*s", (int)length, text);
    for (size_t i = 0; ph_parse_numbers(digits, &number, 1) && i < COUNT_OF(UNITS); i++) {
        if (number > 0 && strcasecmp(text + length, UNITS[i]) == 0) {
            *(double *)field = ldexp(number, 20 + 10 * (int)(i / 3));
            return PHONG_OK;
        }
    }
    return FAIL_VALUE(error, "a size with a unit, such as 500M or 1.5G", text);
}

#define AT(field) offsetof(job_options, field)

enum {
    RENDER = 1 << JOB_RENDER,
    INFO = 1 << JOB_INFO,
    BATCH = 1 << JOB_BATCH,
    DRAWING = RENDER | BATCH,
    ALL = DRAWING | INFO
};

/* Where there are choices, the first is the default. */
/* clang-format off */
const job_option PH_OPTIONS[] = {
    {{"output", "FILE", "default: the model's name, here; - is standard output; a folder for batch",
      ph_set_text, AT(output)}, 'o', DRAWING, "Output"},
    {{"format", IMAGE_FORMAT_NAMES, "default: by the extension; raw is RGBA, top row first",
      set_format, AT(encoding.format)}, 0, DRAWING},
    {{"size", "N|WxH", "in pixels; default 1024",
      set_size, AT(view), {1, PHONG_MAX_SIZE}}, 's', DRAWING},
    {{"samples", "4|1|16", "samples in each pixel",
      set_samples, AT(view.samples)}, 0, DRAWING},
    {{"background", "transparent|COLOR", "transparent is white in PPM and JPEG",
      set_background, AT(background), {0, 1}}, 0, DRAWING},
    {{"gamma", "srgb|none|N", "how colours are decoded and pixels encoded",
      set_gamma, AT(view.gamma), {0.1, 10}}, 0, DRAWING},
    {{"compression", "fast|small", "time against bytes, for the same pixels",
      ph_set_choice, AT(encoding.compression)}, 0, DRAWING},
    {{"quality", "N", "1 to 100; default: 90 for JPEG, lossless WebP",
      ph_set_integer, AT(encoding.quality), {1, 100}}, 0, DRAWING},
    {{"json", NULL, "print one JSON object",
      ph_set_flag, AT(json)}, 0, INFO},

    {{"up", "+y|-y|+z|-z|+x|-x|X,Y,Z", "the model's up axis; default: by its format",
      set_up, AT(up)}, 0, ALL, "Model"},
    {{"mtl", "auto|literal", "read MTL as exporters mean it, or to the letter",
      set_either, AT(load.literal_mtl)}, 0, ALL},
    {{"plate", "N|all", "of a slicer's 3MF; default: the first, or all for info",
      set_plate, AT(load.plate), {1, INT_MAX}}, 0, ALL},
    {{"asset-root", "DIR", "let models read side files under this folder too",
      ph_set_text, AT(load.asset_root)}, 0, ALL},
    {{"normals", "auto|uniform|angle|area", "the file's normals, or how to weigh polygons",
      ph_set_choice, AT(load.smoothing.normals)}, 0, DRAWING},
    {{"crease", "DEGREES", "sharper edges stay sharp; default 40",
      ph_set_double, AT(load.smoothing.crease), {0, 180}}, 0, DRAWING},

    {{"shading", "phong|gouraud|flat", "light each pixel, each corner or each polygon",
      ph_set_choice, AT(view.shading)}, 0, DRAWING, "Surfaces"},
    {{"quads", "bilinear|split", "interpolate over four corners, or two triangles",
      ph_set_choice, AT(view.quads)}, 0, DRAWING},
    {{"cull", "auto|none|back", "auto is two-sided unless the file says otherwise",
      ph_set_choice, AT(view.cull)}, 0, DRAWING},
    {{"material", "\"KEY=VALUE ...\"", "replace these in every material",
      ph_set_material, AT(view)}, 0, DRAWING},
    {{"color", "COLOR", "of surfaces to which the file gives none",
      set_optional_color, AT(color), {0, 1}}, 0, DRAWING},
    {{"point-size", "PIXELS", "of points and lines; default: from their spacing",
      ph_set_float, AT(view.point_size), {0, 1024, true}}, 0, DRAWING},

    {{"lights", "studio|fixed|head|file|none", "the rig; studio follows the camera",
      ph_set_choice, AT(rig)}, 0, DRAWING, "Lights"},
    {{"light", "\"KIND KEY=VALUE ...\"", "directional, point or spot; repeatable; replaces the default rig",
      ph_add_light, AT(lights)}, 0, DRAWING},
    {{"ambient", "COLOR", "the light that reaches everywhere",
      set_optional_color, AT(ambient), {0, MAX_FACTOR}}, 0, DRAWING},
    {{"preset", "none|textbook", "the plain arithmetic of a course assignment; other options win",
      ph_set_choice, AT(preset)}, 0, DRAWING},

    {{"azimuth", "DEGREES,...", "0 faces the front and 90 looks from +X; default 35",
      ph_set_list, AT(azimuths), {-INFINITY, INFINITY}}, 0, DRAWING, "Camera"},
    {{"elevation", "DEGREES,...", "-90 to 90; default 25",
      ph_set_list, AT(elevations), {-90, 90}}, 0, DRAWING},
    {{"distance", "LENGTH,...", "from the target; default: fitted. Lists give one view each",
      ph_set_list, AT(distances), {0, INFINITY, true}}, 0, DRAWING},
    {{"eye", "X,Y,Z", "instead of azimuth, elevation and distance",
      ph_set_point, AT(framing.camera.eye)}, 0, DRAWING},
    {{"target", "X,Y,Z", "the point in the middle of the picture",
      ph_set_point, AT(framing.camera.target)}, 0, DRAWING},
    {{"fov", "DEGREES", "vertical field of view; default 30",
      ph_set_double, AT(framing.camera.fov), {0, 180, true}}, 0, DRAWING},
    {{"ortho", "[HEIGHT]", "orthographic; fitted unless a height is given",
      set_ortho, AT(framing.camera), {0, INFINITY, true}}, 0, DRAWING},
    {{"near", "LENGTH", "clip what is nearer",
      ph_set_double, AT(framing.camera.near), {0, INFINITY}}, 0, DRAWING},
    {{"far", "LENGTH", "clip what is further",
      ph_set_double, AT(framing.camera.far), {0, INFINITY, true}}, 0, DRAWING},
    {{"views", "N", "cameras evenly round the up axis, as NAME_000.png and so on",
      ph_set_integer, AT(turns), {1, 1e9}}, 0, DRAWING},

    {{"passes", "PASS,...", "color, depth, normal, mask, albedo, id; default color",
      set_passes, AT(passes)}, 0, DRAWING, "Datasets"},
    {{"depth-scale", "S", "write round(depth x S) as 16-bit PNG, not floats as .npy",
      ph_set_double, AT(depth_scale), {0, INFINITY, true}}, 0, DRAWING},
    {{"normal-space", "camera|world", "the axes of the normal pass",
      set_either, AT(view.world_normals)}, 0, DRAWING},
    {{"layout", "orbit|sphere|random", "of --views; random takes MIN:MAX for angles and distance",
      ph_set_choice, AT(layout)}, 0, DRAWING},
    {{"seed", "N", "with the model's name, it chooses random views; default 0",
      set_seed, AT(seed)}, 0, DRAWING},
    {{"normalize", NULL, "centre the model, with its longest side 1 and Z up",
      ph_set_flag, AT(normalize)}, 0, DRAWING},
    {{"intrinsics", "FX,FY,CX,CY", "in pixels, with the first pixel's centre at 0,0",
      set_intrinsics, AT(framing.camera.intrinsics)}, 0, DRAWING},
    {{"cameras", "FILE", "the views of a transforms.json, from NeRF or nerfstudio",
      ph_set_text, AT(cameras_path)}, 0, DRAWING},
    {{"save-cameras", "none|nerfstudio|nerf|zero123|opencv", "write camera files beside the pictures",
      ph_set_choice, AT(dialect)}, 0, DRAWING},

    {{"list", "FILE", "more inputs, one on each line; - is standard input",
      ph_set_text, AT(batch.list)}, 0, BATCH, "Batches"},
    {{"root", "DIR", "the folder that the output mirrors; default: from the inputs",
      ph_set_text, AT(batch.root)}, 0, BATCH},
    {{"shard", "I/N", "do only part I of N, counting from 0 or from 1",
      set_shard, AT(batch.shard), {0, 1e6}}, 0, BATCH},
    {{"timeout", "SECONDS", "for each model; default 600, and 0 is none",
      ph_set_double, AT(batch.timeout), {0, INFINITY}}, 0, BATCH},
    {{"memory", "SIZE", "for all workers, like 8G; default: 3/4 of what there is",
      set_memory, AT(batch.memory)}, 0, BATCH},
    {{"skip-failed", NULL, "do not try again what failed and has not changed",
      ph_set_flag, AT(batch.skip_failed)}, 0, BATCH},

    {{"threads", "N", "default: all usable cores",
      ph_set_integer, AT(load.threads), {1, MAX_THREADS}}, 0, ALL, "Running"},
    {{"isa", "auto|scalar|sse|avx2|avx512|neon", "the instruction set",
      set_isa, AT(isa)}, 0, DRAWING},
    {{"device", "cpu", "what renders",
      check_device}, 0, DRAWING},
    {{"stats", NULL, "print the time of each stage on standard error",
      ph_set_flag, AT(stats)}, 0, RENDER},
    {{"strict", NULL, "a warning is an error",
      ph_set_flag, AT(strict)}, 0, ALL},
    {{"help", NULL, "print this text",
      ph_set_flag, AT(help)}, 'h', ALL},
    {{"version", NULL, "print the version",
      ph_set_flag, AT(version)}, 0, ALL},
    {{0}}};
/* clang-format on */

_Static_assert(COUNT_OF(PH_OPTIONS) <= MAX_OPTIONS, "job_options.given needs more room");
