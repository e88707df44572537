/* The two forms of STL. Facet normals are often zero or wrong, so neither reads them. */
#ifndef PHONG_FORMATS_STL_H
#define PHONG_FORMATS_STL_H

#include "formats/readers.h"

enum { STL_HEADER_BYTES = 84 }; /* of a binary file */

phong_status ph_read_ascii_stl(model_load *load);
phong_status ph_read_binary_stl(model_load *load);

#endif
