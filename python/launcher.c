/* The `phong` that a wheel puts on the PATH. It runs the real command, which lies in the package
 * beside its libraries, without the wait for Python to start. */
#include <glob.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* Where installers put packages, from where they put scripts. The last is pip's --target. */
#define PACKAGES "../{lib,lib64,local/lib}/python3*/{site,dist}-packages,.."

/* Of the packages of several Pythons, the one that was installed last also wrote this program. */
static const char *newest(const glob_t *found) {
    const char *chosen = NULL;
    time_t latest = 0;
    for (size_t i = 0; i < found->gl_pathc; i++) {
        struct stat status;
        if (stat(found->gl_pathv[i], &status) == 0 && status.st_ctime >= latest) {
            chosen = found->gl_pathv[i];
            latest = status.st_ctime;
        }
    }
    return chosen;
}

int main(int count, char **words) {
    (void)count;
    char own[PATH_MAX], pattern[2 * sizeof own + sizeof PACKAGES + 32], *end = pattern;
    if (realpath("/proc/self/exe", own)) {
        for (const char *at = own, *slash = strrchr(own, '/'); at < slash; *end++ = *at++)
            if (strchr("\\*?[{},", *at))
                *end++ = '\\';
        (void)stpcpy(end, "/{" PACKAGES "}/phong/phong");
    }
    glob_t found;
    const char *command =
        end > pattern && glob(pattern, GLOB_BRACE, NULL, &found) == 0 ? newest(&found) : NULL;
    if (command)
        (void)execv(command, words);
    (void)fputs("phong: cannot run the command in its package; try 'python -m phong'\n", stderr);
    return EXIT_FAILURE;
}
