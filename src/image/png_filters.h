/* Undoes the filters of PNG rows that have 8 bits of RGB or RGBA. */
#ifndef PHONG_IMAGE_PNG_FILTERS_H
#define PHONG_IMAGE_PNG_FILTERS_H

#include "phong.h"

enum { ROWS_AT_ONCE = 4 };

/* Fills up to ROWS_AT_ONCE rows of a packed image, whose earlier rows are complete. filtered has
 * those rows, each after the number of its filter, and one more byte. False for an unknown filter.
 */
bool ph_unfilter_rows(const uint8_t *filtered, size_t pixel_bytes, const phong_image *image,
                      size_t first, size_t count);

#endif
