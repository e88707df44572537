#include "formats/3mf/window.h"

#include <stdarg.h>
#include <stdio.h>

enum { LEAST_STEP = 1 << 15 }; /* the text and its tree stay in cache */

/* An element after the last, whose ancestors are those that are left open. */
static const char SENTINEL[] = {'<', '_', '/', '>'};

static size_t count_lines(const char *text, size_t size) {
    uint32_t lines = 0;
    for (size_t i = 0; i < size; i++)
        lines += text[i] == '\n';
    return lines;
}

/* Exact in UTF-16 only after plain ASCII. */
static size_t bytes_before_element(const xml_window *window) {
    return MIN(window->offset * (window->is_wide ? 2 : 1), window->end);
}

void ph_window_complain(const xml_window *window, phong_status status, const char *format, ...) {
    const entry_stream *stream = &window->stream;
    char cause[sizeof stream->error->message];
    va_list rest;
    va_start(rest, format);
    (void)vsnprintf(cause, sizeof cause, format, rest);
    va_end(rest);
    const size_t offset = bytes_before_element(window);
    ph_set_error(stream->error, status, "%s: %.200s:%zu: %s", stream->file_name, stream->name,
                 1 + window->lines_passed + count_lines(window->text.items, offset), cause);
}

static phong_status reopen_tags(xml_window *window, size_t count) {
    for (size_t i = 0; i < count; i++) {
        const word name = word_of(window->open_names[i]);
        NEED(PUSH(window->next_text, '<') && APPEND(window->next_text, name.at, name.length) &&
             PUSH(window->next_text, '>'));
    }
    return PHONG_OK;
}

static phong_status take_element(void *context, const struct xml_element *element) {
    xml_window *window = context;
    window->offset = element->offset;
    if (!window->is_wide && element->offset > window->end)
        return reopen_tags(window, element->depth);
    if (element->depth == MAX_XML_DEPTH)
        return WINDOW_FAIL(window, PHONG_ERROR_LIMIT, "past the limit of %d nested elements",
                           MAX_XML_DEPTH);
    window->open_names[element->depth] = element->name;
    window->has_root = true;
    return element->offset < window->start ? PHONG_OK : window->visit(window->context, element);
}

/* Up to the window's end. */
static phong_status parse(xml_window *window, struct xml_text *source) {
    char *end = window->text.items + window->end, covered[sizeof SENTINEL];
    *source =
        (struct xml_text){window->text.items, window->end, window->is_wide, take_element, window};
    if (window->is_wide)
        return ph_xml_parse(source);
    memcpy(covered, end, sizeof covered);
    memcpy(end, SENTINEL, sizeof SENTINEL);
    source->size += sizeof SENTINEL;
    const phong_status status = ph_xml_parse(source);
    memcpy(end, covered, sizeof covered);
    return status;
}

/* The window ends before the last tag, which may be incomplete. That '<' may also lie in a comment,
 * so a fault only makes the window grow. */
static phong_status parse_some(xml_window *window) {
    byte_list *text = &window->text;
    const char *last = memrchr(text->items + window->start, '<', text->count - window->start);
    if (!last || window->is_wide)
        return PHONG_OK;
    window->end = (size_t)(last - text->items);
    struct xml_text source;
    TRY(parse(window, &source));
    if (source.fault)
        return PHONG_OK;
    window->is_finished = source.is_closed && window->has_root;
    window->lines_passed += count_lines(text->items, window->end);
    window->start = window->next_text.count;
    NEED(APPEND(window->next_text, last, text->count - window->end));
    const byte_list spare = {text->items, 0, text->capacity};
    *text = window->next_text;
    window->next_text = spare;
    return PHONG_OK;
}

static phong_status parse_rest(xml_window *window) {
    window->end = window->text.count;
    struct xml_text source;
    TRY(parse(window, &source));
    if (!source.fault && source.is_closed && window->has_root)
        return PHONG_OK;
    window->offset = source.fault ? source.fault_offset : window->end;
    const size_t offset = bytes_before_element(window);
    const bool ends_there = !memchr(window->text.items + offset, '>', window->end - offset);
    return WINDOW_FAIL(window, PHONG_ERROR_FORMAT, "%s",
                       ends_there ? "the XML is cut short" : source.fault);
}

/* Steps grow with the window, so that no text is parsed many times over. */
static phong_status read_more(xml_window *window, size_t *got) {
    byte_list *text = &window->text;
    const size_t step = MAX(text->count, LEAST_STEP);
    NEED(MAKE_ROOM(*text, step + sizeof SENTINEL));
    TRY(ph_entry_read(&window->stream, text->items + text->count, step, got));
    text->count += *got;
    return PHONG_OK;
}

/* UTF-16, which has a zero in its first tag, is rare and gets one window. */
static phong_status parse_stream(xml_window *window) {
    size_t got;
    TRY(read_more(window, &got));
    window->is_wide = memchr(window->text.items, 0, MIN(got, 4)) != NULL;
    while (window->stream.left > 0 && !window->is_finished) {
        TRY(parse_some(window));
        TRY(read_more(window, &got));
    }
    if (!window->is_finished)
        TRY(parse_rest(window));
    for (char rest[4096]; got > 0;) /* the checksum comes last */
        TRY(ph_entry_read(&window->stream, rest, sizeof rest, &got));
    return PHONG_OK;
}

phong_status ph_window_read(xml_window *window, package *zip, uint32_t entry, int thread,
                            phong_error *error) {
    phong_status status = ph_entry_open(zip, entry, thread, &window->stream, error);
    if (status == PHONG_OK)
        status = parse_stream(window);
    ph_entry_close(&window->stream);
    free(window->text.items);
    free(window->next_text.items);
    return status;
}
