/* Hexadecimal digits, and the escapes that URIs make of them. */
#ifndef PHONG_FORMATS_ESCAPES_H
#define PHONG_FORMATS_ESCAPES_H

#include "formats/word.h"

#include <limits.h>

/* -1 if it is none. */
static inline int hex_digit(char c) {
    const char letter = lower_case(c);
    if (letter >= 'a' && letter <= 'f')
        return letter - 'a' + 10;
    return is_digit(c) ? c - '0' : -1;
}

/* The value of two digits, or -1. */
static inline int hex_byte(const char *at) {
    return hex_digit(at[0]) < 0 || hex_digit(at[1]) < 0 ? -1
                                                        : 16 * hex_digit(at[0]) + hex_digit(at[1]);
}

/* As much as fits. A '%' that starts no escape, or that of a NUL, stays as it is. */
static inline word unescape(const char *uri, char name[PATH_MAX]) {
    size_t length = 0;
    while (*uri && length < PATH_MAX) {
        const int byte = *uri == '%' ? hex_byte(uri + 1) : 0;
        name[length++] = (char)(byte > 0 ? byte : *uri);
        uri += byte > 0 ? 3 : 1;
    }
    return (word){name, length};
}

#endif
