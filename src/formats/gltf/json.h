/* The members of JSON objects. A wrong size or reference is an error. Any other value of the wrong
 * type gives way to its default, and earns the file one warning. */
#ifndef PHONG_FORMATS_GLTF_JSON_H
#define PHONG_FORMATS_GLTF_JSON_H

#include "formats/gltf/document.h"

static inline item root_of(const document *doc) { return (item){doc->root, LISTS, 0}; }

/* null counts as left out. */
item ph_json_member(item object, const char *key);
item ph_json_extension(item object, const char *name);
/* The member if it has one of the cJSON types, which are bits. */
item ph_json_typed(document *doc, item object, const char *key, int types);

static inline item first_in(item array) {
    array.json = array.json ? array.json->child : NULL;
    return array;
}

static inline item next_after(item element) {
    element.json = element.json->next;
    return element;
}

/* The first element of a member that is an array. */
item ph_json_first(document *doc, item object, const char *key);
const char *ph_json_string(document *doc, item object, const char *key, const char *fallback);
bool ph_json_flag(document *doc, item object, const char *key, bool fallback);
double ph_json_number(document *doc, item object, const char *key, double fallback);
/* Leaves values alone unless the member starts with count finite numbers. */
bool ph_json_numbers(document *doc, item object, const char *key, double *values, size_t count);

#define REQUIRED UINT64_MAX
/* A whole number from 0 to 2^48. fallback may be REQUIRED. */
phong_status ph_json_size(document *doc, item object, const char *key, uint64_t fallback,
                          uint64_t *size);

/* The entry of a list whose index a value gives. If the value is left out, so is the entry. */
phong_status ph_json_entry(document *doc, item index, list_name list, item *entry);

/* Whether a reference is left out, or is the -1 that some exporters write for that. */
static inline bool is_none(item object, const char *key) {
    const cJSON *index = ph_json_member(object, key).json;
    return !index || cJSON_GetNumberValue(index) == -1;
}

static inline phong_status follow(document *doc, item object, const char *key, list_name list,
                                  item *entry) {
    return ph_json_entry(doc, ph_json_member(object, key), list, entry);
}

static inline phong_status follow_required(document *doc, item object, const char *key,
                                           list_name list, item *entry) {
    TRY(follow(doc, object, key, list, entry));
    return entry->json ? PHONG_OK : FAIL_ITEM(doc, object, "\"%s\" is missing", key);
}

#endif
