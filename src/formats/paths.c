#include "formats/paths.h"

#include "formats/lists.h"

#include <dirent.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    KEY_BYTES = NAME_MAX + 32,
    MAX_PARTS = 32 /* each costs a walk of the path so far */
};

/* The folder's number, and the entry's name in lower case. */
static word entry_key(size_t folder, const char *name, char key[KEY_BYTES]) {
    (void)snprintf(key, KEY_BYTES, "%zu/%.*s", folder, NAME_MAX, name);
    for (char *c = key; *c; c++)
        *c = lower_case(*c);
    return word_of(key);
}

static bool add_entries(folder_index *index, size_t folder, DIR *listing) {
    for (const struct dirent *entry; (entry = readdir(listing));) {
        char key[KEY_BYTES];
        if (!ph_names_add(&index->names, entry->d_name) ||
            !ph_map_add(&index->entries, entry_key(folder, entry->d_name, key),
                        index->names.count - 1))
            return false;
    }
    return true;
}

/* Gives a folder's number, or SIZE_MAX if there is no such folder. */
static phong_status list_folder(folder_index *index, word folder, size_t *number) {
    char path[PATH_MAX];
    struct stat facts;
    *number = SIZE_MAX;
    if (!ph_path_join(folder, ".", path) || stat(path, &facts) != 0)
        return PHONG_OK;
    const uint64_t identity[2] = {facts.st_dev, facts.st_ino};
    const word key = {(const char *)identity, sizeof identity};
    const size_t *known = ph_map_find(&index->folders, key);
    *number = known ? *known : index->folders.count;
    if (known)
        return PHONG_OK;
    NEED(ph_map_add(&index->folders, key, *number));
    DIR *listing = opendir(path);
    if (!listing)
        return PHONG_OK;
    const bool added = add_entries(index, *number, listing);
    (void)closedir(listing);
    return added ? PHONG_OK : PHONG_ERROR_MEMORY;
}

/* part is the last part of path. */
static phong_status match_part(folder_index *index, const char *path, char *part, bool *exists) {
    *exists = access(path, F_OK) == 0;
    if (*exists || strlen(part) > NAME_MAX)
        return PHONG_OK;
    size_t folder;
    char key[KEY_BYTES];
    TRY(list_folder(index, word_between(path, part), &folder));
    const size_t *entry = ph_map_find(&index->entries, entry_key(folder, part, key));
    *exists = entry != NULL;
    if (entry)
        memcpy(part, index->names.items[*entry], strlen(part) + 1);
    return PHONG_OK;
}

phong_status ph_path_match_case(folder_index *index, char path[PATH_MAX], size_t fixed) {
    bool exists = true;
    char *part = path + fixed;
    for (int count = 0; exists && *part && count < MAX_PARTS; count++) {
        part += strspn(part, "/");
        char *end = strchrnul(part, '/');
        const char separator = *end;
        *end = 0;
        TRY(match_part(index, path, part, &exists));
        *end = separator;
        part = end;
    }
    return PHONG_OK;
}

void ph_folder_index_free(folder_index *index) {
    ph_map_free(&index->folders);
    ph_map_free(&index->entries);
    ph_names_free(&index->names);
}

void ph_path_from_name(word name, char path[PATH_MAX]) {
    if (name.length >= 2 && name.at[0] == '"' && name.at[name.length - 1] == '"')
        name = (word){name.at + 1, name.length - 2};
    const size_t length = MIN(name.length, PATH_MAX - 1);
    for (size_t i = 0; i < length; i++)
        path[i] = (char)(name.at[i] == '\\' ? '/' : name.at[i]);
    path[length] = 0;
}

bool ph_path_join(word folder, const char *name, char path[PATH_MAX]) {
    while (name[0] == '.' && name[1] == '/' && name[2])
        name += 1 + strspn(name + 1, "/");
    return snprintf(path, PATH_MAX, "%.*s%s", (int)folder.length, folder.at, name) < PATH_MAX;
}

word ph_path_folder(const char *path) {
    const char *slash = strrchr(path, '/');
    return word_between(path, slash ? slash + 1 : path);
}

bool ph_path_is_absolute(const char *path) {
    const char *slash = strchr(path, '/');
    return slash && (slash == path || slash[-1] == ':');
}
