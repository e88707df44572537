/* The benchmarks that need a large machine. Each prints a Markdown table. */
#ifndef PHONG_BENCH_DEVICES_H
#define PHONG_BENCH_DEVICES_H

#include "peer/subjects.h"

enum { MAX_BATCH = 256 };

/* Views from all round a subject, and room for their pictures. */
typedef struct view_batch {
    const phong_scene *scene;
    size_t count, picture_bytes;
    phong_camera cameras[MAX_BATCH];
    phong_view views[MAX_BATCH];
    phong_passes passes[MAX_BATCH];
} view_batch;

/* first has a size and samples. */
phong_status make_batch(const subject *wanted, subject_stage *made, phong_view first, size_t count,
                        view_batch *batch, phong_error *error);
/* Sends its pictures, one after another, to a block of memory. */
void aim_batch(view_batch *batch, uint8_t *pixels);

/* filters ends with NULL; a case runs if its name holds them all. */
bool is_wanted(char *const *filters, const char *name);

/* The CPU back end on 1, 2, 4, ... threads. */
phong_status bench_threads(char *const *filters, phong_error *error);
/* The CUDA back end against NVIDIA's OpenGL. Without a GPU, it only says so. */
phong_status bench_cuda(char *const *filters, phong_error *error);

#endif
