/* The setters of options whose values have a form of their own. */
#ifndef PHONG_JOB_OPTION_SETTERS_H
#define PHONG_JOB_OPTION_SETTERS_H

#include "job/setting.h"

/* Each is followed by the type of its field. */
setter ph_set_format;         /* image_format */
setter ph_set_size;           /* phong_view */
setter ph_set_samples;        /* int */
setter ph_set_gamma;          /* float */
setter ph_set_optional_color; /* optional_color */
setter ph_set_background;     /* optional_color */
setter ph_set_either;         /* bool, which the second of two choices sets */
setter ph_set_switch;         /* bool; on, unless the value is off */
setter ph_set_edges;          /* phong_edges */
setter ph_set_pixel;          /* int[2] */
setter ph_set_plate;          /* int */
setter ph_set_up;             /* phong_vec3 */
setter ph_set_ortho;          /* phong_camera */
setter ph_set_columns;        /* int, which is 0 without a value */
setter ph_set_passes;         /* unsigned */
setter ph_set_intrinsics;     /* phong_intrinsics */
setter ph_set_seed;           /* uint64_t */
setter ph_set_isa;            /* const char * */
setter ph_set_device;         /* const char * */
setter ph_set_shard;          /* job_shard */
setter ph_set_memory;         /* double, in bytes */

#endif
