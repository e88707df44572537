/* Everything that a job can be told, described once for every client. */
#ifndef PHONG_JOB_OPTIONS_H
#define PHONG_JOB_OPTIONS_H

#include "base/names.h"
#include "image/encode.h"
#include "job/keys.h"
#include "job/read_cameras.h"

typedef enum job_command { JOB_RENDER, JOB_INFO, JOB_BATCH, JOB_EXPLAIN } job_command;

enum { MAX_OPTIONS = 80 };

/* The enums are in the order of their options' choices. */
typedef enum job_rig { RIG_STUDIO, RIG_FIXED, RIG_SOFT, RIG_HEAD, RIG_FILE, RIG_NONE } job_rig;
typedef enum job_preset { PRESET_NONE, PRESET_TEXTBOOK, PRESET_PRODUCT } job_preset;
typedef enum job_layout { LAYOUT_ORBIT, LAYOUT_SPHERE, LAYOUT_RANDOM } job_layout;
typedef enum job_pass {
    PASS_COLOR,
    PASS_DEPTH,
    PASS_NORMAL,
    PASS_MASK,
    PASS_ALBEDO,
    PASS_ID,
    PASS_COUNT
} job_pass;
typedef enum job_dialect {
    DIALECT_NONE,
    DIALECT_NERFSTUDIO,
    DIALECT_NERF,
    DIALECT_ZERO123,
    DIALECT_OPENCV
} job_dialect;

typedef struct optional_color {
    phong_color color;
    bool is_set;
} optional_color;

typedef struct job_shard {
    int index, count; /* both 0 for the whole batch */
} job_shard;

/* What only `phong batch` takes. */
typedef struct batch_options {
    const char *list, *root;
    job_shard shard;
    double timeout; /* seconds for each model, or 0 for no limit */
    double memory;  /* bytes; 0 leaves it to the machine */
    bool skip_failed;
} batch_options;

typedef struct job_options {
    job_command command; /* a batch needs no models, and its output is a folder */
    batch_options batch;

    name_list models;
    phong_load_options load;
    phong_vec3 up; /* zero leaves it to the format */

    phong_view view; /* without its pointers; of a camera file's sizes, the largest */
    optional_color background, ambient, color, edge_color;
    job_rig rig;
    light_list lights;
    job_preset preset;

    phong_framing framing; /* without the three below */
    number_list azimuths, elevations, distances;
    int turns; /* views for each entry of those lists */
    job_layout layout;
    uint64_t seed;
    const char *cameras_path;
    camera_list cameras; /* read from there, instead of all the above */

    bool normalize;
    job_dialect dialect;
    unsigned passes;    /* bit 1 << pass for each */
    double depth_scale; /* 0 keeps depth as floats */

    const char *output; /* NULL names it after the first model */
    image_encoding encoding;
    double fps;        /* above 0 if the views make one animation */
    int sheet_columns; /* above 0 if they make one sheet */

    int pixel[2]; /* to explain, if it was given */

    const char *isa, *device; /* NULL for the defaults */
    bool stats, strict, json, help, version;
    bool given[MAX_OPTIONS]; /* by place in PH_OPTIONS */
} job_options;

typedef struct job_option {
    setting setting;
    char letter;         /* its short form, or 0 */
    unsigned commands;   /* bit 1 << command for each that takes it */
    const char *heading; /* of the group of options that starts here, or NULL */
} job_option;

/* Ends with a NULL name. */
extern const job_option PH_OPTIONS[];

static inline bool option_applies(const job_option *option, job_command command) {
    return option->commands >> command & 1;
}

static inline bool has_optional_value(const job_option *option) {
    return option->setting.syntax && option->setting.syntax[0] == '[';
}

static inline bool has_pass(const job_options *options, job_pass pass) {
    return options->passes >> pass & 1;
}

static inline size_t count_passes(const job_options *options) {
    return (size_t)__builtin_popcount(options->passes);
}

static inline bool is_montage(const job_options *options) {
    return options->fps > 0 || options->sheet_columns > 0;
}

static inline bool has_camera_files(const job_options *options) {
    return options->cameras_path || options->dialect != DIALECT_NONE;
}

/* Whether every view goes into the same file. */
static inline bool is_one_file(const job_options *options) {
    return options->encoding.format == IMAGE_RAW || is_montage(options);
}

static inline phong_renderer *create_renderer(const job_options *options, int threads,
                                              phong_error *error) {
    return phong_renderer_create(&(phong_renderer_options){threads, options->isa, options->device},
                                 error);
}

job_options ph_default_options(void);
void ph_options_free(job_options *options);

/* NULL if there is none of that name. */
const job_option *ph_find_option(const char *name);

/* text is NULL where there is no value, and must outlast the options. */
phong_status ph_set_option(job_options *options, const job_option *option, const char *text,
                           phong_error *error);

bool ph_was_given(const job_options *options, const char *name);

/* After the last option: applies what options imply, reads the camera file, and checks the options
 * against each other. */
phong_status ph_finish_options(job_options *options, phong_error *error);

/* One line that differs between finished options whenever a model's files could, however the
 * options were spelled. For free(); NULL when memory runs out. */
char *ph_options_text(const job_options *options);
/* What must follow that text for the model of this name; nearly always "". */
const char *ph_options_suffix(const job_options *options, const char *model);

/* The entries of the longest list or of the camera file. Each gives options->turns views. */
size_t ph_count_cameras(const job_options *options);

/* Whether a model's files can go in a folder: there are several views, camera files, or a lesson's
 * panels. */
bool ph_writes_folder(const job_options *options);

#endif
