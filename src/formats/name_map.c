#include "formats/name_map.h"

#include <search.h>

typedef struct map_entry {
    word name;
    size_t value;
    char letters[];
} map_entry;

static int compare_entries(const void *first, const void *second) {
    const word a = ((const map_entry *)first)->name, b = ((const map_entry *)second)->name;
    if (a.length != b.length)
        return a.length < b.length ? -1 : 1;
    return memcmp(a.at, b.at, a.length);
}

const size_t *ph_map_find(const name_map *map, word name) {
    const map_entry key = {.name = name};
    map_entry *const *found = tfind(&key, &map->tree, compare_entries);
    return found ? &(*found)->value : NULL;
}

bool ph_map_add(name_map *map, word name, size_t value) {
    if (ph_map_find(map, name))
        return true;
    map_entry *fresh = ph_alloc(1, sizeof(map_entry) + name.length);
    if (!fresh)
        return false;
    fresh->name = (word){memcpy(fresh->letters, name.at, name.length), name.length};
    fresh->value = value;
    void *owned = fresh;
    if (!tsearch(owned, &map->tree, compare_entries)) {
        free(owned);
        return false;
    }
    map->count++;
    return true;
}

void ph_map_free(name_map *map) {
    tdestroy(map->tree, free);
    *map = (name_map){0};
}
