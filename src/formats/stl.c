/* Tells binary STL from ASCII. */
#include "formats/stl.h"

enum { HEAD_BYTES = 1024 };

static bool has_nul(text head) { return memchr(head.at, 0, (size_t)(head.end - head.at)); }

/* The header of a binary file may start with "solid" too. */
static bool is_ascii(const input *file, text head) {
    const bool is_text = !has_nul(head);
    if (ph_has_stl_size(file) || !ph_text_find_word(&head))
        return false;
    const word first = next_word(&head);
    if (!word_starts(first, "solid") && !word_is(first, "facet"))
        return false;
    next_line(&head);
    return is_text || (ph_text_find_word(&head) && word_is(next_word(&head), "facet"));
}

bool ph_is_stl(const input *file, text head) {
    return is_ascii(file, head) || ph_has_stl_size(file);
}

phong_status ph_read_stl(model_load *load) {
    byte_list buffer = {0};
    text head;
    phong_status status = ph_text_read_head(&load->file, HEAD_BYTES, &buffer, &head, load->error);
    if (status == PHONG_OK && is_ascii(&load->file, head))
        status = ph_read_ascii_stl(load);
    else if (status == PHONG_OK && load->file.size >= STL_HEADER_BYTES && !has_nul(head) &&
             !ph_has_stl_size(&load->file))
        status = FAIL_AT(load, 0, "not an STL file: it is text, but does not start with \"solid\"");
    else if (status == PHONG_OK)
        status = ph_read_binary_stl(load);
    free(buffer.items);
    return status;
}
