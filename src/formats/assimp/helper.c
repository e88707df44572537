#include "formats/assimp/helper.h"

#include "base/clock.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

/* Assimp allocates for each token and face, and would spend a fifth of its time in page faults. */
#define HEAP_SETTING "GLIBC_TUNABLES=glibc.malloc.hugetlb=1:glibc.malloc.top_pad=0x1000000"

enum { SEND_STEP = 1 << 16 };

/* The program needs nothing of the caller's environment but the way to its libraries. */
static char *library_path_setting(void) {
    for (char **setting = environ; setting && *setting; setting++)
        if (word_starts(word_of(*setting), "ld_library_path="))
            return *setting;
    return NULL;
}

/* These two return an error number. */
static int spawn_with(posix_spawn_file_actions_t *actions, const char *program, int socket,
                      pid_t *process) {
    char name[] = HELPER_NAME, heap[] = HEAP_SETTING;
    char *const arguments[] = {name, NULL}, *const environment[] = {heap, library_path_setting(),
                                                                    NULL};
    if (posix_spawn_file_actions_adddup2(actions, socket, STDIN_FILENO) ||
        posix_spawn_file_actions_addopen(actions, STDOUT_FILENO, "/dev/null", O_WRONLY, 0) ||
        posix_spawn_file_actions_adddup2(actions, STDOUT_FILENO, STDERR_FILENO))
        return ENOMEM;
    return posix_spawn(process, program, actions, NULL, arguments, environment);
}

static int spawn(helper *run, const char *program) {
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return errno;
    run->socket = ends[0];
    posix_spawn_file_actions_t actions;
    int failure = posix_spawn_file_actions_init(&actions);
    if (!failure) {
        failure = spawn_with(&actions, program, ends[1], &run->process);
        (void)posix_spawn_file_actions_destroy(&actions);
    }
    (void)close(ends[1]);
    return failure;
}

/* After a call on the socket that moved no bytes: waits until another may. */
static phong_status await(helper *run, ssize_t result, short event) {
    if (result == 0 || (errno != EAGAIN && errno != EINTR))
        return FAIL_AT(run->load, 0, "Assimp crashed while reading it; the file may be damaged");
    if (run->seconds_left <= 0)
        return FAIL(run->load->error, PHONG_ERROR_LIMIT,
                    "%s: past Assimp's time limit of %" PRIu64 " s for a file of this size",
                    run->load->file.name, run->request.seconds);
    const double start = seconds_now();
    (void)poll(&(struct pollfd){run->socket, event, 0}, 1, 1000);
    run->seconds_left -= seconds_now() - start;
    return PHONG_OK;
}

phong_status ph_helper_fail_memory(const helper *run) {
    return FAIL(run->load->error, PHONG_ERROR_LIMIT,
                "%s: past Assimp's memory limit of %" PRIu64 " MiB for a file of this size",
                run->load->file.name, run->request.memory >> 20);
}

phong_status ph_helper_receive(helper *run, void *bytes, size_t size) {
    run->received += size;
    if (run->received > run->request.memory)
        return ph_helper_fail_memory(run);
    for (size_t done = 0; done < size;) {
        const ssize_t got = recv(run->socket, (char *)bytes + done, size - done, MSG_DONTWAIT);
        if (got > 0)
            done += (size_t)got;
        else
            TRY(await(run, got, POLLIN));
    }
    return PHONG_OK;
}

phong_status ph_helper_receive_array(helper *run, void *array_address, uint64_t count,
                                     size_t size) {
    if (count > (run->request.memory - run->received) / size)
        return ph_helper_fail_memory(run);
    void *array = ph_alloc(count, size);
    memcpy(array_address, &array, sizeof array);
    return array ? ph_helper_receive(run, array, count * size) : PHONG_ERROR_MEMORY;
}

static phong_status send_bytes(helper *run, const void *bytes, size_t size) {
    for (size_t done = 0; done < size;) {
        const ssize_t sent =
            send(run->socket, (const char *)bytes + done, size - done, MSG_DONTWAIT | MSG_NOSIGNAL);
        if (sent > 0)
            done += (size_t)sent;
        else
            TRY(await(run, sent, POLLOUT));
    }
    return PHONG_OK;
}

static phong_status send_model(helper *run) {
    const input *file = &run->load->file;
    TRY(send_bytes(run, &run->request, sizeof run->request));
    for (uint64_t offset = 0; offset < file->size; offset += SEND_STEP) {
        char buffer[SEND_STEP];
        const size_t size = MIN(file->size - offset, sizeof buffer);
        TRY(ph_input_read(file, offset, size, buffer, run->load->error));
        TRY(send_bytes(run, buffer, size));
    }
    return PHONG_OK;
}

static phong_status fail_to_start(model_load *load, const char *program, const char *cause) {
    return FAIL(load->error, PHONG_ERROR_UNSUPPORTED, "%s: cannot run %s: %s", load->file.name,
                program, cause);
}

phong_status ph_helper_start(helper *run, model_load *load, const char *program,
                             wire_request request) {
    *run = (helper){load, request, .socket = -1, .seconds_left = (double)request.seconds};
    char reason[128], greeting[sizeof HELPER_GREETING - 1];
    const int failure = spawn(run, program);
    if (failure)
        return fail_to_start(load, program, strerror_r(failure, reason, sizeof reason));
    const phong_status status = ph_helper_receive(run, greeting, sizeof greeting);
    if (status == PHONG_ERROR_FORMAT)
        return fail_to_start(load, program, "it ends at once; is Assimp installed?");
    TRY(status);
    if (memcmp(greeting, HELPER_GREETING, sizeof greeting) != 0)
        return fail_to_start(load, program, "it belongs to another version of phong");
    return send_model(run);
}

void ph_helper_stop(helper *run) {
    /* Once someone else has reaped the program, its number may be another's. */
    if (run->process > 0 && waitpid(run->process, NULL, WNOHANG) == 0) {
        (void)kill(run->process, SIGKILL);
        while (waitpid(run->process, NULL, 0) < 0 && errno == EINTR) {
        }
    }
    if (run->socket >= 0)
        (void)close(run->socket);
}
