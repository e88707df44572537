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

/* The same, but faster where there are several. It reads eight bytes, as a text's padding allows.
 */
static inline const char *take_many_digits(const char *at, uint64_t *value) {
    static const uint32_t POWERS_OF_TEN[] = {1,      10,      100,      1000,     10000,
                                             100000, 1000000, 10000000, 100000000};
    const uint64_t ones = 0x0101010101010101;
    uint64_t digits;
    memcpy(&digits, at, sizeof digits);
    digits = le64toh(digits) ^ ones * '0';
    const uint64_t others = ((digits + ones * (0x80 - 10)) | digits) & ones * 0x80;
    const int count = others ? __builtin_ctzll(others) / 8 : 8;
    if (count == 0)
        return at;
    digits <<= 64 - 8 * count; /* which puts zeros in front; then neighbours join in pairs */
    digits = (digits * (10 << 8 | 1)) >> 8 & 0x00ff00ff00ff00ff;
    digits = (digits * (100 << 16 | 1)) >> 16 & 0x0000ffff0000ffff;
    *value = *value * POWERS_OF_TEN[count] + (digits * (10000ULL << 32 | 1) >> 32);
    return count < 8 ? at + count : take_digits(at + 8, value);
}

/* Whether value is a whole number from 0 up to, but without, limit. */
static inline bool is_whole_below(double value, double limit) {
    return value >= 0 && value < limit && value == (double)(int64_t)value;
}

#endif
