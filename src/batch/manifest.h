/* The manifests of an output folder. A run reads them all, and adds lines to its shard's alone. */
#ifndef PHONG_BATCH_MANIFEST_H
#define PHONG_BATCH_MANIFEST_H

#include "batch/paths.h"
#include "batch/record.h"
#include "job/options.h"

#include <stdio.h>

/* Where the record that holds for a model is. */
typedef struct record_place {
    int attempt; /* 0 if it has none */
    uint32_t manifest;
    off_t offset;
} record_place;

/* Starts as all zero. */
typedef struct manifest_set {
    char path[PATH_MAX];    /* of the run's own */
    char scratch[PATH_MAX]; /* a folder for unfinished files, which goes with that manifest */
    FILE *own;              /* holds the lock; written through its descriptor */
    off_t size;             /* up to the end of its last whole line */
    name_list paths;
} manifest_set;

/* Waits until no other run has the shard's manifest, and says so on messages, which may be NULL.
 * Then clears away what killed runs have left. The caller closes the set, also after a failure. */
phong_status ph_manifests_open(manifest_set *set, const char *folder, job_shard shard,
                               FILE *messages, phong_error *error);
void ph_manifests_close(manifest_set *set);

/* Fills in a zeroed place for each of the sorted models. This comes before any line is added. */
phong_status ph_manifests_index(manifest_set *set, phong_names models, record_place *places,
                                phong_error *error);

/* The caller frees the record, also after a failure. With no place, it stays all zero. */
phong_status ph_manifests_read(const manifest_set *set, record_place place, model_record *record,
                               phong_error *error);

/* Adds the whole line or none of it. */
phong_status ph_manifests_append(manifest_set *set, const model_record *record, phong_error *error);

#endif
