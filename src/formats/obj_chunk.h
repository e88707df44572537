/* What some lines of an OBJ file say, as far as can be told without the lines before them. */
#ifndef PHONG_FORMATS_OBJ_CHUNK_H
#define PHONG_FORMATS_OBJ_CHUNK_H

#include "formats/chunks.h"

typedef enum obj_attribute { OBJ_VERTEX, OBJ_NORMAL, OBJ_UV, OBJ_ATTRIBUTES } obj_attribute;

/* An index as the file writes it, and where. */
typedef struct obj_mention {
    int64_t index;
    size_t defined; /* items of its kind before it */
    uint64_t line;
} obj_mention;

/* The items of one kind, and the corners that refer to them. */
typedef struct obj_references {
    size_t defined;
    index_list indices;  /* from 0, or NO_INDEX; it ends with the last corner that has one */
    index_list relative; /* the corners whose index counts from the chunk's first item */
    obj_mention highest; /* of the positive indices */
    obj_mention lowest;  /* of the negative ones: that which reaches furthest before the chunk */
} obj_references;

typedef enum obj_event_kind {
    OBJ_FACES,  /* count of them, with value corners each */
    OBJ_GROUP,  /* value is the smoothing group */
    OBJ_USEMTL, /* from here on, value is the offset of a string in names */
    OBJ_MTLLIB,
    OBJ_UNKNOWN,
    OBJ_FREE_FORM,
    OBJ_SHORT_FACE,
    OBJ_EVENT_KINDS
} obj_event_kind;

typedef struct obj_event {
    obj_event_kind kind;
    size_t value, count;
    uint64_t line;
} obj_event;

typedef struct obj_chunk {
    double_list positions;
    float_list normals, uvs;
    color_list colors;
    obj_references references[OBJ_ATTRIBUTES];
    LIST_OF(obj_event) events;
    byte_list names;
} obj_chunk;

/* The two halves of a chunk_parser. */
phong_status ph_obj_parse_chunk(text *lines, void *result, phong_error *error);
void ph_obj_release_chunk(void *result);

/* The keywords of statements that draw nothing. */
#define OBJ_IGNORED                                                                                \
    "g o vp mg lod bevel c_interp d_interp usemap maplib shadow_obj trace_obj ctech stech cstype " \
    "deg bmat step curv2 parm trim hole scrv sp end con"

#endif
