#include "peer/peer.h"

#include "base/error.h"
#include "base/memory.h"
#include "peer/context.h"
#include "peer/fixed.h"
#include "peer/shader.h"
#include "peer/target.h"

enum { POSITIONS, NORMALS, COLORS, INDICES, BUFFER_COUNT };

struct peer {
    phong_view view;
    phong_material material;
    dbox bounds;
    bool two_sided, vertex_colors;
    target frame;
    GLuint program; /* 0 for the fixed-function pipeline */
    GLuint arrays, buffers[BUFFER_COUNT];
    GLsizei index_count;
};

static void upload(GLenum kind, GLuint buffer, const void *data, size_t bytes) {
    glBindBuffer(kind, buffer);
    glBufferData(kind, (GLsizeiptr)bytes, data, GL_STATIC_DRAW);
}

static void upload_mesh(peer *opengl, const phong_mesh *mesh) {
    const size_t bytes = mesh->vertex_count * 3 * sizeof(float);
    glGenVertexArrays(1, &opengl->arrays);
    glBindVertexArray(opengl->arrays);
    glGenBuffers(BUFFER_COUNT, opengl->buffers);
    upload(GL_ARRAY_BUFFER, opengl->buffers[POSITIONS], mesh->positions, bytes);
    glVertexPointer(3, GL_FLOAT, 0, NULL);
    glEnableClientState(GL_VERTEX_ARRAY);
    upload(GL_ARRAY_BUFFER, opengl->buffers[NORMALS], mesh->normals, bytes);
    glNormalPointer(GL_FLOAT, 0, NULL);
    glEnableClientState(GL_NORMAL_ARRAY);
    if (mesh->colors) {
        upload(GL_ARRAY_BUFFER, opengl->buffers[COLORS], mesh->colors, bytes);
        glColorPointer(3, GL_FLOAT, 0, NULL);
        glEnableClientState(GL_COLOR_ARRAY);
    }
    upload(GL_ELEMENT_ARRAY_BUFFER, opengl->buffers[INDICES], mesh->indices,
           mesh->face_count * 3 * sizeof(uint32_t));
    opengl->index_count = (GLsizei)(mesh->face_count * 3);
}

static dbox bounds_of(const phong_mesh *mesh) {
    dbox bounds = dbox_empty();
    for (size_t i = 0; i < mesh->vertex_count; i++)
        bounds = dbox_with(bounds, dvec3_from(mesh->positions + 3 * i));
    return bounds;
}

static phong_status prepare(peer *opengl, const phong_mesh *mesh, const phong_view *view,
                            peer_pipeline pipeline, phong_error *error) {
    if (!opengl)
        return FAIL_MEMORY(error);
    if (view->light_count > PEER_MAX_LIGHTS)
        return FAIL(error, PHONG_ERROR_LIMIT, "OpenGL takes at most %d lights", PEER_MAX_LIGHTS);
    opengl->view = *view;
    opengl->material = *mesh->material;
    opengl->bounds = bounds_of(mesh);
    opengl->two_sided = view->cull == PHONG_CULL_AUTO ? !mesh->material->single_sided
                                                      : view->cull == PHONG_CULL_NONE;
    opengl->vertex_colors = mesh->colors != NULL;
    opengl->frame = target_create(view);
    upload_mesh(opengl, mesh);
    if (pipeline == PEER_GLSL) {
        opengl->program = glCreateProgram();
        TRY(shader_build(opengl->program, mesh, view, opengl->two_sided, error));
    }
    return opengl_check(error);
}

peer *peer_create(const phong_mesh *mesh, const phong_view *view, peer_pipeline pipeline,
                  phong_error *error) {
    peer *opengl = ph_alloc_zeroed(1, sizeof *opengl);
    if (prepare(opengl, mesh, view, pipeline, error) == PHONG_OK)
        return opengl;
    peer_destroy(opengl);
    return NULL;
}

void peer_destroy(peer *opengl) {
    if (!opengl)
        return;
    glDeleteProgram(opengl->program);
    glDeleteBuffers(BUFFER_COUNT, opengl->buffers);
    glDeleteVertexArrays(1, &opengl->arrays);
    target_destroy(&opengl->frame);
    free(opengl);
}

phong_status peer_render(const peer *opengl, const phong_camera *camera, uint8_t *pixels,
                         phong_error *error) {
    phong_view view = opengl->view;
    view.camera = camera;
    const setup values = setup_view(&view, &opengl->material, opengl->bounds);
    if (opengl->program)
        shader_use(opengl->program, &values);
    else
        fixed_function_use(&values, opengl->vertex_colors);
    glFrontFace(GL_CW);
    opengl_switch(GL_CULL_FACE, !opengl->two_sided);
    target_clear(&opengl->frame);
    glBindVertexArray(opengl->arrays);
    glDrawElements(GL_TRIANGLES, opengl->index_count, GL_UNSIGNED_INT, NULL);
    target_read(&opengl->frame, pixels);
    return opengl_check(error);
}
