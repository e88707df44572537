#include "formats/input.h"

#include "formats/lists.h"

#include <errno.h>
#include <fcntl.h>
#include <iconv.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

enum { PIPE_STEP = 1 << 16, MAX_PIPE_GIB = 16 };

static phong_status fail_system(const input *file, int number, phong_error *error) {
    char reason[128];
    return FAIL(error, PHONG_ERROR_FILE, "%s: %s", file->name,
                strerror_r(number, reason, sizeof reason));
}

static void adopt_bytes(input *file, char *bytes, size_t size) {
    ph_input_close(file);
    *file = input_of_bytes(file->name, bytes, size);
    file->owned = bytes;
}

static phong_status drain(const input *file, byte_list *bytes, phong_error *error) {
    while (bytes->count <= (uint64_t)MAX_PIPE_GIB << 30) {
        NEED(MAKE_ROOM(*bytes, PIPE_STEP));
        const ssize_t got = read(file->descriptor, bytes->items + bytes->count, PIPE_STEP);
        if (got == 0)
            return PHONG_OK;
        if (got > 0)
            bytes->count += (size_t)got;
        else if (errno == EAGAIN)
            (void)poll(&(struct pollfd){file->descriptor, POLLIN, 0}, 1, -1);
        else if (errno != EINTR)
            return fail_system(file, errno, error);
    }
    return FAIL(error, PHONG_ERROR_LIMIT, "%s: longer than the limit of %d GiB for a pipe",
                file->name, MAX_PIPE_GIB);
}

static phong_status read_pipe(input *file, phong_error *error) {
    byte_list bytes = {0};
    const phong_status status = drain(file, &bytes, error);
    adopt_bytes(file, bytes.items, bytes.count);
    return status;
}

/* descriptor is the result of the call that opened it. */
static phong_status adopt_descriptor(input *file, const char *name, int descriptor, bool allow_pipe,
                                     phong_error *error) {
    *file = (input){.name = name, .is_file = descriptor >= 0, .descriptor = descriptor};
    struct stat facts;
    if (descriptor < 0 || fstat(descriptor, &facts) != 0)
        return fail_system(file, errno, error);
    if (S_ISDIR(facts.st_mode))
        return fail_system(file, EISDIR, error);
    if (allow_pipe && (S_ISFIFO(facts.st_mode) || S_ISSOCK(facts.st_mode)))
        return read_pipe(file, error);
    if (!S_ISREG(facts.st_mode))
        return FAIL(error, PHONG_ERROR_FILE, "%s: not a file or a pipe", name);
    const off_t position = lseek(descriptor, 0, SEEK_CUR); /* standard input may be part read */
    file->start = (uint64_t)MIN(MAX(position, 0), facts.st_size);
    file->size = (uint64_t)facts.st_size - file->start;
    return PHONG_OK;
}

phong_status ph_input_open(input *file, const char *path, phong_error *error) {
    if (strcmp(path, "-") == 0)
        return adopt_descriptor(file, "standard input", fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0),
                                true, error);
    return adopt_descriptor(file, path, open(path, O_RDONLY | O_CLOEXEC | O_NOCTTY), true, error);
}

phong_status ph_input_open_regular(input *file, const char *path, phong_error *error) {
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NOCTTY | O_NONBLOCK);
    return adopt_descriptor(file, path, descriptor, false, error);
}

void ph_input_close(input *file) {
    if (file->is_file)
        (void)close(file->descriptor);
    free(file->owned);
    *file = (input){.name = file->name};
}

phong_status ph_input_read(const input *file, uint64_t offset, size_t size, void *buffer,
                           phong_error *error) {
    offset += file->start;
    if (!file->is_file) {
        if (size)
            memcpy(buffer, file->bytes + offset, size);
        return PHONG_OK;
    }
    for (size_t done = 0; done < size;) {
        const ssize_t got =
            pread(file->descriptor, (char *)buffer + done, size - done, (off_t)(offset + done));
        if (got > 0)
            done += (size_t)got;
        else if (got == 0)
            return FAIL(error, PHONG_ERROR_FILE, "%s: shrank while it was being read", file->name);
        else if (errno != EINTR)
            return fail_system(file, errno, error);
    }
    return PHONG_OK;
}

/* wide has room for the file, and narrow for twice as much. */
static phong_status convert_utf16(const input *file, char *wide, byte_list *narrow,
                                  phong_error *error) {
    size_t left = file->size, room = narrow->capacity;
    TRY(ph_input_read(file, 0, left, wide, error));
    iconv_t converter = iconv_open("UTF-8", "UTF-16");
    if ((intptr_t)converter == -1)
        return FAIL(error, PHONG_ERROR_UNSUPPORTED, "%s: cannot convert UTF-16", file->name);
    char *next = narrow->items;
    (void)iconv(converter, &wide, &left, &next, &room);
    (void)iconv_close(converter);
    narrow->count = narrow->capacity - room;
    if (left)
        return FAIL(error, PHONG_ERROR_FORMAT, "%s: its UTF-16 text is damaged", file->name);
    return PHONG_OK;
}

phong_status ph_input_decode(input *file, phong_error *error) {
    char mark[3] = {0};
    TRY(ph_input_read(file, 0, MIN(file->size, sizeof mark), mark, error));
    if (memcmp(mark, "\xef\xbb\xbf", 3) == 0) {
        file->start += 3;
        file->size -= 3;
    }
    if (memcmp(mark, "\xff\xfe", 2) != 0 && memcmp(mark, "\xfe\xff", 2) != 0)
        return PHONG_OK;
    char *wide = ph_alloc(file->size, 1);
    byte_list narrow = {0};
    const phong_status status = wide && MAKE_ROOM(narrow, 2 * file->size)
                                    ? convert_utf16(file, wide, &narrow, error)
                                    : PHONG_ERROR_MEMORY;
    free(wide);
    adopt_bytes(file, narrow.items, narrow.count);
    return status;
}
