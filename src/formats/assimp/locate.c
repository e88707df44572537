#include "formats/assimp/locate.h"

#include "formats/assimp/protocol.h"
#include "formats/paths.h"

#include <dlfcn.h>
#include <link.h>
#include <unistd.h>

static const char INSTALLED[] = HELPER_FOLDER "/" HELPER_NAME;

static bool is_program(word folder, const char *name, char path[PATH_MAX]) {
    return ph_path_join(folder, name, path) && access(path, X_OK) == 0;
}

/* Empty if this code is part of the program itself. */
static const char *own_library(void) {
    Dl_info symbol;
    void *found = NULL;
    if (!dladdr1(INSTALLED, &symbol, &found, RTLD_DL_LINKMAP) || !found)
        return "";
    return ((const struct link_map *)found)->l_name;
}

bool ph_locate_helper(char path[PATH_MAX]) {
    const char *library = own_library();
    static const char *const relative[2] = {HELPER_FROM_PROGRAM "/" HELPER_NAME,
                                            HELPER_FROM_LIBRARY "/" HELPER_NAME};
    char own[PATH_MAX];
    if (realpath(*library ? library : "/proc/self/exe", own) &&
        (is_program(ph_path_folder(own), HELPER_NAME, path) ||
         is_program(ph_path_folder(own), relative[*library != 0], path)))
        return true;
    return is_program(word_of(""), INSTALLED, path);
}
