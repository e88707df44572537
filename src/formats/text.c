#include "formats/text.h"

enum {
    LOOK_BACK = 64,   /* bytes before a line break that are searched for a '\' */
    LOOK_AHEAD = 1024 /* bytes past a range, in which its last line usually ends */
};

/* Whether a line starts at bytes[at] and is not joined to the one before. It may say no wrongly,
 * but depends only on the bytes close by, so that neighbouring ranges agree. */
static bool starts_line(const char *bytes, size_t at) {
    const char previous = bytes[at - 1];
    if (previous != '\n' && (previous != '\r' || bytes[at] == '\n'))
        return false;
    for (size_t back = 2; back <= MIN(at, LOOK_BACK); back++)
        if (!is_blank(bytes[at - back]))
            return bytes[at - back] != '\\';
    return false;
}

/* The first start of a line from at, which is positive; or else limit. */
static size_t find_line(const char *bytes, size_t at, size_t limit) {
    while (at < limit && !starts_line(bytes, at))
        at++;
    return MIN(at, limit);
}

/* The buffer holds the file from base. Lengthens it to size, or to the end of the file. */
static phong_status fill(const input *file, uint64_t base, uint64_t size, byte_list *buffer,
                         phong_error *error) {
    const size_t more = MIN(size, file->size - base) - buffer->count;
    NEED(MAKE_ROOM(*buffer, more + 1 + TEXT_PADDING) && buffer->items);
    TRY(ph_input_read(file, base + buffer->count, more, buffer->items + buffer->count, error));
    buffer->count += more;
    return PHONG_OK;
}

static text prepare_lines(char *begin, char *end) {
    memset(end, 0, 1 + TEXT_PADDING);
    for (char *at = begin; (at = memchr(at, '\r', (size_t)(end - at)));)
        *at = at[1] == '\n' ? ' ' : '\n';
    const bool unended = end > begin && end[-1] != '\n';
    *end = '\n';
    return (text){begin, end + unended, 1, unended};
}

phong_status ph_text_read_lines(const input *file, uint64_t origin, uint64_t begin, uint64_t end,
                                byte_list *buffer, text *lines, phong_error *error) {
    const uint64_t base = begin - MIN(begin - origin, LOOK_BACK);
    const size_t limit = MIN(end, file->size) - base;
    buffer->count = 0;
    TRY(fill(file, base, limit + LOOK_AHEAD, buffer, error));
    const size_t first = begin == origin ? 0 : find_line(buffer->items, begin - base, limit);
    size_t last = limit;
    while (first < limit) {
        last = find_line(buffer->items, last, buffer->count);
        if (last < buffer->count || base + last == file->size)
            break;
        TRY(fill(file, base, 2 * buffer->count, buffer, error));
    }
    *lines = prepare_lines(buffer->items + first, buffer->items + last);
    return PHONG_OK;
}

phong_status ph_text_read_head(const input *file, size_t limit, byte_list *buffer, text *lines,
                               phong_error *error) {
    buffer->count = 0;
    TRY(fill(file, 0, limit, buffer, error));
    *lines = prepare_lines(buffer->items, buffer->items + buffer->count);
    return PHONG_OK;
}

bool ph_text_continue(text *lines) {
    const char *at = lines->at + 1;
    while (is_blank(*at))
        at++;
    if (*at != '\n')
        return false;
    const bool has_next = at + 1 < lines->end;
    lines->at = at + has_next;
    lines->line += has_next;
    return true;
}

word ph_text_name(text *lines) {
    (void)has_word(lines);
    const char *begin = lines->at, *end = begin;
    while (*lines->at != '\n' && !(lines->at[0] == '#' && ends_word(lines->at[1]))) {
        end = lines->at += word_at(lines->at).length;
        while (is_blank(*lines->at))
            lines->at++;
    }
    return word_between(begin, end);
}

bool ph_text_find_word(text *lines) {
    while (lines->at < lines->end && !has_word(lines))
        next_line(lines);
    return lines->at < lines->end;
}
