/* OpenGL's own lighting, in which none of the arithmetic is ours. It knows only Gouraud shading and
 * Blinn's highlight. Vertex colours replace the diffuse colour, so that must be white. A spot light
 * must have a hard edge (inner equals outer) or fade from 0 to 90 degrees. */
#ifndef PHONG_PEER_FIXED_H
#define PHONG_PEER_FIXED_H

#include "peer/setup.h"

void fixed_function_use(const setup *values, bool vertex_colors);

#endif
