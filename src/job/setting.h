/* Named fields of a struct that are set from text: options, and the keys of lights and materials.
 * Throughout src/job, error may not be NULL. */
#ifndef PHONG_JOB_SETTING_H
#define PHONG_JOB_SETTING_H

#include "base/error.h"

typedef struct number_range {
    double low, high;
    bool open; /* the ends themselves are left out */
} number_range;

typedef struct setting setting;

/* Reads text into the setting's field. The message of a failure leaves out the setting's name. */
typedef phong_status setter(const setting *self, const char *text, void *field, phong_error *error);

struct setting {
    const char *name;
    const char *syntax; /* NULL for no value, "[X]" for an optional one, "a|b" for choices */
    const char *help;
    setter *set;
    size_t offset;      /* of the field */
    number_range range; /* of each number in the value */
};

typedef struct number_list {
    double *items;
    size_t count;
    bool is_range; /* MIN:MAX, as two items */
} number_list;

/* Up to capacity finite decimal numbers between commas. Returns how many, or 0 for other text. */
size_t ph_parse_numbers(const char *text, double *numbers, size_t capacity);

/* Each is followed by the type of its field. */
setter ph_set_flag;      /* bool */
setter ph_set_text;      /* const char *, which keeps pointing at the caller's text */
setter ph_set_choice;    /* an enum in the order of the syntax */
setter ph_set_integer;   /* int */
setter ph_set_double;    /* double */
setter ph_set_float;     /* float */
setter ph_set_list;      /* number_list */
setter ph_set_point;     /* phong_vec3 */
setter ph_set_direction; /* phong_vec3, not zero */
setter ph_set_color;     /* phong_color */

/* Says that text is not what was expected. */
#define FAIL_VALUE(error, expected, text)                                                          \
    FAIL(error, PHONG_ERROR_ARGUMENT, "expected %s, not '%.80s'", expected, text)

/* Sets the field of target, and starts the message of a failure with prefix and the name. */
phong_status ph_apply_setting(const setting *self, const char *prefix, const char *text,
                              void *target, phong_error *error);

#endif
