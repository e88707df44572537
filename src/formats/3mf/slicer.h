/* What Bambu Studio, OrcaSlicer and PrusaSlicer keep beside the model. */
#ifndef PHONG_FORMATS_3MF_SLICER_H
#define PHONG_FORMATS_3MF_SLICER_H

#include "formats/3mf/model.h"

enum { MAX_FILAMENTS = 255 };

/* A piece of an object: a component of it, or in PrusaSlicer a run of its triangles. */
typedef struct volume {
    uint32_t id;          /* the component's object, or NO_INDEX */
    uint32_t first, last; /* triangles, or NO_INDEX */
    uint32_t filament;    /* from 1; 0 follows the object */
    bool hidden;          /* a modifier, a negative part, or a support blocker or enforcer */
} volume;

typedef struct sliced_object {
    uint32_t id, filament;
    LIST_OF(volume) volumes;
} sliced_object;

typedef struct spool {
    bool has_color;
    double rgba[4];
    uint32_t material; /* the scene's, once it is used */
} spool;

/* Zeroed if no slicer saved the file. */
typedef struct slicer_project {
    spool filaments[MAX_FILAMENTS];
    size_t filament_count;
    LIST_OF(sliced_object) objects;
    name_map object_ids, volume_ids;
    size_t plate_count;
    name_map plates;      /* from 1, by an object's id and its ordinal among its build items */
    uint32_t instance[2]; /* those two numbers, while they are being read */
} slicer_project;

/* Settings that cannot be read are a warning. */
phong_status ph_slicer_read(slicer_project *project, package *zip);
phong_status ph_slicer_read_filaments(slicer_project *project, package *zip);
void ph_slicer_free(slicer_project *project);

/* These two return NULL where the project says nothing. */
const sliced_object *ph_slicer_object(const slicer_project *project, uint32_t id);
/* For the mesh with the given id, which comes at that place among those of its owner. */
const volume *ph_slicer_volume(const slicer_project *project, const sliced_object *owner,
                               size_t place, uint32_t id);

/* Keeps the build items that are on a plate, as phong_load_options names it. */
phong_status ph_slicer_keep_plate(const slicer_project *project, model_load *load,
                                  reference_list *items);

#endif
