/* Numbers in text, correctly rounded and the same in every locale. A decimal comma is a point. */
#ifndef PHONG_FORMATS_NUMBER_H
#define PHONG_FORMATS_NUMBER_H

#include "formats/text.h"

/* Moves over the number at the cursor. False, and stays, if the word there is anything else. */
bool ph_parse_number(text *lines, double *value);

/* Reads numbers until there are limit of them or the line ends. Another word is an error, whose
 * message lacks its place. */
phong_status ph_read_numbers(text *lines, double *values, size_t limit, size_t *count,
                             phong_error *error);

/* Appends the digits at at to *value, which wraps after 19, and returns their end. */
static inline const char *take_digits(const char *at, uint64_t *value) {
    uint64_t sum = *value;
    for (unsigned digit; (digit = (unsigned)(*at - '0')) <= 9; at++)
        sum = sum * 10 + digit;
    *value = sum;
    return at;
}

/* Whether value is a whole number from 0 up to, but without, limit. */
static inline bool is_whole_below(double value, double limit) {
    return value >= 0 && value < limit && value == (double)(int64_t)value;
}

#endif
