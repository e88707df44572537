#include "job/option_setters.h"

#include "cuda/requests.h"
#include "job/options.h"
#include "job/suggest.h"

#include <ctype.h>
#include <errno.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>

phong_status ph_set_format(const setting *self, const char *text, void *field, phong_error *error) {
    return ph_set_choice(self, strcmp(text, "jpg") == 0 ? "jpeg" : text, field, error);
}

phong_status ph_set_size(const setting *self, const char *text, void *field, phong_error *error) {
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

phong_status ph_set_samples(const setting *self, const char *text, void *field,
                            phong_error *error) {
    int index = 0;
    TRY(ph_set_choice(self, text, &index, error));
    *(int *)field = (int)strtol(text, NULL, 10);
    return PHONG_OK;
}

/* For a value that may also be a number or a colour. */
static bool is_word(const char *text) { return isalpha((unsigned char)text[0]); }

phong_status ph_set_gamma(const setting *self, const char *text, void *field, phong_error *error) {
    if (!is_word(text))
        return ph_set_float(self, text, field, error);
    int index = 0;
    TRY(ph_find_choice(text, "srgb|none", "value", &index, error));
    *(float *)field = index == 0 ? PHONG_GAMMA_SRGB : PHONG_GAMMA_NONE;
    return PHONG_OK;
}

phong_status ph_set_optional_color(const setting *self, const char *text, void *field,
                                   phong_error *error) {
    optional_color *optional = field;
    optional->is_set = true;
    return ph_set_color(self, text, &optional->color, error);
}

phong_status ph_set_background(const setting *self, const char *text, void *field,
                               phong_error *error) {
    if (strcmp(text, "transparent") == 0) {
        *(optional_color *)field = (optional_color){0};
        return PHONG_OK;
    }
    int index = 0;
    if (is_word(text) && ph_find_choice(text, "transparent|white|black|#rrggbb|r,g,b", "value",
                                        &index, error) != PHONG_OK)
        return PHONG_ERROR_ARGUMENT;
    return ph_set_optional_color(self, text, field, error);
}

phong_status ph_set_either(const setting *self, const char *text, void *field, phong_error *error) {
    int index = 0;
    TRY(ph_set_choice(self, text, &index, error));
    *(bool *)field = index == 1;
    return PHONG_OK;
}

phong_status ph_set_switch(const setting *self, const char *text, void *field, phong_error *error) {
    int index = 0;
    TRY(ph_set_choice(self, text ? text : "on", &index, error));
    *(bool *)field = index == 0;
    return PHONG_OK;
}

phong_status ph_set_edges(const setting *self, const char *text, void *field, phong_error *error) {
    (void)self;
    int index = 0;
    TRY(ph_find_choice(text ? text : "polygon", "none|polygon|feature", "value", &index, error));
    *(phong_edges *)field = (phong_edges)index;
    return PHONG_OK;
}

phong_status ph_set_pixel(const setting *self, const char *text, void *field, phong_error *error) {
    double numbers[2];
    bool whole = ph_parse_numbers(text, numbers, 2) == 2;
    for (int i = 0; whole && i < 2; i++) {
        whole = numbers[i] >= self->range.low && numbers[i] <= self->range.high &&
                numbers[i] == floor(numbers[i]);
        ((int *)field)[i] = whole ? (int)numbers[i] : 0;
    }
    return whole ? PHONG_OK : FAIL_VALUE(error, "X,Y in whole pixels from the top left", text);
}

phong_status ph_set_plate(const setting *self, const char *text, void *field, phong_error *error) {
    if (strcmp(text, "all") == 0)
        *(int *)field = PHONG_ALL_PLATES;
    else if (ph_set_integer(self, text, field, error) != PHONG_OK)
        return FAIL_VALUE(error, "a plate's number, from 1, or all", text);
    return PHONG_OK;
}

phong_status ph_set_up(const setting *self, const char *text, void *field, phong_error *error) {
    const char *axis = text + (text[0] == '+' || text[0] == '-');
    const int letter = tolower((unsigned char)axis[0]);
    if (letter < 'x' || letter > 'z' || axis[1])
        return ph_set_direction(self, text, field, error);
    double xyz[3] = {0};
    xyz[letter - 'x'] = text[0] == '-' ? -1 : 1;
    *(phong_vec3 *)field = (phong_vec3){xyz[0], xyz[1], xyz[2]};
    return PHONG_OK;
}

phong_status ph_set_ortho(const setting *self, const char *text, void *field, phong_error *error) {
    phong_camera *camera = field;
    camera->ortho = true;
    camera->ortho_height = 0;
    return text ? ph_set_double(self, text, &camera->ortho_height, error) : PHONG_OK;
}

phong_status ph_set_columns(const setting *self, const char *text, void *field,
                            phong_error *error) {
    *(int *)field = 0;
    return text ? ph_set_integer(self, text, field, error) : PHONG_OK;
}

phong_status ph_set_passes(const setting *self, const char *text, void *field, phong_error *error) {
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

phong_status ph_set_intrinsics(const setting *self, const char *text, void *field,
                               phong_error *error) {
    double k[4];
    (void)self;
    if (ph_parse_numbers(text, k, 4) != 4 || k[0] <= 0 || k[1] <= 0)
        return FAIL_VALUE(error, "FX,FY,CX,CY, with positive focal lengths", text);
    *(phong_intrinsics *)field = (phong_intrinsics){k[0], k[1], k[2], k[3]};
    return PHONG_OK;
}

phong_status ph_set_seed(const setting *self, const char *text, void *field, phong_error *error) {
    (void)self;
    errno = 0;
    *(uint64_t *)field = strtoull(text, NULL, 10);
    if (!*text || text[strspn(text, "0123456789")] || errno)
        return FAIL_VALUE(error, "a whole number from 0, of at most 64 bits", text);
    return PHONG_OK;
}

phong_status ph_set_isa(const setting *self, const char *text, void *field, phong_error *error) {
    int index = 0;
    TRY(ph_set_choice(self, text, &index, error));
    *(const char **)field = index == 0 ? NULL : text;
    return PHONG_OK;
}

phong_status ph_set_device(const setting *self, const char *text, void *field, phong_error *error) {
    int ordinal;
    if (strncmp(text, "cuda:", strlen("cuda:")) != 0)
        TRY(ph_set_choice(self, text, &ordinal, error));
    TRY(ph_parse_device(text, &ordinal, error));
    *(const char **)field = ordinal < 0 ? NULL : text;
    return PHONG_OK;
}

/* Shard N of N is shard 0, so that an array of jobs may count from either 0 or 1. */
phong_status ph_set_shard(const setting *self, const char *text, void *field, phong_error *error) {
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

phong_status ph_set_memory(const setting *self, const char *text, void *field, phong_error *error) {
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
