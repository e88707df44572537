#include "image/output.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <poll.h>
#include <stdio.h>
#include <string.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <unistd.h>

#define DESCRIPTORS "/proc/self/fd"

enum { MAX_LINKS = 40, NEW_FILE_MODE = 0666 };

static phong_status fail_to_write(const char *name, phong_error *error) {
    return FAIL(error, PHONG_ERROR_FILE, "%s: cannot write: %s", name, strerror(errno));
}

/* ---- Paths ---- */

bool ph_path_beside(const char *path, const char *name, char result[PATH_MAX]) {
    const size_t folder = name[0] == '/' ? 0 : (size_t)(basename(path) - path);
    const size_t size = strlen(name) + 1;
    if (folder + size > PATH_MAX) {
        errno = ENAMETOOLONG;
        return false;
    }
    memmove(result, path, folder);
    memcpy(result + folder, name, size);
    return true;
}

/* /dev/fd/3 looks like a link to a file, but means the one that is open, whatever its name. */
static bool is_descriptor(const char *path) {
    struct stat link, descriptors;
    return lstat(path, &link) == 0 && S_ISLNK(link.st_mode) &&
           stat(DESCRIPTORS, &descriptors) == 0 && link.st_dev == descriptors.st_dev;
}

bool ph_follow_links(const char *path, char target[PATH_MAX]) {
    if (!ph_path_beside("", path, target))
        return false;
    for (int links = 0; links < MAX_LINKS; links++) {
        char next[PATH_MAX];
        const ssize_t length = readlink(target, next, sizeof next - 1);
        if (length < 0 || is_descriptor(target))
            return true;
        next[length] = '\0';
        if (!ph_path_beside(target, next, target))
            return false;
    }
    errno = ELOOP;
    return false;
}

static bool is_standard_output(const char *path) {
    return strcmp(path, "-") == 0 || strcmp(path, "/dev/stdout") == 0;
}

bool ph_is_stream(const char *path) {
    struct stat status;
    char target[PATH_MAX];
    if (is_standard_output(path))
        return true;
    if (stat(path, &status) != 0 || S_ISDIR(status.st_mode))
        return false;
    return !S_ISREG(status.st_mode) || (ph_follow_links(path, target) && is_descriptor(target));
}

/* ---- Opening: these return a descriptor, or -1 with errno set ---- */

static bool choose_temporary_name(const output_file *output, char path[PATH_MAX]) {
    uint64_t random;
    char name[32];
    if (getrandom(&random, sizeof random, 0) < 0)
        return false;
    (void)snprintf(name, sizeof name, ".phong-%016" PRIx64, random);
    return ph_path_beside(output->target, name, path);
}

/* A file with no name leaves nothing behind when the process is killed. NFS and FAT have none. */
static int open_temporary(output_file *output, mode_t mode) {
    char folder[PATH_MAX];
    if (!ph_path_beside(output->target, ".", folder))
        return -1;
    if (access(DESCRIPTORS, X_OK) == 0) {
        const int unnamed = open(folder, O_TMPFILE | O_WRONLY | O_CLOEXEC, mode);
        if (unnamed >= 0)
            return unnamed;
    }
    if (!choose_temporary_name(output, output->temporary))
        return -1;
    return open(output->temporary, O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, mode);
}

static int open_replacement(output_file *output, const char *path) {
    struct stat old;
    if (!ph_follow_links(path, output->target))
        return -1;
    if (stat(path, &old) != 0)
        return errno == ENOENT && *path ? open_temporary(output, NEW_FILE_MODE) : -1;
    if (S_ISDIR(old.st_mode)) {
        errno = EISDIR;
        return -1;
    }
    if (faccessat(AT_FDCWD, path, W_OK, AT_EACCESS) != 0)
        return -1;
    const mode_t mode = old.st_mode & ACCESSPERMS;
    const int descriptor = open_temporary(output, mode);
    if (descriptor >= 0) { /* as far as the user's rights and the file system allow */
        if (fchown(descriptor, old.st_uid, old.st_gid) != 0)
            (void)!fchown(descriptor, (uid_t)-1, old.st_gid);
        (void)fchmod(descriptor, mode);
    }
    return descriptor;
}

static int open_stream(const char *path) {
    if (is_standard_output(path))
        return fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    return open(path, O_WRONLY | O_APPEND | O_NOCTTY | O_CLOEXEC);
}

phong_status ph_output_open(output_file *output, const char *path, phong_error *error) {
    const char *name = strcmp(path, "-") == 0 ? "standard output" : path;
    *output = (output_file){.in_place = ph_is_stream(path)};
    output->descriptor = output->in_place ? open_stream(path) : open_replacement(output, path);
    if (output->descriptor < 0)
        return fail_to_write(name, error);
    output->name = name;
    if (output->in_place && isatty(output->descriptor)) {
        ph_output_discard(output);
        return FAIL(error, PHONG_ERROR_ARGUMENT,
                    "%s is a terminal; send the picture to a file or a pipe", name);
    }
    return PHONG_OK;
}

/* ---- Writing and closing ---- */

phong_status ph_output_write(output_file *output, const void *bytes, size_t count,
                             phong_error *error) {
    for (size_t done = 0; done < count;) {
        const ssize_t written = write(output->descriptor, (const char *)bytes + done, count - done);
        if (written >= 0) {
            done += (size_t)written;
        } else if (errno == EAGAIN) {
            (void)poll(&(struct pollfd){.fd = output->descriptor, .events = POLLOUT}, 1, -1);
        } else if (errno != EINTR) {
            output->reader_left = errno == EPIPE;
            return fail_to_write(output->name, error);
        }
    }
    return PHONG_OK;
}

phong_status ph_output_rewrite_start(output_file *output, const void *bytes, size_t count,
                                     phong_error *error) {
    if (lseek(output->descriptor, 0, SEEK_SET) != 0)
        return fail_to_write(output->name, error);
    return ph_output_write(output, bytes, count, error);
}

static bool link_unnamed(const output_file *output, const char *path) {
    char open_file[32];
    (void)snprintf(open_file, sizeof open_file, DESCRIPTORS "/%d", output->descriptor);
    return linkat(AT_FDCWD, open_file, AT_FDCWD, path, AT_SYMLINK_FOLLOW) == 0;
}

static bool close_descriptor(output_file *output) {
    const int descriptor = output->descriptor;
    output->descriptor = -1;
    return descriptor < 0 || close(descriptor) == 0;
}

/* A new file takes its name at once. Only rename() replaces one in a single step, and that needs a
 * name to start from. */
static bool put_in_place(output_file *output) {
    if (!output->temporary[0] && link_unnamed(output, output->target)) {
        /* Under this name it is removed again if closing fails. */
        memcpy(output->temporary, output->target, strlen(output->target) + 1);
        return close_descriptor(output);
    }
    if (!output->temporary[0] && !(choose_temporary_name(output, output->temporary) &&
                                   link_unnamed(output, output->temporary)))
        return false;
    return close_descriptor(output) && rename(output->temporary, output->target) == 0;
}

phong_status ph_output_commit(output_file *output, phong_error *error) {
    const bool done = output->in_place ? close_descriptor(output) : put_in_place(output);
    const phong_status status = done ? PHONG_OK : fail_to_write(output->name, error);
    if (done)
        output->temporary[0] = '\0';
    ph_output_discard(output);
    return status;
}

void ph_output_discard(output_file *output) {
    if (!output->name)
        return;
    (void)close_descriptor(output);
    if (output->temporary[0])
        (void)unlink(output->temporary);
    *output = (output_file){0};
}
