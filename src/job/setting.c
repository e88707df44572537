#include "job/setting.h"

#include "base/memory.h"
#include "base/vector.h"
#include "job/suggest.h"

#include <locale.h>
#include <stdio.h>
#include <string.h>

/* strtod alone would take "nan", hexadecimal, and the decimal comma of the caller's locale. */
static bool parse_number(const char *text, size_t length, double *number) {
    if (length == 0 || strspn(text, "0123456789+-.eE") != length)
        return false;
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    if (!plain)
        return false;
    char *end;
    *number = strtod_l(text, &end, plain);
    freelocale(plain);
    return end == text + length && isfinite(*number);
}

size_t ph_parse_numbers(const char *text, double *numbers, size_t capacity) {
    for (size_t count = 0; count < capacity; count++) {
        const size_t length = strcspn(text, ",");
        if (!parse_number(text, length, &numbers[count]))
            return 0;
        if (!text[length])
            return count + 1;
        text += length + 1;
        text += strspn(text, " ");
    }
    return 0;
}

/* False also if there are none. */
static bool in_range(number_range range, const double *numbers, size_t count) {
    for (size_t i = 0; i < count; i++) {
        const bool at_end = numbers[i] == range.low || numbers[i] == range.high;
        if (numbers[i] < range.low || numbers[i] > range.high || (range.open && at_end))
            return false;
    }
    return count > 0;
}

static phong_status fail_range(const char *what, number_range range, const char *text,
                               phong_error *error) {
    char low[32] = "", high[32] = "", expected[160];
    if (isfinite(range.low))
        (void)snprintf(low, sizeof low, range.open ? " above %.10g" : " from %.10g", range.low);
    if (isfinite(range.high))
        (void)snprintf(high, sizeof high, range.open ? " and below %.10g" : " to %.10g",
                       range.high);
    (void)snprintf(expected, sizeof expected, "%s%s%s", what, low, high);
    return FAIL_VALUE(error, expected, text);
}

phong_status ph_set_flag(const setting *self, const char *text, void *field, phong_error *error) {
    (void)self, (void)text, (void)error;
    *(bool *)field = true;
    return PHONG_OK;
}

phong_status ph_set_text(const setting *self, const char *text, void *field, phong_error *error) {
    if (!*text)
        return FAIL_VALUE(error, self->syntax, text);
    *(const char **)field = text;
    return PHONG_OK;
}

phong_status ph_set_choice(const setting *self, const char *text, void *field, phong_error *error) {
    return ph_find_choice(text, self->syntax, "value", field, error);
}

phong_status ph_set_integer(const setting *self, const char *text, void *field,
                            phong_error *error) {
    double number = 0;
    if (!in_range(self->range, &number, ph_parse_numbers(text, &number, 1)) ||
        number != floor(number))
        return fail_range("a whole number", self->range, text, error);
    *(int *)field = (int)number;
    return PHONG_OK;
}

phong_status ph_set_double(const setting *self, const char *text, void *field, phong_error *error) {
    double number = 0;
    if (!in_range(self->range, &number, ph_parse_numbers(text, &number, 1)))
        return fail_range("a number", self->range, text, error);
    *(double *)field = number;
    return PHONG_OK;
}

phong_status ph_set_float(const setting *self, const char *text, void *field, phong_error *error) {
    double number = 0;
    TRY(ph_set_double(self, text, &number, error));
    *(float *)field = (float)number;
    return PHONG_OK;
}

/* Returns 2, or 0 for other text. */
static size_t parse_range(const char *text, double ends[2]) {
    const size_t length = strcspn(text, ":");
    const char *second = text + length + 1;
    return parse_number(text, length, &ends[0]) && parse_number(second, strlen(second), &ends[1]) &&
                   ends[0] <= ends[1]
               ? 2
               : 0;
}

phong_status ph_set_list(const setting *self, const char *text, void *field, phong_error *error) {
    number_list *list = field;
    const size_t capacity = strlen(text) / 2 + 2;
    if (!RESIZE(list->items, capacity))
        return FAIL_MEMORY(error);
    list->is_range = strchr(text, ':');
    list->count = list->is_range ? parse_range(text, list->items)
                                 : ph_parse_numbers(text, list->items, capacity);
    if (!in_range(self->range, list->items, list->count))
        return fail_range(list->is_range ? "MIN:MAX, the lesser first,"
                                         : "a number or a list of numbers",
                          self->range, text, error);
    return PHONG_OK;
}

phong_status ph_set_point(const setting *self, const char *text, void *field, phong_error *error) {
    double xyz[3];
    if (ph_parse_numbers(text, xyz, 3) != 3)
        return FAIL_VALUE(error, self->syntax, text);
    *(dvec3 *)field = (dvec3){xyz[0], xyz[1], xyz[2]};
    return PHONG_OK;
}

phong_status ph_set_direction(const setting *self, const char *text, void *field,
                              phong_error *error) {
    TRY(ph_set_point(self, text, field, error));
    return dzero(*(dvec3 *)field) ? FAIL_VALUE(error, "a direction", text) : PHONG_OK;
}

static bool parse_hex_color(const char *text, phong_color *color) {
    if (strcmp(text, "white") == 0)
        text = "#fff";
    else if (strcmp(text, "black") == 0)
        text = "#000";
    if (*text++ != '#')
        return false;
    const size_t digits = strspn(text, "0123456789abcdefABCDEF");
    if (text[digits] || (digits != 3 && digits != 6))
        return false;
    const uint32_t bits = (uint32_t)strtoul(text, NULL, 16);
    const uint32_t doubled = ((bits & 0xf00) << 8 | (bits & 0xf0) << 4 | (bits & 0xf)) * 0x11;
    *color = phong_hex(digits == 6 ? bits : doubled);
    return true;
}

phong_status ph_set_color(const setting *self, const char *text, void *field, phong_error *error) {
    if (parse_hex_color(text, field))
        return PHONG_OK;
    double rgb[3];
    const size_t count = ph_parse_numbers(text, rgb, 3);
    if (count == 2 || !in_range(self->range, rgb, count))
        return fail_range("#rrggbb, or r,g,b or one grey number", self->range, text, error);
    if (count == 1)
        rgb[1] = rgb[2] = rgb[0];
    *(phong_color *)field = (phong_color){(float)rgb[0], (float)rgb[1], (float)rgb[2]};
    return PHONG_OK;
}

phong_status ph_apply_setting(const setting *self, const char *prefix, const char *text,
                              void *target, phong_error *error) {
    const phong_status status = self->set(self, text, (char *)target + self->offset, error);
    if (status != PHONG_OK)
        ph_set_error(error, status, "%s%s: %s", prefix, self->name, error->message);
    return status;
}
