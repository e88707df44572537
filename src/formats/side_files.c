#include "formats/side_files.h"

#include "formats/paths.h"

#include <errno.h>
#include <stdio.h>
#include <sys/stat.h>

enum {
    MAX_SIDE_NAMES = 100000,
    MAX_KEPT_FOLDERS = 3 /* of a path that leads nowhere, the last ones are tried near the model */
};

static const char *const IMAGE_FOLDERS[] = {"textures/", "texture/", "images/", "maps/",
                                            "materials/"};

typedef struct side_files {
    char home[PATH_MAX + 1], root[PATH_MAX + 1]; /* links resolved, ending in '/'; or empty */
    folder_index folders;
    name_map by_name[2], by_file[2]; /* for each kind, places in files */
    LIST_OF(void *) files;
} side_files;

/* One look for a file. */
typedef struct search {
    side_files *sides;
    side_kind kind;
    side_state state;
    word bases[3]; /* the referrer's folder, the model's and the asset root */
    size_t base_count;
    char name[PATH_MAX], path[PATH_MAX], real_path[PATH_MAX];
} search;

static void resolve_folder(const char *folder, char resolved[PATH_MAX + 1]) {
    if (!realpath(folder, resolved))
        resolved[0] = 0;
    else if (resolved[1])
        memcpy(resolved + strlen(resolved), "/", 2);
}

phong_status ph_check_asset_root(const char *root, phong_error *error) {
    struct stat status;
    const int cause = !root                      ? 0
                      : stat(root, &status) != 0 ? errno
                      : S_ISDIR(status.st_mode)  ? 0
                                                 : ENOTDIR;
    if (cause)
        return FAIL(error, PHONG_ERROR_FILE, "%s: cannot be the asset root: %s", root,
                    strerror(cause));
    return PHONG_OK;
}

static phong_status prepare(model_load *load) {
    if (load->sides)
        return PHONG_OK;
    side_files *sides = load->sides = ph_alloc_zeroed(1, sizeof *sides);
    NEED(sides);
    char folder[PATH_MAX];
    if (load->path && ph_path_join(ph_path_folder(load->path), ".", folder))
        resolve_folder(folder, sides->home);
    /* /dev/stdin and /dev/fd/3 stand for files that lie elsewhere. */
    if (strcmp(sides->home, "/dev/") == 0 || strncmp(sides->home, "/proc/", 6) == 0)
        sides->home[0] = 0;
    if (load->options.asset_root)
        resolve_folder(load->options.asset_root, sides->root);
    return PHONG_OK;
}

static bool lies_under(const char *path, word folder) {
    return folder.length && strncmp(path, folder.at, folder.length) == 0;
}

static bool is_allowed(const side_files *sides, const char *real_path, side_kind kind) {
    word parent = word_of(sides->home);
    if (lies_under(real_path, parent) || lies_under(real_path, word_of(sides->root)))
        return true;
    if (kind != SIDE_IMAGE || parent.length <= 1)
        return false;
    do
        parent.length--;
    while (parent.at[parent.length - 1] != '/');
    if (!lies_under(real_path, parent))
        return false;
    for (size_t i = 0; i < COUNT_OF(IMAGE_FOLDERS); i++)
        if (word_starts(word_of(real_path + parent.length), IMAGE_FOLDERS[i]))
            return true;
    return false;
}

/* Tries base/folder/name, unless the file has been found already. */
static phong_status try_path(search *look, word base, const char *folder, const char *name) {
    char relative[PATH_MAX];
    if (look->state == SIDE_FOUND || !ph_path_join(word_of(folder), name, relative) ||
        !ph_path_join(base, relative, look->path))
        return PHONG_OK;
    TRY(ph_path_match_case(&look->sides->folders, look->path, base.length));
    struct stat facts;
    if (stat(look->path, &facts) != 0 || !realpath(look->path, look->real_path))
        return PHONG_OK;
    if (!is_allowed(look->sides, look->real_path, look->kind))
        look->state = SIDE_OUTSIDE;
    else
        look->state = S_ISREG(facts.st_mode) ? SIDE_FOUND : SIDE_IRREGULAR;
    return PHONG_OK;
}

static phong_status try_bases(search *look, const char *folder, const char *name) {
    for (size_t i = 0; i < look->base_count; i++)
        TRY(try_path(look, look->bases[i], folder, name));
    return PHONG_OK;
}

/* Tries ever shorter ends of the name, and then the usual folders of images. */
static phong_status try_elsewhere(search *look) {
    const char *ends[MAX_KEPT_FOLDERS + 1] = {look->name};
    size_t count = 0;
    for (size_t i = strlen(look->name); i > 0 && count < COUNT_OF(ends); i--)
        if (look->name[i - 1] == '/' && look->name[i] != '/')
            ends[count++] = look->name + i;
    while (count > 0)
        TRY(try_bases(look, "", ends[--count]));
    for (size_t i = 0; look->kind == SIDE_IMAGE && i < COUNT_OF(IMAGE_FOLDERS); i++) {
        char sibling[32];
        (void)snprintf(sibling, sizeof sibling, "../%s", IMAGE_FOLDERS[i]);
        TRY(try_bases(look, IMAGE_FOLDERS[i], ends[0]));
        TRY(try_bases(look, sibling, ends[0]));
    }
    return PHONG_OK;
}

static phong_status run_search(search *look) {
    /* The message for a name that leads out does not tell whether anything is there. */
    const bool is_absolute = ph_path_is_absolute(look->name);
    const bool leads_out = is_absolute || strstr(look->name, "../") || look->base_count == 0;
    look->state = leads_out ? SIDE_OUTSIDE : SIDE_MISSING;
    if (look->name[0] == '/')
        TRY(try_path(look, word_of(""), "", look->name));
    if (!is_absolute)
        TRY(try_bases(look, "", look->name));
    return try_elsewhere(look);
}

static phong_status start_search(search *look, model_load *load, const side_file *referrer,
                                 word name, side_kind kind) {
    TRY(prepare(load));
    look->sides = load->sides;
    look->kind = kind;
    look->base_count = 0;
    if (referrer)
        look->bases[look->base_count++] = ph_path_folder(referrer->path);
    if (load->sides->home[0])
        look->bases[look->base_count++] = ph_path_folder(load->path);
    if (load->sides->root[0])
        look->bases[look->base_count++] = word_of(load->sides->root);
    ph_path_from_name(name, look->name);
    return PHONG_OK;
}

/* Gives the place in files of what the search found, or failed to find. */
static phong_status record(model_load *load, const search *look, size_t *place) {
    side_files *sides = load->sides;
    const bool found = look->state == SIDE_FOUND;
    const size_t *known =
        found ? ph_map_find(&sides->by_file[look->kind], word_of(look->real_path)) : NULL;
    *place = known ? *known : sides->files.count;
    if (known)
        return PHONG_OK;
    const char *path = found ? look->path : look->name;
    NEED(MAKE_ROOM(sides->files, 1));
    side_file *file = ph_alloc(1, sizeof *file + strlen(path) + 1);
    NEED(file);
    sides->files.items[sides->files.count++] = file;
    *file = (side_file){look->kind, look->state, false};
    memcpy(file->path, path, strlen(path) + 1);
    if (!found)
        return PHONG_OK;
    NEED(ph_map_add(&sides->by_file[look->kind], word_of(look->real_path), *place));
    return ph_scene_add_input(load->scene, path, load->error);
}

/* The path that a name spells is an input too, if that is not the file that was found. */
static phong_status protect(model_load *load, const search *look, const char *spelled) {
    char real_path[PATH_MAX];
    if (look->state == SIDE_FOUND &&
        (!realpath(spelled, real_path) || strcmp(real_path, look->real_path) == 0))
        return PHONG_OK;
    return ph_scene_add_input(load->scene, spelled, load->error);
}

phong_status ph_side_find(model_load *load, const side_file *referrer, word name, side_kind kind,
                          side_file **file) {
    search look;
    TRY(start_search(&look, load, referrer, name, kind));
    char spelled[PATH_MAX];
    const bool is_relative = look.base_count && !ph_path_is_absolute(look.name);
    (void)ph_path_join(is_relative ? look.bases[0] : word_of(""), look.name, spelled);
    name_map *names = &load->sides->by_name[kind];
    const size_t *known = ph_map_find(names, word_of(spelled));
    size_t place = known ? *known : 0;
    if (!known) {
        if (names->count == MAX_SIDE_NAMES)
            return FAIL(load->error, PHONG_ERROR_LIMIT, "%s: past the limit of %d side files",
                        load->file.name, MAX_SIDE_NAMES);
        TRY(run_search(&look));
        TRY(record(load, &look, &place));
        TRY(protect(load, &look, spelled));
        NEED(ph_map_add(names, word_of(spelled), place));
    }
    *file = load->sides->files.items[place];
    return PHONG_OK;
}

phong_status ph_side_exists(model_load *load, word name, side_kind kind, bool *exists) {
    search look;
    TRY(start_search(&look, load, NULL, name, kind));
    TRY(run_search(&look));
    *exists = look.state == SIDE_FOUND;
    return PHONG_OK;
}

phong_status ph_side_use(model_load *load, side_file *file) {
    static const char *const KINDS[] = {"material file", "texture"};
    static const char *const PROBLEMS[] = {
        [SIDE_MISSING] = "is missing",
        [SIDE_OUTSIDE] = "is not in the model's folder; --asset-root DIR allows another folder",
        [SIDE_IRREGULAR] = "is not a regular file"};
    if (file->used)
        return PHONG_OK;
    file->used = true;
    if (file->state == SIDE_FOUND)
        return PHONG_OK;
    return ph_load_warn(load, 0, "%s \"%.*s\" %s", KINDS[file->kind], SHOWN(word_of(file->path)),
                        PROBLEMS[file->state]);
}

void ph_side_files_free(side_files *sides) {
    if (!sides)
        return;
    for (size_t i = 0; i < sides->files.count; i++)
        free(sides->files.items[i]);
    free(sides->files.items);
    for (size_t i = 0; i < COUNT_OF(sides->by_name); i++) {
        ph_map_free(&sides->by_name[i]);
        ph_map_free(&sides->by_file[i]);
    }
    ph_folder_index_free(&sides->folders);
    free(sides);
}
