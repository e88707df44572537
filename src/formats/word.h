/* Stretches of text that belong to someone else. Nothing here depends on the locale. */
#ifndef PHONG_FORMATS_WORD_H
#define PHONG_FORMATS_WORD_H

#include "base/memory.h"

#include <string.h>

typedef struct word {
    const char *at;
    size_t length;
} word;

/* The arguments for %.*s in a message. */
#define SHOWN(text) (int)MIN((text).length, 200), (text).at

static inline word word_of(const char *string) { return (word){string, strlen(string)}; }
static inline word word_between(const char *begin, const char *end) {
    return (word){begin, (size_t)(end - begin)};
}

static inline bool is_digit(char c) { return c >= '0' && c <= '9'; }
static inline char lower_case(char c) { return (char)(c >= 'A' && c <= 'Z' ? c + ('a' - 'A') : c); }

/* These three ignore the case of text; what they look for is in lower case. */
static inline bool word_starts(word text, const char *prefix) {
    const size_t length = strlen(prefix);
    if (text.length < length)
        return false;
    if (memcmp(text.at, prefix, length) == 0)
        return true;
    for (size_t i = 0; i < length; i++)
        if (lower_case(text.at[i]) != prefix[i])
            return false;
    return true;
}

static inline bool word_is(word text, const char *keyword) {
    return text.length == strlen(keyword) && word_starts(text, keyword);
}

static inline bool word_ends(word text, const char *suffix) {
    const size_t length = strlen(suffix);
    return text.length >= length && word_is((word){text.at + text.length - length, length}, suffix);
}

/* keywords are in lower case, with a space between them. */
static inline bool word_among(word text, const char *keywords) {
    while (*keywords) {
        const size_t length = strcspn(keywords, " ");
        size_t same = 0;
        while (same < MIN(length, text.length) && lower_case(text.at[same]) == keywords[same])
            same++;
        if (same == length && same == text.length)
            return true;
        keywords += length + (keywords[length] == ' ');
    }
    return false;
}

/* Where part first occurs, exactly as it is, or NULL. */
static inline const char *word_find(word text, const char *part) {
    return memmem(text.at, text.length, part, strlen(part));
}

#endif
