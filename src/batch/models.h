/* The models of a batch, and the names that they have in its output folder. */
#ifndef PHONG_BATCH_MODELS_H
#define PHONG_BATCH_MODELS_H

#include "batch/paths.h"
#include "job/options.h"

typedef struct model_list {
    char root[PATH_MAX]; /* the folder that the output mirrors */
    name_list names;     /* paths from there: sorted, and each once */
} model_list;

/* Searches the inputs, except for the folder whose real path is skipped. What cannot be read counts
 * as a model, and fails in its turn. The caller frees the names, also after a failure. */
phong_status ph_find_models(const job_options *options, const char *skipped, model_list *models,
                            phong_error *error);

/* The start of the path of each of a model's outputs, from the output folder. No output of one
 * model is a file or folder of another. False, with errno set, if it is too long. */
bool ph_output_stem(const char *name, char stem[PATH_MAX]);

#endif
