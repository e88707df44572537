#include "peer/target.h"

static GLuint bind_new_framebuffer(void) {
    GLuint framebuffer = 0;
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    return framebuffer;
}

static GLuint attach(const target *frame, GLenum attachment, GLenum format, int samples) {
    GLuint buffer = 0;
    glGenRenderbuffers(1, &buffer);
    glBindRenderbuffer(GL_RENDERBUFFER, buffer);
    /* OpenGL takes 1 as a request for multisampling. */
    glRenderbufferStorageMultisample(GL_RENDERBUFFER, samples > 1 ? samples : 0, format,
                                     frame->width, frame->height);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, attachment, GL_RENDERBUFFER, buffer);
    return buffer;
}

target target_create(const phong_view *view) {
    const GLenum format = view->gamma == PHONG_GAMMA_SRGB ? GL_SRGB8_ALPHA8 : GL_RGBA8;
    target frame = {view->width, view->height, bind_new_framebuffer()};
    frame.color = attach(&frame, GL_COLOR_ATTACHMENT0, format, view->samples);
    frame.depth = attach(&frame, GL_DEPTH_ATTACHMENT, GL_DEPTH_COMPONENT32F, view->samples);
    if (view->samples > 1) {
        frame.resolved = bind_new_framebuffer();
        frame.resolved_color = attach(&frame, GL_COLOR_ATTACHMENT0, format, 1);
    }
    glEnable(GL_FRAMEBUFFER_SRGB);
    glEnable(GL_DEPTH_TEST);
    return frame;
}

void target_destroy(const target *frame) {
    glDeleteFramebuffers(2, (GLuint[]){frame->drawn, frame->resolved});
    glDeleteRenderbuffers(3, (GLuint[]){frame->color, frame->depth, frame->resolved_color});
}

void target_clear(const target *frame) {
    glBindFramebuffer(GL_FRAMEBUFFER, frame->drawn);
    glViewport(0, 0, frame->width, frame->height);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
}

void target_resolve(const target *frame) {
    const int width = frame->width, height = frame->height;
    if (frame->resolved) {
        glBindFramebuffer(GL_DRAW_FRAMEBUFFER, frame->resolved);
        glBlitFramebuffer(0, 0, width, height, 0, 0, width, height, GL_COLOR_BUFFER_BIT,
                          GL_NEAREST);
        glBindFramebuffer(GL_READ_FRAMEBUFFER, frame->resolved);
    }
}

void target_read(const target *frame, uint8_t *pixels) {
    target_resolve(frame);
    glReadPixels(0, 0, frame->width, frame->height, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
}
