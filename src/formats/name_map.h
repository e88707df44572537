/* Numbers looked up by name, in logarithmic time whatever the names. A zeroed map is empty. */
#ifndef PHONG_FORMATS_NAME_MAP_H
#define PHONG_FORMATS_NAME_MAP_H

#include "formats/word.h"

typedef struct name_map {
    void *tree;
    size_t count;
} name_map;

/* NULL if the name is not there. */
const size_t *ph_map_find(const name_map *map, word name);
/* Copies name. One that is there already keeps its value. False when memory runs out. */
bool ph_map_add(name_map *map, word name, size_t value);
void ph_map_free(name_map *map);

#endif
