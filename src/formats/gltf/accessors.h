/* Typed arrays in buffers, read straight into arrays of floats or indices. */
#ifndef PHONG_FORMATS_GLTF_ACCESSORS_H
#define PHONG_FORMATS_GLTF_ACCESSORS_H

#include "formats/gltf/json.h"

typedef enum component_type {
    INT8 = 5120,
    UINT8,
    INT16,
    UINT16,
    INT32,
    UINT32,
    FLOAT32
} component_type;

static inline size_t component_size(component_type type) {
    return type == FLOAT32 ? 4 : (size_t)1 << (type - INT8) / 2;
}

typedef struct accessor {
    item place;
    input bytes; /* from the first element on; with no name, all elements are zero */
    size_t count, width, stride;
    component_type type;
    bool normalized;
    struct accessor *sparse; /* NULL, or two: indices, and the values that go there */
    float *all;              /* kept by ph_accessor_pick */
} accessor;

/* The accessor that a member refers to, checked against its buffer; or NULL if it is left out. */
phong_status ph_accessor_find(document *doc, item object, const char *key, accessor **found);
/* Fails unless it has at least count elements, and from least to most components in each. */
phong_status ph_accessor_require(document *doc, const accessor *from, const char *use, size_t count,
                                 size_t least, size_t most);

/* The caller frees the results of these three, also on failure. */

/* The first count elements. */
phong_status ph_accessor_floats(document *doc, const accessor *from, size_t count, float **values);
/* The listed elements, in time that grows with their number once the accessor has been read. */
phong_status ph_accessor_pick(document *doc, accessor *from, const index_list *picks,
                              float **values);
/* All elements, which must be below limit. */
phong_status ph_accessor_indices(document *doc, const accessor *from, size_t limit,
                                 uint32_t **indices);

#endif
