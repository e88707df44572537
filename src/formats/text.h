/* A cursor over whole lines of a text format. Words are parted by blanks, a '#' in place of a word
 * starts a comment, and a '\' in place of the last word joins the next line on. */
#ifndef PHONG_FORMATS_TEXT_H
#define PHONG_FORMATS_TEXT_H

#include "formats/input.h"
#include "formats/lists.h"
#include "formats/word.h"

#include <endian.h>

enum { TEXT_PADDING = 16 }; /* readable bytes after the last line */

/* Every line ends in '\n', whatever the file has, and offsets are those of the file. */
typedef struct text {
    const char *at, *end;
    uint64_t line; /* counts from 1 */
    bool unended;  /* the last line had no line break */
} text;

/* Reads the lines that start in a range of the file, into a buffer that can be used again. Ranges
 * that follow one another from origin, which starts a line, get every line once. */
phong_status ph_text_read_lines(const input *file, uint64_t origin, uint64_t begin, uint64_t end,
                                byte_list *buffer, text *lines, phong_error *error);

/* Reads up to limit bytes from the start of the file, even if that cuts a line. */
phong_status ph_text_read_head(const input *file, size_t limit, byte_list *buffer, text *lines,
                               phong_error *error);

/* At a '\': moves to the next line if nothing else is on this one, and says whether it did. */
bool ph_text_continue(text *lines);

/* The rest of the line, as a name that may hold blanks and '#', but not " # ". */
word ph_text_name(text *lines);

/* Moves to the next line that has a word. False at the end. */
bool ph_text_find_word(text *lines);

/* Control characters count too: some programs pad with NUL, or end with Ctrl-Z. */
static inline bool is_blank(char c) { return (unsigned char)c <= ' ' && c != '\n'; }
static inline bool ends_word(char c) { return (unsigned char)c <= ' '; }

/* Moves to the line's next word, if it has one. */
static inline bool has_word(text *lines) {
    do {
        const char *at = lines->at;
        while (is_blank(*at))
            at++;
        lines->at = at;
    } while (*lines->at == '\\' && ph_text_continue(lines));
    return *lines->at != '\n' && *lines->at != '#';
}

/* Tests eight bytes at a time for one below '!'. */
static inline word word_at(const char *at) {
    const uint64_t ones = 0x0101010101010101;
    for (size_t length = 0;; length += 8) {
        uint64_t bytes;
        memcpy(&bytes, at + length, 8);
        bytes = le64toh(bytes);
        const uint64_t below = (bytes - ones * '!') & ~bytes & ones * 0x80;
        if (below)
            return (word){at, length + (size_t)__builtin_ctzll(below) / 8};
    }
}

/* Empty at the end of the line. */
static inline word next_word(text *lines) {
    if (!has_word(lines))
        return (word){lines->at, 0};
    const word found = word_at(lines->at);
    lines->at += found.length;
    return found;
}

static inline const char *line_end(const text *lines) {
    return *lines->at == '\n' ? lines->at : rawmemchr(lines->at, '\n');
}

static inline void next_line(text *lines) {
    lines->at = line_end(lines) + 1;
    lines->line++;
}

#endif
