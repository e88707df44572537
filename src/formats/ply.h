/* The parts of the PLY reader: the header, the records that it describes, and their meaning. */
#ifndef PHONG_FORMATS_PLY_H
#define PHONG_FORMATS_PLY_H

#include "formats/load.h"

enum { MAX_PLY_PROPERTIES = 1024, MAX_PLY_NAME = 32 };

typedef enum ply_encoding {
    PLY_ASCII,
    PLY_LITTLE_ENDIAN,
    PLY_BIG_ENDIAN,
    PLY_UNKNOWN
} ply_encoding;

typedef enum ply_type {
    PLY_INT8,
    PLY_UINT8,
    PLY_INT16,
    PLY_UINT16,
    PLY_INT32,
    PLY_UINT32,
    PLY_INT64,
    PLY_UINT64,
    PLY_FLOAT32,
    PLY_FLOAT64,
    PLY_TYPES
} ply_type;

typedef struct ply_property {
    char name[MAX_PLY_NAME];
    bool is_list;
    ply_type type, count_type;
    /* Where it lies in the records of the present batch. */
    size_t offset, length; /* of its values: in bytes, and how many */
} ply_property;

typedef struct ply_element {
    char name[MAX_PLY_NAME];
    uint64_t count;
    LIST_OF(ply_property) properties;
} ply_element;

typedef struct ply_header {
    ply_encoding encoding;
    LIST_OF(ply_element) elements;
    index_list materials; /* the scene's, for each TextureFile comment */
    uint64_t body_offset, body_line;
} ply_header;

/* The header starts zeroed, and always needs freeing. */
phong_status ph_ply_read_header(model_load *load, ply_header *header);
void ph_ply_free_header(ply_header *header);

/* Neighbouring records of an element, whose lists are equally long. Those of text hold doubles. */
typedef struct ply_batch {
    const ply_element *element;
    ply_encoding encoding;
    const char *bytes;
    size_t stride, count;
    uint64_t line; /* of the first; 0 in a binary file */
} ply_batch;

typedef phong_status ply_consumer(void *context, const ply_batch *batch);

/* Checks the header's counts against the file's size. */
phong_status ph_ply_check_size(model_load *load, const ply_header *header);
/* Hands over every record, in order. */
phong_status ph_ply_read_body(model_load *load, ply_header *header, ply_consumer *consume,
                              void *context);

/* Writes a property's values for each record, from values + record * step on. */
void ph_ply_decode(const ply_batch *batch, const ply_property *property, double *values,
                   size_t step);

#endif
