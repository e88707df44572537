#include "image/npy.h"

#include <stdio.h>

/* The data start at a multiple of 64 bytes. The magic ends with the length of the rest. */
enum { HEADER_BYTES = 128 };
static const char MAGIC[] = {'\x93', 'N', 'U', 'M', 'P', 'Y', 1, 0, HEADER_BYTES - 10, 0};

bool ph_npy_header(byte_buffer *file, const char *type, int rows, int columns, int depth) {
    const char order = __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? '<' : '>';
    char last[16] = "", text[HEADER_BYTES - sizeof MAGIC];
    if (depth > 1)
        (void)snprintf(last, sizeof last, ", %d", depth);
    const int length = snprintf(
        text, sizeof text, "{'descr': '%c%.2s', 'fortran_order': False, 'shape': (%d, %d%s), }",
        order, type, rows, columns, last);
    memset(text + length, ' ', sizeof text - (size_t)length);
    text[sizeof text - 1] = '\n';
    file->size = 0;
    return bytes_append(file, MAGIC, sizeof MAGIC) && bytes_append(file, text, sizeof text);
}
