/* What became of one model, and its form as a line of JSON. */
#ifndef PHONG_BATCH_RECORD_H
#define PHONG_BATCH_RECORD_H

#include "base/error.h"
#include "base/names.h"
#include "job/stages.h"

#define MANIFEST_VERSION 1

typedef enum model_outcome {
    OUTCOME_OK,
    OUTCOME_FAILED,
    OUTCOME_CRASHED,
    OUTCOME_TIMEOUT,
    OUTCOME_MEMORY,
    /* These two never reach a manifest. */
    OUTCOME_UNCHANGED, /* its earlier record still holds */
    OUTCOME_NO_SPACE,  /* the disk's fault, not the model's */
    OUTCOMES
} model_outcome;

#define MISSING_FILE (-1)

typedef struct file_stamp {
    char *path;
    int64_t bytes;     /* or MISSING_FILE */
    char modified[32]; /* seconds since 1970, as text that keeps nanoseconds; empty if unknown */
} file_stamp;

typedef struct stamp_list {
    file_stamp *items;
    size_t count, capacity;
} stamp_list;

/* Starts as all zero, and owns its strings. */
typedef struct model_record {
    char *model, *options;
    int attempt; /* from 1. Of a model's records, in whatever manifests, the highest holds */
    model_outcome outcome;
    phong_error error;
    double seconds;
    stage_times times; /* all 0 unless the options ask for statistics */
    name_list warnings;
    stamp_list inputs;  /* paths are from the root, or absolute */
    stamp_list outputs; /* paths are from the output folder */
} model_record;

/* Leaves it all zero. */
void ph_model_record_free(model_record *record);

/* Copies path into the stamp. False when memory runs out. */
bool ph_stamps_add(stamp_list *list, const char *path, file_stamp stamp);
void ph_stamps_free(stamp_list *list);

/* With its newline, for free(). NULL when memory runs out. */
char *ph_record_to_line(const model_record *record);

/* A damaged line is PHONG_ERROR_FORMAT, and one of another program or version
 * PHONG_ERROR_UNSUPPORTED. The caller frees the record, also after a failure. */
phong_status ph_record_from_line(const char *line, model_record *record, phong_error *error);

/* The model of a line, for free(), without reading the rest. NULL unless it starts as ours do. */
char *ph_peek_at_model(const char *line);

#endif
