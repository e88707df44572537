#include "base/error.h"
#include "bench.h"
#include "peer/context.h"

#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char usage[] =
    "Usage: phong_bench [OPTION]... [TEXT]...\n"
    "Times the cases whose names hold every TEXT, such as: coral 512 '4 samples'\n"
    "  --alone         time phong only\n"
    "  --frames        leave out the cases of loading\n"
    "  --isa NAME      phong's instruction set (default: the best here)\n"
    "  --threads N     for phong and llvmpipe (default: all usable cores)\n"
    "  --two-sided     draw back faces too; with --alone, against phong without them\n"
    "  --seconds S     time to spend on each case (default: 2)\n"
    "  --results FILE  add the results to FILE, and tabulate all that it holds\n"
    "  --mesa TEXT     refuse to run unless GL_VERSION holds TEXT\n";

typedef struct options {
    phong_renderer_options renderer;
    const char *results, *mesa;
    bool frames_only;
} options;

bool bench_wants(const bench *session, const char *name) {
    for (char *const *filter = session->filters; *filter; filter++)
        if (!strstr(name, *filter))
            return false;
    return true;
}

/* 0 unless the text is a number up to a thousand. */
static double number_in(const char *text) {
    char *end = NULL;
    const double value = strtod(text, &end);
    return !*end && value > 0 && value <= 1000 ? value : 0;
}

static bool take_option(int letter, options *chosen, bench *session) {
    switch (letter) {
    case 'a':
        session->alone = true;
        return true;
    case '2':
        session->two_sided = true;
        return true;
    case 'f':
        chosen->frames_only = true;
        return true;
    case 'i':
        chosen->renderer.isa = optarg;
        return true;
    case 'r':
        chosen->results = optarg;
        return true;
    case 'm':
        chosen->mesa = optarg;
        return true;
    case 't':
        chosen->renderer.threads = (int)number_in(optarg);
        return chosen->renderer.threads > 0;
    case 's':
        session->seconds = number_in(optarg);
        return session->seconds > 0;
    default:
        return false;
    }
}

static bool parse(int argc, char **argv, options *chosen, bench *session) {
    static const struct option known[] = {{"alone", no_argument, NULL, 'a'},
                                          {"two-sided", no_argument, NULL, '2'},
                                          {"isa", required_argument, NULL, 'i'},
                                          {"results", required_argument, NULL, 'r'},
                                          {"mesa", required_argument, NULL, 'm'},
                                          {"threads", required_argument, NULL, 't'},
                                          {"seconds", required_argument, NULL, 's'},
                                          {"frames", no_argument, NULL, 'f'},
                                          {0}};
    for (int letter; (letter = getopt_long(argc, argv, "", known, NULL)) != -1;)
        if (!take_option(letter, chosen, session))
            return false;
    session->filters = argv + optind;
    return true;
}

static phong_status start_peer(int threads, const char *expected, phong_error *error) {
    TRY(opengl_start(threads, error));
    (void)fprintf(stderr, "GL_VERSION %s\nGL_RENDERER %s\n", opengl_version(), opengl_renderer());
    if (expected && !strstr(opengl_version(), expected))
        return FAIL(error, PHONG_ERROR_UNSUPPORTED, "the Mesa that loaded is not %s", expected);
    return PHONG_OK;
}

static phong_status run(const options *chosen, bench *session, phong_error *error) {
    session->renderer = phong_renderer_create(&chosen->renderer, error);
    if (!session->renderer)
        return error->status;
    const phong_renderer_options used = phong_renderer_describe(session->renderer);
    (void)fprintf(stderr, "phong %s, %s, threads: %d\n", PHONG_VERSION, used.isa, used.threads);
    if (!session->alone)
        TRY(start_peer(used.threads, chosen->mesa, error));
    TRY(bench_frames(session, error));
    if (!chosen->frames_only)
        TRY(bench_loading(session, error));
    if (session->results.count == 0 && !chosen->frames_only)
        return FAIL(error, PHONG_ERROR_ARGUMENT, "no case has such a name");
    if (chosen->results)
        TRY(report_pool(&session->results, chosen->results, error));
    report_print(&session->results);
    return PHONG_OK;
}

int main(int argc, char **argv) {
    options chosen = {0};
    bench session = {.seconds = 2};
    if (!parse(argc, argv, &chosen, &session)) {
        (void)fputs(usage, stderr);
        return 2;
    }
    phong_error error = {0};
    const phong_status status = run(&chosen, &session, &error);
    if (status != PHONG_OK)
        (void)fprintf(stderr, "phong_bench: %s\n", error.message);
    phong_renderer_destroy(session.renderer);
    free(session.results.rows);
    return status != PHONG_OK;
}
