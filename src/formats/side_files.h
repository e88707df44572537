/* The files that a model names. A model may come from a stranger, so it gets only regular files
 * that lie, links resolved, under its own folder or the asset root; and images also from a sibling
 * folder with one of the usual names. */
#ifndef PHONG_FORMATS_SIDE_FILES_H
#define PHONG_FORMATS_SIDE_FILES_H

#include "formats/load.h"

typedef enum side_kind { SIDE_MATERIALS, SIDE_IMAGE } side_kind;
typedef enum side_state { SIDE_FOUND, SIDE_MISSING, SIDE_OUTSIDE, SIDE_IRREGULAR } side_state;

/* Lasts as long as the load. All the names of one file give the same side_file. */
typedef struct side_file {
    side_kind kind;
    side_state state;
    bool used;
    uint32_t texture; /* an image's number in the scene, or 0 */
    char path[];      /* the name as written, unless it was found */
} side_file;

/* Looks for a file, allowing for backslashes, wrong case and the author's own folders, and makes it
 * one of the scene's inputs, found or not. referrer is the side file that names it, or NULL. */
phong_status ph_side_find(model_load *load, const side_file *referrer, word name, side_kind kind,
                          side_file **file);

/* Whether ph_side_find would find the file; nothing is recorded. */
phong_status ph_side_exists(model_load *load, word name, side_kind kind, bool *exists);

/* Says that the picture needs the file. The first time, warns if it was not found. */
phong_status ph_side_use(model_load *load, side_file *file);

/* Refuses a root that is no folder. It may be NULL. */
phong_status ph_check_asset_root(const char *root, phong_error *error);

void ph_side_files_free(struct side_files *sides);

#endif
