/* A model part of a 3MF package, as its XML states it. */
#ifndef PHONG_FORMATS_3MF_MODEL_H
#define PHONG_FORMATS_3MF_MODEL_H

#include "formats/3mf/xml.h"

enum { MAX_LAYERS = 32 }; /* of multiproperties, and materials in a composite */

/* A build item or a component. */
typedef struct reference {
    uint32_t entry, id; /* of the part and the object */
    affine transform;
    struct object *target; /* NULL until it is looked up */
} reference;

typedef LIST_OF(reference) reference_list;

/* A group's id, and a place in it for each corner. NO_INDEX stands for what is left out. */
typedef struct triangle_properties {
    uint32_t group, indices[3];
} triangle_properties;

/* What placing an object involves, its components included. */
typedef struct object_size {
    uint64_t placements, triangles;
    size_t depth;
} object_size;

typedef struct object {
    struct model_part *part;
    const char *name; /* the part owns it */
    uint32_t id;
    uint32_t group, index; /* its own property, or NO_INDEX */
    bool is_other;         /* of type "other": not to be built */
    double_list positions;
    index_list corners;
    LIST_OF(triangle_properties) properties; /* of the first triangles */
    index_list painted;                      /* the triangles that a slicer has painted */
    byte_list paint;                         /* the code of each of those, and a NUL */
    reference_list components;

    object_size size; /* its depth is 0 until it has been measured */
    bool is_being_measured, has_mesh;
} object;

typedef enum group_kind {
    BASE_MATERIALS,
    COLOR_GROUP,
    TEXTURE,
    TEXTURE_COORDINATES,
    COMPOSITES,
    MULTIPROPERTIES
} group_kind;

/* How a corner looks: places in a mesh's arrays, or NO_INDEX, and the scene's material. */
typedef struct corner_look {
    uint32_t color, uv, material;
} corner_look;

typedef struct property {
    uint32_t material; /* of a base material: the scene's, once it is used */
    uint32_t mesh;     /* the last that used it, counting from 1 */
    corner_look look;  /* in that mesh */
} property;

/* Any resource but an object. */
typedef struct group {
    group_kind kind;
    LIST_OF(property) properties;
    double_list values; /* for each property: sRGB and alpha, u and v, shares, or indices */
    size_t width;       /* values for each property */
    name_list names;    /* of base materials; or a texture's path */
    uint32_t source;    /* the id of the coordinates' texture, or of the composites' materials */
    index_list members; /* the composites' places in that, or the ids of the layers */
    uint32_t multiplying_layers; /* a bit for each */
    phong_map map;               /* a texture's way of sampling */
    uint32_t materials[2];       /* the scene's, where the texture mixes and multiplies */
} group;

typedef struct model_part {
    uint32_t entry;
    double unit; /* in millimetres; 0 if there is no <model> */
    LIST_OF(object) objects;
    LIST_OF(group) groups;
    name_map object_ids, group_ids;
    reference_list items;
    char *unknown_extension; /* one that it requires, or NULL */
    phong_error error;       /* of reading it */
    name_list object_names;
} model_part;

/* Fills a part that has only its entry, and records a failure in it. Touches nothing else. */
void ph_part_read(model_part *part, package *zip, int thread);
void ph_part_free(model_part *part);
void ph_object_free_geometry(object *owner);

/* Handlers of the elements of groups. The reader's context is the part. */
phong_status ph_start_base_materials(xml_reader *xml);
phong_status ph_start_color_group(xml_reader *xml);
phong_status ph_start_texture(xml_reader *xml);
phong_status ph_start_texture_group(xml_reader *xml);
phong_status ph_start_composites(xml_reader *xml);
phong_status ph_start_multiproperties(xml_reader *xml);
phong_status ph_start_property(xml_reader *xml);

/* #RRGGBB or #RRGGBBAA, as values from 0 to 1. */
bool ph_parse_hex_color(word written, double rgba[4]);

#define LAST(list) (&(list).items[(list).count - 1])

#endif
