/* A mesh's material, from its keys and maps. */
#ifndef PHONG_PYTHON_MATERIAL_H
#define PHONG_PYTHON_MATERIAL_H

#include "binding.h"

/* A converter to a phong_material. It takes the material's pairs of names and texts, and then a
 * tuple that has for each kind of map a texture's number, or 0, and the map's own pairs. */
int ph_py_material(PyObject *description, void *address);

#endif
