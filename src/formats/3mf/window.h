/* Streams the elements of an entry's XML. The parser builds trees, which are several times the size
 * of their text, so it is given a window at a time: the start tags that are still open, and what
 * follows them. */
#ifndef PHONG_FORMATS_3MF_WINDOW_H
#define PHONG_FORMATS_3MF_WINDOW_H

#include "formats/3mf/package.h"
#include "formats/3mf/parser.h"

enum { MAX_XML_DEPTH = 100 };

/* Starts as zero but for the first two. */
typedef struct xml_window {
    phong_status (*visit)(void *context, const struct xml_element *element);
    void *context;

    entry_stream stream;
    byte_list text, next_text;
    size_t start, end; /* of the part of text that is being parsed for the first time */
    size_t offset;     /* in text, of the present element */
    size_t lines_passed;
    const char *open_names[MAX_XML_DEPTH];
    bool is_wide, has_root, is_finished;
} xml_window;

/* Visits each element of an entry once, in order. No depth reaches MAX_XML_DEPTH. */
phong_status ph_window_read(xml_window *window, package *zip, uint32_t entry, int thread,
                            phong_error *error);

/* Gives a message that starts with the file, the entry and the present element's line. */
#define WINDOW_FAIL(window, status, ...) (ph_window_complain(window, status, __VA_ARGS__), (status))
PRINTF_LIKE(3)
void ph_window_complain(const xml_window *window, phong_status status, const char *format, ...);

#endif
