/* A pixel's working as text. */
#ifndef PHONG_JOB_WORKING_H
#define PHONG_JOB_WORKING_H

#include "phong.h"

/* Lines for people, or one JSON object. For free(); NULL when memory runs out. */
char *ph_working_text(const phong_pixel_working *working, const phong_scene *scene, int x, int y,
                      bool json);

#endif
