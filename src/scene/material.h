#ifndef PHONG_SCENE_MATERIAL_H
#define PHONG_SCENE_MATERIAL_H

#include "base/error.h"

/* These refuse what a caller cannot have meant. name says whose colour it is. */
phong_status ph_check_color(phong_color color, const char *name, phong_error *error);
phong_status ph_check_material(const phong_material *material, phong_error *error);

/* base, with the PHONG_SET_* fields of changes. */
phong_material ph_override_material(phong_material base, const phong_material *changes,
                                    unsigned fields);

#endif
