/* NumPy's .npy files, format version 1.0. */
#ifndef PHONG_IMAGE_NPY_H
#define PHONG_IMAGE_NPY_H

#include "image/bytes.h"

/* Replaces the contents of file with what goes before an array in C order, of rows by columns
 * items, or by columns by depth if that is above 1. type is like "f4". False when memory runs out.
 */
bool ph_npy_header(byte_buffer *file, const char *type, int rows, int columns, int depth);

#endif
