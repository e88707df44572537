#include "peer/peer.h"

#include "base/error.h"
#include "base/memory.h"
#include "peer/context.h"
#include "peer/fixed.h"
#include "peer/shader.h"
#include "peer/target.h"
#include "peer/upload.h"

struct peer {
    const world *all;
    phong_view view;
    dbox bounds;
    target frame;
    upload uploads[WORLD_MAX_PARTS];
    GLuint programs[WORLD_MAX_PARTS]; /* 0 for the fixed-function pipeline */
};

static dbox bounds_of(const world *all) {
    dbox bounds = dbox_empty();
    for (size_t i = 0; i < all->count; i++)
        bounds = dbox_union(bounds, mesh_bounds(&all->parts[i].arrays));
    return bounds;
}

static bool is_two_sided(const phong_view *view, const world_part *part) {
    return view->cull == PHONG_CULL_AUTO ? !part->material.single_sided
                                         : view->cull == PHONG_CULL_NONE;
}

static phong_status prepare(peer *opengl, const world *all, const phong_view *view,
                            peer_pipeline pipeline, phong_error *error) {
    if (!opengl)
        return FAIL_MEMORY(error);
    if (view->light_count > PEER_MAX_LIGHTS)
        return FAIL(error, PHONG_ERROR_LIMIT, "OpenGL takes at most %d lights", PEER_MAX_LIGHTS);
    *opengl = (peer){all, *view, bounds_of(all), target_create(view)};
    for (size_t i = 0; i < all->count; i++) {
        const world_part *part = &all->parts[i];
        opengl->uploads[i] = upload_create(part, view->gamma);
        if (pipeline == PEER_GLSL) {
            opengl->programs[i] = glCreateProgram();
            TRY(shader_build(opengl->programs[i], part, view, is_two_sided(view, part), error));
        }
    }
    return opengl_check(error);
}

peer *peer_create(const world *all, const phong_view *view, peer_pipeline pipeline,
                  phong_error *error) {
    peer *opengl = ph_alloc_zeroed(1, sizeof *opengl);
    if (prepare(opengl, all, view, pipeline, error) == PHONG_OK)
        return opengl;
    peer_destroy(opengl);
    return NULL;
}

void peer_destroy(peer *opengl) {
    if (!opengl)
        return;
    for (size_t i = 0; i < WORLD_MAX_PARTS; i++) {
        glDeleteProgram(opengl->programs[i]);
        upload_destroy(&opengl->uploads[i]);
    }
    target_destroy(&opengl->frame);
    free(opengl);
}

static void draw_part(const peer *opengl, const phong_view *view, size_t index) {
    const world_part *part = &opengl->all->parts[index];
    const setup values = setup_view(view, &part->material, opengl->bounds);
    if (opengl->programs[index])
        shader_use(opengl->programs[index], &values);
    else
        fixed_function_use(&values, part->arrays.colors != NULL);
    opengl_switch(GL_CULL_FACE, !is_two_sided(view, part));
    upload_draw(&opengl->uploads[index]);
}

phong_status peer_render(const peer *opengl, const phong_camera *camera, uint8_t *pixels,
                         phong_error *error) {
    phong_view view = opengl->view;
    view.camera = camera;
    glFrontFace(GL_CW);
    target_clear(&opengl->frame);
    for (size_t i = 0; i < opengl->all->count; i++)
        draw_part(opengl, &view, i);
    target_read(&opengl->frame, pixels);
    return opengl_check(error);
}
