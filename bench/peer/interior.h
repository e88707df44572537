/* A closed hall of arcaded rooms, furnished with crates and pots, in five textures. */
#ifndef PHONG_PEER_INTERIOR_H
#define PHONG_PEER_INTERIOR_H

#include "peer/world.h"

/* It stays in the open when phong_turn_camera moves it. */
extern const phong_camera interior_camera;

/* Every part gets the material. Call world_free afterwards, even if it fails. */
phong_status interior_generate(const phong_material *material, int texture_side, world *hall,
                               phong_error *error);

#endif
