/* A list of strings that it owns. */
#ifndef PHONG_BASE_NAMES_H
#define PHONG_BASE_NAMES_H

#include "phong.h"

typedef struct name_list {
    char **items;
    size_t count, capacity;
} name_list;

/* Copies name. False when memory runs out. */
bool ph_names_add(name_list *list, const char *name);
/* Drops all but the first count. */
void ph_names_truncate(name_list *list, size_t count);
void ph_names_free(name_list *list);

static inline phong_names names_of(const name_list *list) {
    return (phong_names){list->count, (const char *const *)list->items};
}

#endif
