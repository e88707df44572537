/* Arrays that grow at the end. A zeroed one is empty, and free(items) releases it. The macros yield
 * false when memory runs out. */
#ifndef PHONG_FORMATS_LISTS_H
#define PHONG_FORMATS_LISTS_H

#include "base/error.h"
#include "base/memory.h"

#include <string.h>

#define LIST_OF(type)                                                                              \
    struct {                                                                                       \
        __typeof__(type) *items;                                                                   \
        size_t count, capacity;                                                                    \
    }

typedef LIST_OF(char) byte_list;
typedef LIST_OF(uint32_t) index_list;
typedef LIST_OF(float) float_list;
typedef LIST_OF(double) double_list;

#define MAKE_ROOM(list, more) RESERVE((list).items, (list).capacity, (list).count + (more))
#define PUSH(list, item) (MAKE_ROOM(list, 1) && ((list).items[(list).count++] = (item), true))
#define APPEND(list, source, more)                                                                 \
    ((more) == 0 || (MAKE_ROOM(list, more) &&                                                      \
                     (memcpy((list).items + (list).count, source, (more) * sizeof *(list).items),  \
                      (list).count += (more), true)))

/* Returns from the calling function if an allocation has failed. phong_scene_load words it. */
#define NEED(allocated)                                                                            \
    do {                                                                                           \
        if (!(allocated))                                                                          \
            return PHONG_ERROR_MEMORY;                                                             \
    } while (0)

/* These two lengthen a list to count items, if it is shorter. */
static inline bool pad_indices(index_list *list, size_t count, uint32_t value) {
    if (!RESERVE(list->items, list->capacity, count))
        return false;
    for (; list->count < count; list->count++)
        list->items[list->count] = value;
    return true;
}

static inline bool pad_floats(float_list *list, size_t count, float value) {
    if (!RESERVE(list->items, list->capacity, count))
        return false;
    for (; list->count < count; list->count++)
        list->items[list->count] = value;
    return true;
}

static inline bool append_as_floats(float_list *list, const double *values, size_t count) {
    if (!MAKE_ROOM(*list, count))
        return false;
    for (size_t i = 0; i < count; i++)
        list->items[list->count + i] = (float)values[i];
    list->count += count;
    return true;
}

#endif
