#include "batch/models.h"

#include "formats/readers.h"

#include <fts.h>
#include <stdio.h>
#include <sys/stat.h>

/* Paths are absolute until the root is known. */
typedef struct model_search {
    name_list *paths;
    const char *skipped;
    char common[PATH_MAX]; /* the deepest folder that holds every input */
    size_t inputs;
    bool is_absolute; /* an input is spelled as an absolute path */
    phong_error *error;
} model_search;

/* ---- Walking ---- */

/* Whether a link leads to a folder that holds the link, or the start of the walk. */
static bool leads_back(const FTSENT *entry, const char *real) {
    struct stat link;
    if (lstat(entry->fts_path, &link) != 0 || !S_ISLNK(link.st_mode))
        return false;
    char path[PATH_MAX], above[PATH_MAX];
    for (entry = entry->fts_parent; entry->fts_level >= FTS_ROOTLEVEL; entry = entry->fts_parent) {
        (void)snprintf(path, sizeof path, "%.*s/", (int)entry->fts_pathlen, entry->fts_path);
        if (ph_real_folder(path, above) && starts_with(above, real))
            return true;
    }
    return false;
}

static bool is_skipped_folder(const model_search *search, const FTSENT *entry) {
    char real[PATH_MAX];
    return ph_real_folder(entry->fts_path, real) &&
           (strcmp(real, search->skipped) == 0 || leads_back(entry, real));
}

static bool is_model(const FTSENT *entry) {
    struct stat status;
    if (entry->fts_info == FTS_DNR || entry->fts_info == FTS_ERR)
        return true;
    if (!ph_has_model_extension(entry->fts_name))
        return false;
    if (entry->fts_info == FTS_NS || entry->fts_info == FTS_SLNONE)
        return stat(entry->fts_path, &status) == 0 || errno != ELOOP;
    return entry->fts_info == FTS_F;
}

static phong_status visit(model_search *search, FTS *walk, FTSENT *entry) {
    if (entry->fts_level == FTS_ROOTLEVEL) {
        errno = entry->fts_errno;
        return errno ? FAIL_PATH(search->error, entry->fts_path, "read") : PHONG_OK;
    }
    if (entry->fts_name[0] == '.' || (entry->fts_info == FTS_D && is_skipped_folder(search, entry)))
        (void)fts_set(walk, entry, FTS_SKIP);
    else if (is_model(entry) && !ph_names_add(search->paths, entry->fts_path))
        return FAIL_MEMORY(search->error);
    return PHONG_OK;
}

static phong_status add_folder(model_search *search, char *folder) {
    FTS *walk = fts_open((char *[]){folder, NULL}, FTS_LOGICAL, NULL);
    if (!walk)
        return FAIL_PATH(search->error, folder, "read");
    phong_status status = PHONG_OK;
    for (FTSENT *entry; status == PHONG_OK && (entry = fts_read(walk));)
        status = visit(search, walk, entry);
    if (status == PHONG_OK && errno) /* the end of the walk clears it */
        status = FAIL_PATH(search->error, folder, "read");
    (void)fts_close(walk);
    return status;
}

/* ---- Inputs ---- */

static void narrow_common_folder(model_search *search, const char *path) {
    char *common = search->common;
    if (search->inputs++ == 0)
        (void)ph_concatenate(path, "", common);
    size_t same = 0;
    while (common[same] && common[same] == path[same])
        same++;
    while (common[same - 1] != '/')
        same--;
    common[same] = '\0';
}

static phong_status add_input(model_search *search, const char *given) {
    char path[PATH_MAX];
    struct stat status;
    if (!*given)
        return FAIL(search->error, PHONG_ERROR_ARGUMENT, "an input has an empty name");
    if (!ph_absolute_path(given, path))
        return FAIL_PATH(search->error, given, "read");
    const bool is_folder = stat(given, &status) == 0 && S_ISDIR(status.st_mode);
    if (is_folder && !ph_concatenate(path, "/", path))
        return FAIL_PATH(search->error, given, "read");
    search->is_absolute |= given[0] == '/';
    narrow_common_folder(search, path);
    if (is_folder)
        return add_folder(search, path);
    return ph_names_add(search->paths, path) ? PHONG_OK : FAIL_MEMORY(search->error);
}

static phong_status add_lines(model_search *search, FILE *list, const char *name) {
    static const char BYTE_ORDER_MARK[] = "\xef\xbb\xbf";
    char *line = NULL;
    size_t capacity = 0;
    phong_status status = PHONG_OK;
    for (ssize_t length; status == PHONG_OK && (length = getline(&line, &capacity, list)) > 0;) {
        const bool is_text = strlen(line) == (size_t)length;
        while (length > 0 && strchr("\r\n", line[length - 1]))
            line[--length] = '\0';
        const char *given = line + (starts_with(line, BYTE_ORDER_MARK) ? 3 : 0);
        if (!is_text)
            status =
                FAIL(search->error, PHONG_ERROR_FORMAT,
                     "%s: has zero bytes; a list is UTF-8 text with a path on each line", name);
        else if (given[strspn(given, " \t")])
            status = add_input(search, given);
    }
    if (status == PHONG_OK && !feof(list))
        status = FAIL_PATH(search->error, name, "read");
    free(line);
    return status;
}

static phong_status add_list(model_search *search, const char *path) {
    if (strcmp(path, "-") == 0)
        return add_lines(search, stdin, "standard input");
    FILE *list = fopen(path, "re");
    if (!list)
        return FAIL_PATH(search->error, path, "read");
    const phong_status status = add_lines(search, list, path);
    (void)fclose(list);
    return status;
}

/* ---- Names ---- */

/* The root is chosen from the inputs, never from what they hold, so that names stay as models come
 * and go. */
static const char *choose_root(const job_options *options, const model_search *search) {
    char here[PATH_MAX];
    if (options->batch.root)
        return options->batch.root;
    if (!options->batch.list && search->inputs == 1)
        return search->common;
    const bool is_here =
        !search->is_absolute && ph_real_folder(".", here) && starts_with(search->common, here);
    return is_here ? "." : search->common;
}

static int compare_names(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static void sort_without_repeats(name_list *names) {
    qsort(names->items, names->count, sizeof *names->items, compare_names);
    size_t kept = 1;
    for (size_t i = 1; i < names->count; i++) {
        if (strcmp(names->items[i], names->items[kept - 1]) == 0)
            free(names->items[i]);
        else
            names->items[kept++] = names->items[i];
    }
    names->count = kept;
}

static phong_status name_from_root(model_list *models, const char *root, phong_error *error) {
    char absolute[PATH_MAX], here[PATH_MAX];
    if (!ph_absolute_path(root, absolute) || !ph_concatenate(absolute, "/", absolute))
        return FAIL_PATH(error, root, "read");
    const size_t length = strlen(absolute);
    for (size_t i = 0; i < models->names.count; i++) {
        char *path = models->names.items[i];
        if (!starts_with(path, absolute))
            return FAIL(error, PHONG_ERROR_ARGUMENT, "%s is not under --root %s", path, root);
        memmove(path, path + length, strlen(path + length) + 1);
    }
    sort_without_repeats(&models->names);
    /* Messages are shorter from the current folder, but a path that starts with @ is a shape. */
    const bool is_here = ph_real_folder(".", here) && starts_with(absolute, here);
    const char *spelled = is_here ? absolute + strlen(here) : absolute;
    (void)ph_concatenate(*spelled && *spelled != '@' ? "" : "./", spelled, models->root);
    return PHONG_OK;
}

phong_status ph_find_models(const job_options *options, const char *skipped, model_list *models,
                            phong_error *error) {
    model_search search = {&models->names, skipped, .error = error};
    if (options->models.count == 0 && !options->batch.list)
        return FAIL(error, PHONG_ERROR_ARGUMENT, "name a folder, a file or a --list of models");
    for (size_t i = 0; i < options->models.count; i++)
        TRY(add_input(&search, options->models.items[i]));
    if (options->batch.list)
        TRY(add_list(&search, options->batch.list));
    if (models->names.count == 0)
        return FAIL(error, PHONG_ERROR_FILE, "found no models in the inputs");
    return name_from_root(models, choose_root(options, &search), error);
}

/* Whether a folder's name ends as a file of ours could, apart from any tildes. */
static bool looks_like_output(word folder) {
    while (folder.length > 0 && folder.at[folder.length - 1] == '~')
        folder.length--;
    const char *dot = memrchr(folder.at, '.', folder.length);
    return dot && word_among(word_between(dot + 1, folder.at + folder.length),
                             "png ppm jpg webp gif raw npy json jsonl part");
}

/* A tilde follows such folders, and files like "a.obj_mask" that have no model's extension. */
bool ph_output_stem(const char *name, char stem[PATH_MAX]) {
    char parts[PATH_MAX], *rest = parts;
    stem[0] = '\0';
    bool fits = ph_concatenate(name, "", parts);
    for (const char *part; fits && (part = strsep(&rest, "/"));) {
        const bool is_marked =
            rest ? looks_like_output(word_of(part)) : !ph_has_model_extension(part);
        fits = ph_concatenate(stem, part, stem) &&
               ph_concatenate(stem, is_marked ? "~" : "", stem) &&
               ph_concatenate(stem, rest ? "/" : "", stem);
    }
    return fits;
}
