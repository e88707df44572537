/* The smooth surfaces of a mesh, within which the samples of a pixel may share a shading. */
#ifndef PHONG_SCENE_SURFACES_H
#define PHONG_SCENE_SURFACES_H

#include "scene/draft.h"

/* For each primitive, in the scratch: its own number, or else a hash, with the top bit set, that it
 * has in common with its surface. NULL when memory runs out. */
const uint32_t *ph_label_surfaces(draft *work);

#endif
