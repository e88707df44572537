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
    GLuint pixel_buffer;
    size_t buffer_bytes;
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
    glDeleteBuffers(1, &opengl->pixel_buffer);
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

/* Sets every uniform, and finds the two that depend on the camera. */
static void start_batch(const peer *opengl, GLint matrices[WORLD_MAX_PARTS][2]) {
    glFrontFace(GL_CW);
    for (size_t i = 0; i < opengl->all->count; i++) {
        const setup values =
            setup_view(&opengl->view, &opengl->all->parts[i].material, opengl->bounds);
        shader_use(opengl->programs[i], &values);
        matrices[i][0] = glGetUniformLocation(opengl->programs[i], "to_camera");
        matrices[i][1] = glGetUniformLocation(opengl->programs[i], "projection");
    }
    opengl_switch(GL_CULL_FACE, !is_two_sided(&opengl->view, opengl->all->parts));
}

static void draw_from(const peer *opengl, const phong_camera *camera,
                      GLint matrices[WORLD_MAX_PARTS][2]) {
    phong_view view = opengl->view;
    view.camera = camera;
    view.light_count = 0;
    const setup values = setup_view(&view, &opengl->all->parts->material, opengl->bounds);
    target_clear(&opengl->frame);
    for (size_t i = 0; i < opengl->all->count; i++) {
        glUseProgram(opengl->programs[i]);
        glUniformMatrix4fv(matrices[i][0], 1, false, values.to_camera);
        glUniformMatrix4fv(matrices[i][1], 1, false, values.projection);
        upload_draw(&opengl->uploads[i]);
    }
}

static void bind_pixel_buffer(peer *opengl, size_t bytes) {
    if (!opengl->pixel_buffer)
        glGenBuffers(1, &opengl->pixel_buffer);
    glBindBuffer(GL_PIXEL_PACK_BUFFER, opengl->pixel_buffer);
    if (opengl->buffer_bytes != bytes)
        glBufferData(GL_PIXEL_PACK_BUFFER, (GLsizeiptr)bytes, NULL, GL_STREAM_READ);
    opengl->buffer_bytes = bytes;
}

phong_status peer_render_batch(peer *opengl, const phong_camera *cameras, size_t count,
                               peer_delivery delivery, uint8_t *pixels, phong_error *error) {
    const size_t picture = 4 * (size_t)opengl->view.width * (size_t)opengl->view.height;
    GLint matrices[WORLD_MAX_PARTS][2] = {0};
    start_batch(opengl, matrices);
    if (delivery == PEER_MAPPED)
        bind_pixel_buffer(opengl, count * picture);
    for (size_t i = 0; i < count; i++) {
        draw_from(opengl, &cameras[i], matrices);
        if (delivery == PEER_ON_DEVICE)
            target_resolve(&opengl->frame);
        else if (delivery == PEER_MAPPED) /* NOLINTNEXTLINE(performance-no-int-to-ptr): an offset */
            target_read(&opengl->frame, (uint8_t *)(i * picture));
        else
            target_read(&opengl->frame, pixels + i * picture);
    }
    if (delivery == PEER_MAPPED) {
        glMapBuffer(GL_PIXEL_PACK_BUFFER, GL_READ_ONLY);
        glUnmapBuffer(GL_PIXEL_PACK_BUFFER);
        glBindBuffer(GL_PIXEL_PACK_BUFFER, 0);
    }
    glFinish();
    return opengl_check(error);
}
