#include "race.h"

#include "base/error.h"
#include "base/memory.h"
#include "peer/compare.h"
#include "peer/context.h"
#include "peer/peer.h"
#include "peer/subjects.h"
#include "timing.h"

#include <stdio.h>
#include <string.h>

typedef struct race {
    const bench *session;
    const phong_scene *scene;
    const phong_view *view;
    phong_image ours;
    peer *opengl;
    uint8_t *theirs;
} race;

static phong_camera camera_at(const race *both, double phase) {
    return phong_turn_camera(both->scene, *both->view->camera, 360 * phase);
}

static phong_status draw_with(race *both, phong_cull cull, double phase, phong_error *error) {
    const phong_camera camera = camera_at(both, phase);
    phong_view view = *both->view;
    view.camera = &camera;
    view.cull = cull;
    return phong_render(both->session->renderer, both->scene, &view, &both->ours, error);
}

static phong_status draw_ours(void *context, double phase, phong_error *error) {
    race *both = context;
    return draw_with(both, both->view->cull, phase, error);
}

static phong_status draw_culled(void *context, double phase, phong_error *error) {
    return draw_with(context, PHONG_CULL_BACK, phase, error);
}

static phong_status draw_theirs(void *context, double phase, phong_error *error) {
    const race *both = context;
    const phong_camera camera = camera_at(both, phase);
    return peer_render(both->opengl, &camera, both->theirs, error);
}

static phong_status check_pictures(race *both, const world *all, phong_error *error) {
    TRY(draw_ours(both, 0, error));
    TRY(draw_theirs(both, 0, error));
    return compare_pictures(&both->ours, both->theirs, both->view->gamma,
                            tolerance_for(all, both->view->samples), error);
}

static phong_status run(race *both, const world *all, result *row, phong_error *error) {
    if (!both->ours.pixels || !both->theirs)
        return FAIL_MEMORY(error);
    const bool alone = both->session->alone;
    if (!alone) {
        both->opengl = peer_create(all, both->view, PEER_GLSL, error);
        if (!both->opengl)
            return error->status;
        const char *mesa = strstr(opengl_version(), "Mesa");
        (void)snprintf(row->peer, sizeof row->peer, "%s", mesa ? mesa : opengl_version());
    }
    if (alone && both->session->two_sided)
        (void)snprintf(row->peer, sizeof row->peer, "phong, culled");
    contender contenders[] = {{draw_ours, both}, {alone ? draw_culled : draw_theirs, both}};
    TRY(time_contenders(contenders, row->peer[0] ? 2 : 1, both->session->seconds, error));
    row->phong_ms = contenders[0].milliseconds;
    row->peer_ms = contenders[1].milliseconds;
    return alone ? PHONG_OK : check_pictures(both, all, error);
}

phong_status race_frames(const bench *session, const phong_scene *scene, const world *all,
                         const phong_view *view, result *row, phong_error *error) {
    const size_t pixels = (size_t)view->width * (size_t)view->height;
    race both = {.session = session,
                 .scene = scene,
                 .view = view,
                 .ours = {ph_alloc(pixels, 4), view->width, view->height},
                 .theirs = ph_alloc(pixels, 4)};
    const phong_status status = run(&both, all, row, error);
    peer_destroy(both.opengl);
    free(both.ours.pixels);
    free(both.theirs);
    return status == PHONG_OK ? status : FAIL(error, status, "%s: %s", row->name, error->message);
}
