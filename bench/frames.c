/* The cases of drawing: each subject at several sizes, with one sample and with four. */
#include "base/error.h"
#include "base/memory.h"
#include "peer/subjects.h"
#include "race.h"

#include <stdio.h>

static const subject subjects[] = {{"pot 6k", PLAIN, MESH_POT, 6000},
                                   {"coral 70k", PLAIN, MESH_CORAL, 70000},
                                   {"knot 1M", PLAIN, MESH_KNOT, 1000000},
                                   {"textured pot 15k", TEXTURED, MESH_POT, 15000},
                                   {"textured interior", INTERIOR}};

typedef struct picture {
    int width, height, samples;
} picture;

static const picture pictures[] = {{256, 256, 1}, {256, 256, 4},   {512, 512, 1},
                                   {512, 512, 4}, {1920, 1080, 1}, {1920, 1080, 4}};
enum { FIRST_TEXTURED_PICTURE = 2 };

static phong_status run_case(bench *session, const subject *wanted, subject_stage *made,
                             picture size, phong_error *error) {
    phong_view view = {size.width, size.height, size.samples};
    result row = wanted->kind == PLAIN ? (result){"Frames"} : (result){"Textured frames"};
    (void)snprintf(row.name, sizeof row.name, "%s, %dx%d, %d sample%s", wanted->name, view.width,
                   view.height, view.samples, view.samples > 1 ? "s" : "");
    if (!bench_wants(session, row.name))
        return PHONG_OK;
    phong_camera camera;
    TRY(stage_view(wanted, made, &view, &camera, error));
    view.cull = session->two_sided ? PHONG_CULL_NONE : PHONG_CULL_BACK;
    TRY(race_frames(session, made->scene, &made->all, &view, &row, error));
    return report_add(&session->results, &row, error);
}

phong_status bench_frames(bench *session, phong_error *error) {
    phong_status status = PHONG_OK;
    for (const subject *wanted = subjects; wanted < subjects + COUNT_OF(subjects); wanted++) {
        subject_stage made = {0};
        for (size_t p = wanted->kind == PLAIN ? 0 : FIRST_TEXTURED_PICTURE;
             p < COUNT_OF(pictures) && status == PHONG_OK; p++)
            status = run_case(session, wanted, &made, pictures[p], error);
        stage_free(&made);
    }
    return status;
}
