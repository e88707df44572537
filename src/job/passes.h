/* What a view shows, pass by pass, and each pass as the bytes of a file. */
#ifndef PHONG_JOB_PASSES_H
#define PHONG_JOB_PASSES_H

#include "job/options.h"

/* One pass of one view, top row first with no gaps. */
typedef struct pass_pixels {
    job_pass pass;
    void *data;
    int width, height;
} pass_pixels;

/* A file is its head and then its body, which is borrowed from the pixels. */
typedef struct file_parts {
    byte_buffer head;
    const void *body;
    size_t body_size;
} file_parts;

size_t ph_pass_pixel_bytes(job_pass pass);

/* What follows a view's name, such as "_depth.npy"; NULL where the output's own extension does. */
const char *ph_pass_ending(const job_options *options, job_pass pass);

/* Whether the output is a .npy file. */
bool ph_names_array(const job_options *options);

/* Has the renderer draw into the pixels. */
void ph_pass_attach(const pass_pixels *pixels, phong_passes *targets);

/* Reuses the memory of the file's head. */
phong_status ph_pass_encode(const pass_pixels *pixels, const job_options *options, pool *workers,
                            file_parts *file, phong_error *error);

#endif
