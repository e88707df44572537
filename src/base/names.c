#include "base/names.h"

#include "base/memory.h"

#include <string.h>

bool ph_names_add(name_list *list, const char *name) {
    if (!RESERVE(list->items, list->capacity, list->count + 1))
        return false;
    char *copy = ph_alloc_copy(name, strlen(name) + 1, 1);
    if (copy)
        list->items[list->count++] = copy;
    return copy != NULL;
}

void ph_names_truncate(name_list *list, size_t count) {
    while (list->count > count)
        free(list->items[--list->count]);
}

void ph_names_free(name_list *list) {
    ph_names_truncate(list, 0);
    free(list->items);
    *list = (name_list){0};
}
