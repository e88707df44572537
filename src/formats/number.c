#include "formats/number.h"

#include <float.h>
#include <locale.h>
#include <math.h>

enum {
    MAX_DIGITS = 19,  /* that always fit in 64 bits */
    EXACT_POWER = 22, /* the last power of ten that a double holds */
    WIDE_POWER = 27,  /* the last that a 64-bit significand holds */
    MAX_LENGTH = 1100 /* of a number; enough for every digit of any double */
};

static const double POWERS[EXACT_POWER + 1] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                               1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                               1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};

/* Scripts print 17 digits, which need a wider type. Rounding twice is right unless the first result
 * lies half way between two doubles. */
static bool scale_wide(uint64_t digits, int exponent, double *value) {
    const int size = abs(exponent), low = MIN(size, EXACT_POWER);
    if (LDBL_MANT_DIG < 64 || size > WIDE_POWER)
        return false;
    const long double power = (long double)POWERS[low] * POWERS[size - low];
    const long double wide = exponent < 0 ? digits / power : digits * power;
    *value = (double)wide;
    const long double mirrored = wide + (wide - *value);
    return wide == *value || (double)mirrored != mirrored;
}

/* digits times ten to the exponent, where one operation on exact operands gives it (Clinger). */
static inline bool scale(uint64_t digits, int exponent, double *value) {
    if (digits >> DBL_MANT_DIG || abs(exponent) > EXACT_POWER)
        return scale_wide(digits, exponent, value);
    const double exact = (double)(int64_t)digits;
    *value = exact;
    if (exponent)
        *value = exponent < 0 ? exact / POWERS[-exponent] : exact * POWERS[exponent];
    return true;
}

/* Returns the end of the number, or NULL if it needs the C library. */
static inline const char *parse_plain(const char *at, double *value) {
    static const double SIGNS[2] = {1, -1}; /* a branch on the sign would be guessed badly */
    const bool negative = *at == '-';
    const char *first = at + negative + (*at == '+');
    uint64_t digits = 0;
    at = take_digits(first, &digits);
    ptrdiff_t count = at - first, exponent = 0;
    if (*at == '.' || (*at == ',' && is_digit(at[1]))) {
        first = at + 1;
        at = take_many_digits(first, &digits);
        exponent = first - at;
        count -= exponent;
    }
    if ((*at | ' ') == 'e') {
        uint64_t power = 0;
        const bool shrinks = at[1] == '-';
        first = at + 1 + (shrinks || at[1] == '+');
        at = take_digits(first, &power);
        if (at == first || at - first > 4)
            return NULL;
        exponent += shrinks ? -(ptrdiff_t)power : (ptrdiff_t)power;
    }
    if (count == 0 || count > MAX_DIGITS || !ends_word(*at) || !scale(digits, (int)exponent, value))
        return NULL;
    *value *= SIGNS[negative];
    return at;
}

static const char *parse_unusual(const char *at, double *value) {
    const word whole = word_at(at);
    if (word_find(whole, "1.#")) { /* Microsoft's 1.#INF, -1.#IND and 1.#QNAN */
        *value = NAN;
        return at + whole.length;
    }
    char copy[MAX_LENGTH + 1];
    size_t length = 0;
    for (; length < whole.length && at[length] != '#' && at[length] != '\\'; length++) {
        if (length == MAX_LENGTH)
            return NULL;
        copy[length] = (char)(at[length] == ',' && is_digit(at[length + 1]) ? '.' : at[length]);
    }
    copy[length] = 0;
    locale_t plain = newlocale(LC_ALL_MASK, "C", NULL);
    if (!plain)
        return NULL;
    char *end;
    *value = strtod_l(copy, &end, plain);
    freelocale(plain);
    return length && !*end ? at + length : NULL;
}

static inline bool parse_number(text *lines, double *value) {
    const char *end = parse_plain(lines->at, value);
    if (!end)
        end = parse_unusual(lines->at, value);
    if (end)
        lines->at = end;
    return end != NULL;
}

bool ph_parse_number(text *lines, double *value) { return parse_number(lines, value); }

__attribute__((flatten)) phong_status ph_read_numbers(text *lines, double *values, size_t limit,
                                                      size_t *count, phong_error *error) {
    size_t read = 0;
    for (; read < limit && has_word(lines); read++)
        if (!parse_number(lines, &values[read]))
            return FAIL(error, PHONG_ERROR_FORMAT, "\"%.*s\" is not a number",
                        SHOWN(word_at(lines->at)));
    *count = read;
    return PHONG_OK;
}
