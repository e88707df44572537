#include "formats/3mf/plain_tag.h"

#include <stdbool.h>

static inline bool is_letter(char c) { return (unsigned)((c | 32) - 'a') < 26; }

/* These return the place after what they skip. */
static inline char *skip_name(char *at) {
    if (is_letter(*at))
        while (is_letter(*at) || (unsigned)(*at - '0') <= ':' - '0' || *at == '_')
            at++;
    return at;
}

static inline char *skip_value(char *at, char quote) {
    while ((unsigned)(*at - ' ') <= '~' - ' ' && *at != quote && *at != '&' && *at != '<')
        at++;
    return at;
}

static inline char *skip_spaces(char *at) {
    while (*at == ' ')
        at++;
    return at;
}

size_t ph_take_plain_tag(char *start, plain_tag *tag) {
    char *at = start, *ends[2 * MAX_PLAIN_ATTRIBUTES + 1];
    size_t count = 0, lines = 0;
    for (; *at == ' ' || *at == '\t' || *at == '\n' || (*at == '\r' && at[1] == '\n'); at++)
        lines += *at == '\n';
    if (*at != '<' || !is_letter(at[1]))
        return 0;
    tag->name = at + 1;
    at = ends[0] = skip_name(at + 1);
    while (*at == ' ' && is_letter(*(at = skip_spaces(at)))) {
        if (count == (size_t)2 * MAX_PLAIN_ATTRIBUTES)
            return 0;
        tag->attributes[count++] = at;
        at = ends[count] = skip_name(at);
        if (at[0] != '=' || (at[1] != '"' && at[1] != '\''))
            return 0;
        const char quote = at[1];
        tag->attributes[count++] = at + 2;
        at = ends[count] = skip_value(at + 2, quote);
        if (*at++ != quote)
            return 0;
    }
    if (at[0] != '/' || at[1] != '>')
        return 0;
    for (size_t i = 0; i <= count; i++)
        *ends[i] = '\0';
    tag->attributes[count] = NULL;
    tag->lines_before = lines;
    return (size_t)(at + 2 - start);
}
