#include "batch/manifest.h"

#include "image/output.h"

#include <dirent.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

/* ---- Opening ---- */

static bool name_scratch(const char *manifest, char scratch[PATH_MAX]) {
    return ph_path_beside(manifest, ".", scratch) &&
           ph_concatenate(scratch, basename(manifest), scratch) &&
           ph_concatenate(scratch, ".part", scratch);
}

static void remove_scratch(const char *scratch) {
    ph_empty_folder(scratch);
    (void)remove(scratch);
}

/* The scratch folder of a manifest that nobody has locked is a killed run's. */
static void remove_abandoned_scratch(const char *manifest) {
    char scratch[PATH_MAX];
    if (!name_scratch(manifest, scratch) || access(scratch, F_OK) != 0)
        return;
    const int descriptor = open(manifest, O_RDWR | O_CLOEXEC);
    if (descriptor < 0)
        return;
    if (flock(descriptor, LOCK_EX | LOCK_NB) == 0)
        remove_scratch(scratch);
    (void)close(descriptor);
}

static int is_manifest(const struct dirent *entry) {
    return strcmp(entry->d_name, "manifest.jsonl") == 0 ||
           fnmatch("manifest-[0-9]*-of-*[0-9].jsonl", entry->d_name, 0) == 0;
}

static phong_status list_manifests(manifest_set *set, const char *folder, phong_error *error) {
    struct dirent **entries = NULL;
    const int count = scandir(folder, &entries, is_manifest, alphasort);
    phong_status status = count < 0 ? FAIL_PATH(error, folder, "read") : PHONG_OK;
    for (int i = 0; i < count; i++) {
        char path[PATH_MAX];
        if (ph_concatenate(folder, entries[i]->d_name, path) && ph_names_add(&set->paths, path))
            remove_abandoned_scratch(path);
        else
            status = FAIL_PATH(error, folder, "read");
        free(entries[i]);
    }
    free(entries);
    return status;
}

/* A file system that has no locks is used without. */
static phong_status lock(const manifest_set *set, FILE *messages, phong_error *error) {
    if (flock(fileno(set->own), LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK)
        return PHONG_OK;
    if (messages)
        (void)fprintf(messages, "phong: waiting for the run that has %s\n", basename(set->path));
    return flock(fileno(set->own), LOCK_EX) == 0 ? PHONG_OK : FAIL_PATH(error, set->path, "lock");
}

phong_status ph_manifests_open(manifest_set *set, const char *folder, job_shard shard,
                               FILE *messages, phong_error *error) {
    char name[64] = "manifest.jsonl", scratch[PATH_MAX];
    if (shard.count > 1)
        (void)snprintf(name, sizeof name, "manifest-%d-of-%d.jsonl", shard.index, shard.count);
    if (!ph_concatenate(folder, name, set->path) || !name_scratch(set->path, scratch))
        return FAIL_PATH(error, folder, "write");
    const int descriptor =
        open(set->path, O_RDWR | O_CREAT | O_APPEND | O_NOFOLLOW | O_CLOEXEC, DEFFILEMODE);
    if (descriptor < 0)
        return FAIL_PATH(error, set->path, "write");
    set->own = fdopen(descriptor, "a");
    if (!set->own) {
        (void)close(descriptor);
        return FAIL_MEMORY(error);
    }
    TRY(lock(set, messages, error));
    remove_scratch(scratch);
    (void)ph_concatenate(scratch, "", set->scratch);
    return list_manifests(set, folder, error);
}

void ph_manifests_close(manifest_set *set) {
    if (*set->scratch)
        remove_scratch(set->scratch);
    if (set->own)
        (void)fclose(set->own);
    ph_names_free(&set->paths);
}

/* ---- Reading ---- */

typedef struct indexer {
    phong_names models;
    record_place *places;
    record_place line; /* the one that is being read */
} indexer;

static int compare_with_name(const void *name, const void *item) {
    return strcmp(name, *(const char *const *)item);
}

static record_place *place_of(const indexer *self, const char *model) {
    const char *const *names = self->models.items;
    const char *const *found =
        bsearch(model, names, self->models.count, sizeof *names, compare_with_name);
    return found ? &self->places[found - names] : NULL;
}

/* Most lines in a shared folder are of other shards' models, and not worth parsing. */
static bool is_of_other_model(const indexer *self, const char *line) {
    char *model = ph_peek_at_model(line);
    const bool is_other = model && !place_of(self, model);
    free(model);
    return is_other;
}

/* A damaged line counts for nothing, so its model is done again. */
static phong_status index_line(indexer *self, const char *line, bool is_whole, phong_error *error) {
    if (is_of_other_model(self, line))
        return PHONG_OK;
    model_record record = {0};
    const phong_status status = ph_record_from_line(line, &record, error);
    record_place *place = status == PHONG_OK && is_whole ? place_of(self, record.model) : NULL;
    if (place && record.attempt > place->attempt)
        *place = (record_place){record.attempt, self->line.manifest, self->line.offset};
    ph_model_record_free(&record);
    return status == PHONG_ERROR_FORMAT ? PHONG_OK : status;
}

/* Leaves the offset at the end of the last whole line. */
static phong_status index_manifest(indexer *self, const char *path, phong_error *error) {
    FILE *file = fopen(path, "re");
    if (!file)
        return FAIL_PATH(error, path, "read");
    char *line = NULL;
    size_t capacity = 0;
    phong_status status = PHONG_OK;
    for (ssize_t length; status == PHONG_OK && (length = getline(&line, &capacity, file)) > 0;) {
        const bool is_whole = line[length - 1] == '\n';
        status = index_line(self, line, is_whole, error);
        self->line.offset += is_whole ? length : 0;
    }
    if (status != PHONG_OK)
        status = FAIL_IN(error, status, path);
    else if (!feof(file))
        status = FAIL_PATH(error, path, "read");
    free(line);
    (void)fclose(file);
    return status;
}

phong_status ph_manifests_index(manifest_set *set, phong_names models, record_place *places,
                                phong_error *error) {
    for (uint32_t i = 0; i < set->paths.count; i++) {
        indexer self = {models, .line.manifest = i};
        self.places = places;
        TRY(index_manifest(&self, set->paths.items[i], error));
        if (strcmp(set->paths.items[i], set->path) == 0)
            set->size = self.line.offset;
    }
    const int descriptor = fileno(set->own);
    if (lseek(descriptor, 0, SEEK_END) > set->size && ftruncate(descriptor, set->size) != 0)
        return FAIL_PATH(error, set->path, "write");
    return PHONG_OK;
}

phong_status ph_manifests_read(const manifest_set *set, record_place place, model_record *record,
                               phong_error *error) {
    if (place.attempt == 0)
        return PHONG_OK;
    const char *path = set->paths.items[place.manifest];
    FILE *file = fopen(path, "re");
    if (!file)
        return FAIL_PATH(error, path, "read");
    char *line = NULL;
    size_t capacity = 0;
    phong_status status = PHONG_OK;
    if (fseeko(file, place.offset, SEEK_SET) != 0 || getline(&line, &capacity, file) <= 0 ||
        ph_record_from_line(line, record, NULL) != PHONG_OK)
        status = FAIL(error, PHONG_ERROR_FILE, "%s: cannot read a line again", path);
    free(line);
    (void)fclose(file);
    return status;
}

/* ---- Writing ---- */

phong_status ph_manifests_append(manifest_set *set, const model_record *record,
                                 phong_error *error) {
    char *line = ph_record_to_line(record);
    if (!line)
        return FAIL_MEMORY(error);
    output_file file = {.name = set->path, .descriptor = fileno(set->own)};
    const phong_status status = ph_output_write(&file, line, strlen(line), error);
    if (status == PHONG_OK)
        set->size += (off_t)strlen(line);
    else
        (void)!ftruncate(file.descriptor, set->size);
    free(line);
    return status;
}
