#include "formats/gltf/json.h"

#include "formats/number.h"

/* Members are a linked list, which is searched for each use of a shared object. glTF's own objects
 * have a few dozen at most. */
enum { MAX_MEMBERS = 256 };

item ph_json_member(item object, const char *key) {
    const cJSON *child = cJSON_IsObject(object.json) ? object.json->child : NULL;
    object.json = NULL;
    for (int seen = 0; child && !object.json && seen < MAX_MEMBERS; seen++, child = child->next)
        if (child->string[0] == key[0] && strcmp(child->string, key) == 0 && !cJSON_IsNull(child))
            object.json = child;
    return object;
}

item ph_json_extension(item object, const char *name) {
    return ph_json_member(ph_json_member(object, "extensions"), name);
}

static void ignore(document *doc, item *member) {
    if (!doc->mistyped.json)
        doc->mistyped = *member;
    member->json = NULL;
}

item ph_json_typed(document *doc, item object, const char *key, int types) {
    item member = ph_json_member(object, key);
    if (member.json && !(member.json->type & types))
        ignore(doc, &member);
    return member;
}

item ph_json_first(document *doc, item object, const char *key) {
    return first_in(ph_json_typed(doc, object, key, cJSON_Array));
}

const char *ph_json_string(document *doc, item object, const char *key, const char *fallback) {
    const item member = ph_json_typed(doc, object, key, cJSON_String);
    return member.json ? member.json->valuestring : fallback;
}

bool ph_json_flag(document *doc, item object, const char *key, bool fallback) {
    const item member = ph_json_typed(doc, object, key, cJSON_True | cJSON_False);
    return member.json ? cJSON_IsTrue(member.json) : fallback;
}

static bool is_finite_number(const cJSON *value) { return isfinite(cJSON_GetNumberValue(value)); }

double ph_json_number(document *doc, item object, const char *key, double fallback) {
    item member = ph_json_member(object, key);
    if (member.json && !is_finite_number(member.json))
        ignore(doc, &member);
    return member.json ? member.json->valuedouble : fallback;
}

bool ph_json_numbers(document *doc, item object, const char *key, double *values, size_t count) {
    item member = ph_json_typed(doc, object, key, cJSON_Array);
    if (!member.json)
        return false;
    const cJSON *element = member.json->child;
    for (size_t i = 0; i < count; i++, element = element->next)
        if (!element || !is_finite_number(element)) {
            ignore(doc, &member);
            return false;
        }
    element = member.json->child;
    for (size_t i = 0; i < count; i++, element = element->next)
        values[i] = element->valuedouble;
    return true;
}

phong_status ph_json_size(document *doc, item object, const char *key, uint64_t fallback,
                          uint64_t *size) {
    const item member = ph_json_member(object, key);
    *size = fallback;
    if (!member.json)
        return fallback == REQUIRED ? FAIL_ITEM(doc, object, "\"%s\" is missing", key) : PHONG_OK;
    if (!is_whole_below(cJSON_GetNumberValue(member.json), 0x1p48))
        return FAIL_ITEM(doc, object, "\"%s\" is not a whole number from 0 to 2^48", key);
    *size = (uint64_t)member.json->valuedouble;
    return PHONG_OK;
}

phong_status ph_json_entry(document *doc, item index, list_name list, item *entry) {
    *entry = (item){NULL, list, 0};
    if (!index.json)
        return PHONG_OK;
    if (!cJSON_IsNumber(index.json))
        return FAIL_ITEM(doc, index, "an index into \"%s\" is not a number", ph_list_key(list));
    const size_t count = doc->lists[list].count;
    if (!is_whole_below(index.json->valuedouble, (double)count))
        return FAIL_ITEM(doc, index, "uses %s[%.15g], but there %s %zu", ph_list_key(list),
                         index.json->valuedouble, count == 1 ? "is" : "are", count);
    *entry = doc->lists[list].items[(size_t)index.json->valuedouble];
    return PHONG_OK;
}
