#include "batch/record.h"

#include "base/memory.h"
#include "batch/json_text.h"
#include "batch/paths.h"

#include <math.h>
#include <stdio.h>

static const char *const OUTCOME_NAMES[OUTCOMES] = {"ok",     "failed",    "crashed", "timeout",
                                                    "memory", "unchanged", "no space"};

bool ph_stamps_add(stamp_list *list, const char *path, file_stamp stamp) {
    if (!RESERVE(list->items, list->capacity, list->count + 1))
        return false;
    stamp.path = strdup(path);
    if (stamp.path)
        list->items[list->count++] = stamp;
    return stamp.path;
}

void ph_stamps_free(stamp_list *list) {
    for (size_t i = 0; i < list->count; i++)
        free(list->items[i].path);
    free(list->items);
    *list = (stamp_list){0};
}

void ph_model_record_free(model_record *record) {
    free(record->model);
    free(record->options);
    ph_names_free(&record->warnings);
    ph_stamps_free(&record->inputs);
    ph_stamps_free(&record->outputs);
    *record = (model_record){0};
}

/* ---- Writing: these return false when memory runs out ---- */

static bool put_text(cJSON *object, const char *key, const char *text) {
    return cJSON_AddItemToObjectCS(object, key, ph_json_of_text(text));
}

static bool put_number(cJSON *object, const char *key, double number) {
    return cJSON_AddItemToObjectCS(object, key, cJSON_CreateNumber(number));
}

static bool put_warnings(cJSON *object, const name_list *warnings) {
    cJSON *array = cJSON_AddArrayToObject(object, "warnings");
    for (size_t i = 0; array && i < warnings->count; i++)
        if (!cJSON_AddItemToArray(array, ph_json_of_text(warnings->items[i])))
            return false;
    return array;
}

static bool put_stamps(cJSON *object, const char *key, const stamp_list *stamps) {
    cJSON *array = cJSON_AddArrayToObject(object, key);
    for (size_t i = 0; array && i < stamps->count; i++) {
        const file_stamp *stamp = &stamps->items[i];
        cJSON *item = cJSON_CreateObject();
        if (!cJSON_AddItemToArray(array, item) || !put_text(item, "path", stamp->path) ||
            (stamp->bytes != MISSING_FILE && !put_number(item, "bytes", (double)stamp->bytes)) ||
            (*stamp->modified && !put_text(item, "modified", stamp->modified)))
            return false;
    }
    return array;
}

static double to_microseconds(double seconds) { return round(1e6 * seconds) / 1e6; }

static bool put_times(cJSON *object, const stage_times *times) {
    if (times->seconds[STAGE_LOAD] == 0)
        return true;
    cJSON *stages = cJSON_AddObjectToObject(object, "stages");
    for (int i = 0; stages && i < STAGES; i++)
        if (!put_number(stages, PH_STAGE_NAMES[i], to_microseconds(times->seconds[i])))
            return false;
    return stages;
}

static bool put_record(cJSON *object, const model_record *record) {
    return put_number(object, "version", MANIFEST_VERSION) &&
           put_text(object, "model", record->model) &&
           put_text(object, "outcome", OUTCOME_NAMES[record->outcome]) &&
           (!*record->error.message || put_text(object, "error", record->error.message)) &&
           put_warnings(object, &record->warnings) &&
           put_number(object, "seconds", to_microseconds(record->seconds)) &&
           put_times(object, &record->times) && put_number(object, "attempt", record->attempt) &&
           put_text(object, "options", record->options) &&
           put_stamps(object, "inputs", &record->inputs) &&
           put_stamps(object, "outputs", &record->outputs);
}

char *ph_record_to_line(const model_record *record) {
    cJSON *object = cJSON_CreateObject();
    char *json = object && put_record(object, record) ? cJSON_PrintUnformatted(object) : NULL;
    char *line = NULL;
    if (json && asprintf(&line, "%s\n", json) < 0)
        line = NULL;
    cJSON_free(json);
    cJSON_Delete(object);
    return line;
}

/* ---- Reading: these return false for what is damaged ---- */

static const cJSON *member(const cJSON *object, const char *key) {
    return cJSON_GetObjectItemCaseSensitive(object, key);
}

static double get_number(const cJSON *object, const char *key, double most, double otherwise) {
    const double number = cJSON_GetNumberValue(member(object, key));
    return number >= 0 && number <= most ? number : otherwise;
}

/* Empty if it is not there. */
static void get_text(const cJSON *object, const char *key, char *text, size_t size) {
    char *found = ph_text_of_json(member(object, key));
    (void)snprintf(text, size, "%s", found ? found : "");
    free(found);
}

static bool get_outcome(const cJSON *object, model_outcome *outcome) {
    const char *name = cJSON_GetStringValue(member(object, "outcome"));
    for (*outcome = 0; name && *outcome < OUTCOMES; ++*outcome)
        if (strcmp(name, OUTCOME_NAMES[*outcome]) == 0)
            return true;
    return false;
}

static bool get_warnings(const cJSON *array, name_list *warnings) {
    bool is_sound = cJSON_IsArray(array);
    for (const cJSON *item = is_sound ? array->child : NULL; item && is_sound; item = item->next) {
        char *warning = ph_text_of_json(item);
        is_sound = warning && ph_names_add(warnings, warning);
        free(warning);
    }
    return is_sound;
}

static bool get_stamps(const cJSON *array, stamp_list *stamps) {
    bool is_sound = cJSON_IsArray(array);
    for (const cJSON *item = is_sound ? array->child : NULL; item && is_sound; item = item->next) {
        file_stamp stamp = {.bytes = (int64_t)get_number(item, "bytes", 0x1p53, MISSING_FILE)};
        char path[PATH_MAX];
        get_text(item, "path", path, sizeof path);
        get_text(item, "modified", stamp.modified, sizeof stamp.modified);
        is_sound = *path && ph_stamps_add(stamps, path, stamp);
    }
    return is_sound;
}

static bool get_record(const cJSON *object, model_record *record) {
    record->model = ph_text_of_json(member(object, "model"));
    record->options = ph_text_of_json(member(object, "options"));
    record->attempt = (int)get_number(object, "attempt", INT_MAX - 1, 0);
    record->seconds = get_number(object, "seconds", INFINITY, 0);
    for (int i = 0; i < STAGES; i++)
        record->times.seconds[i] =
            get_number(member(object, "stages"), PH_STAGE_NAMES[i], INFINITY, 0);
    get_text(object, "error", record->error.message, sizeof record->error.message);
    return record->model && record->options && get_outcome(object, &record->outcome) &&
           get_warnings(member(object, "warnings"), &record->warnings) &&
           get_stamps(member(object, "inputs"), &record->inputs) &&
           get_stamps(member(object, "outputs"), &record->outputs);
}

phong_status ph_record_from_line(const char *line, model_record *record, phong_error *error) {
    cJSON *object = cJSON_ParseWithOpts(line, NULL, true);
    const double version = get_number(object, "version", INFINITY, 0);
    phong_status status = PHONG_OK;
    if (version > MANIFEST_VERSION)
        status = FAIL(error, PHONG_ERROR_UNSUPPORTED,
                      "has format version %g, but this phong reads only version %d; upgrade it",
                      version, MANIFEST_VERSION);
    else if (cJSON_IsObject(object) && version == 0)
        status = FAIL(error, PHONG_ERROR_UNSUPPORTED,
                      "is not a manifest of phong's; choose another output folder");
    else if (!get_record(object, record))
        status = FAIL(error, PHONG_ERROR_FORMAT, "has a damaged line");
    cJSON_Delete(object);
    return status;
}

char *ph_peek_at_model(const char *line) {
    static const char START[] = "{\"version\":1,\"model\":";
    _Static_assert(MANIFEST_VERSION == 1, "START spells the version");
    if (!starts_with(line, START))
        return NULL;
    cJSON *string = cJSON_Parse(line + strlen(START));
    char *model = ph_text_of_json(string);
    cJSON_Delete(string);
    return model;
}
