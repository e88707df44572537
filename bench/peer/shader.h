/* The reflection model in GLSL, compiled for just what one mesh and view use. */
#ifndef PHONG_PEER_SHADER_H
#define PHONG_PEER_SHADER_H

#include "peer/setup.h"
#include "peer/world.h"

#include <GL/gl.h>

/* Fills in a program that is new from glCreateProgram. */
phong_status shader_build(GLuint program, const world_part *part, const phong_view *view,
                          bool two_sided, phong_error *error);

/* Makes the program current, with these uniforms. */
void shader_use(GLuint program, const setup *values);

#endif
