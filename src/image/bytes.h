/* A growing run of bytes, released with free(data). */
#ifndef PHONG_IMAGE_BYTES_H
#define PHONG_IMAGE_BYTES_H

#include "base/memory.h"

#include <stdint.h>
#include <string.h>

typedef struct byte_buffer {
    uint8_t *data;
    size_t size, capacity;
} byte_buffer;

/* False when memory runs out. */
static inline bool bytes_append(byte_buffer *buffer, const void *bytes, size_t count) {
    if (count == 0)
        return true;
    if (!RESERVE(buffer->data, buffer->capacity, buffer->size + count))
        return false;
    memcpy(buffer->data + buffer->size, bytes, count);
    buffer->size += count;
    return true;
}

#endif
