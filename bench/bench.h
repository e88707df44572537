/* What every group of cases is given. */
#ifndef PHONG_BENCH_BENCH_H
#define PHONG_BENCH_BENCH_H

#include "report.h"

typedef struct bench {
    phong_renderer *renderer;
    char *const *filters; /* ends with NULL; a case runs if its name holds them all */
    double seconds;       /* for each case */
    bool alone;           /* no peer */
    bool two_sided;
    report results;
} bench;

bool bench_wants(const bench *session, const char *name);

/* Against llvmpipe. */
phong_status bench_frames(bench *session, phong_error *error);
/* Against Assimp. */
phong_status bench_loading(bench *session, phong_error *error);

#endif
