/* OpenGL on Mesa's llvmpipe or on a GPU, with no display. */
#ifndef PHONG_PEER_CONTEXT_H
#define PHONG_PEER_CONTEXT_H

#include "phong.h"

/* Gives the calling thread a context, for the rest of the process. Call it once, before other
 * threads start, because Mesa takes its settings from the environment. */
phong_status opengl_start(int threads, phong_error *error);

/* Instead, on the GPU that CUDA numbers 0. */
phong_status opengl_start_on_gpu(phong_error *error);

const char *opengl_version(void);
const char *opengl_renderer(void);

/* glEnable or glDisable. */
void opengl_switch(unsigned capability, bool on);

/* Fails if any OpenGL call has failed since the last check. */
phong_status opengl_check(phong_error *error);

#endif
