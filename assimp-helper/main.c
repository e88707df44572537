#include "importer.h"

#include <signal.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { OUTPUT_BUFFER = 1 << 16 };

static void lower_limit(unsigned resource, uint64_t value) {
    struct rlimit limit;
    if (getrlimit(resource, &limit) != 0)
        _exit(EXIT_FAILURE);
    limit.rlim_cur = limit.rlim_max = MIN(limit.rlim_cur, value);
    if (setrlimit(resource, &limit) != 0)
        _exit(EXIT_FAILURE);
}

static void confine(const wire_request *request) {
    lower_limit(RLIMIT_AS, request->memory);
    lower_limit(RLIMIT_CPU, 2 * request->seconds); /* in case the library cannot keep the time */
    lower_limit(RLIMIT_CORE, 0);
    lower_limit(RLIMIT_NOFILE, 0); /* no file or socket can be opened from now on */
}

/* If the parent died before the signal was arranged, the greeting fails instead. */
static void greet(void) {
    static char buffer[OUTPUT_BUFFER];
    if (prctl(PR_SET_PDEATHSIG, SIGKILL) != 0 || dup2(STDIN_FILENO, STDOUT_FILENO) < 0 ||
        setvbuf(stdout, buffer, _IOFBF, sizeof buffer) != 0)
        _exit(EXIT_FAILURE);
    (void)syscall(SYS_close_range, STDERR_FILENO + 1, ~0U, 0); /* whatever the parent left open */
    ph_send(HELPER_GREETING, strlen(HELPER_GREETING));
    ph_flush();
}

int main(void) {
    struct stat facts;
    if (fstat(STDIN_FILENO, &facts) != 0 || !S_ISSOCK(facts.st_mode)) {
        (void)fputs(HELPER_NAME " reads FBX, DAE and 3DS files for phong, which runs it\n", stderr);
        return 2;
    }
    greet();
    wire_request request;
    ph_receive(&request, sizeof request);
    confine(&request);
    char *bytes = ph_alloc(request.size + 1, 1);
    require(bytes && request.format < WIRE_FORMATS);
    ph_receive(bytes, request.size);
    bytes[request.size] = 0;

    model source = {(wire_format)request.format, {bytes, request.size}};
    if (ph_is_cut_short(source.format, source.bytes))
        ph_refuse("the file is cut short or damaged");
    if (source.format == WIRE_DAE)
        source.bytes.length = ph_trim_xml(bytes, request.size);
    source.scene = ph_import(source.format, source.bytes);
    ph_send_scene(&source);
    ph_finish(RECORD_END);
}
