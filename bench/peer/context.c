#include "peer/context.h"

#include "base/error.h"

#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GL/gl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool choose_llvmpipe(int threads) {
    char count[16];
    return snprintf(count, sizeof count, "%d", threads) > 0 &&
           setenv("LP_NUM_THREADS", count, 1) == 0 &&
           setenv("LIBGL_ALWAYS_SOFTWARE", "1", 1) == 0 &&
           setenv("GALLIUM_DRIVER", "llvmpipe", 1) == 0 &&
           setenv("MESA_SHADER_CACHE_DISABLE", "true", 1) == 0;
}

static bool make_context(EGLDisplay display) {
    static const EGLint attributes[] = {EGL_CONTEXT_MAJOR_VERSION,
                                        3,
                                        EGL_CONTEXT_MINOR_VERSION,
                                        3,
                                        EGL_CONTEXT_OPENGL_PROFILE_MASK,
                                        EGL_CONTEXT_OPENGL_COMPATIBILITY_PROFILE_BIT,
                                        EGL_NONE};

    if (!eglInitialize(display, NULL, NULL) || !eglBindAPI(EGL_OPENGL_API))
        return false;
    EGLContext context = eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, attributes);
    return context && eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context);
}

phong_status opengl_start(int threads, phong_error *error) {
    if (!choose_llvmpipe(threads))
        return FAIL_MEMORY(error);
    if (!make_context(eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, NULL, NULL)))
        return FAIL(error, PHONG_ERROR_UNSUPPORTED,
                    "cannot start OpenGL: are Mesa's EGL library and drivers installed?");
    if (!strstr(opengl_renderer(), "llvmpipe"))
        return FAIL(error, PHONG_ERROR_UNSUPPORTED, "OpenGL runs on %s, not on llvmpipe",
                    opengl_renderer());
    return PHONG_OK;
}

phong_status opengl_start_on_gpu(phong_error *error) {
    enum { MAX_DEVICES = 32 };
    const PFNEGLQUERYDEVICESEXTPROC list =
        (PFNEGLQUERYDEVICESEXTPROC)eglGetProcAddress("eglQueryDevicesEXT");
    const PFNEGLQUERYDEVICEATTRIBEXTPROC ask =
        (PFNEGLQUERYDEVICEATTRIBEXTPROC)eglGetProcAddress("eglQueryDeviceAttribEXT");
    EGLDeviceEXT devices[MAX_DEVICES];
    EGLint count = 0;
    if (list && ask)
        list(MAX_DEVICES, devices, &count);
    for (EGLint i = 0; i < count; i++) {
        EGLAttrib ordinal = -1;
        if (ask(devices[i], EGL_CUDA_DEVICE_NV, &ordinal) && ordinal == 0 &&
            make_context(eglGetPlatformDisplay(EGL_PLATFORM_DEVICE_EXT, devices[i], NULL)))
            return PHONG_OK;
    }
    return FAIL(error, PHONG_ERROR_UNSUPPORTED, "cannot start NVIDIA's OpenGL through EGL");
}

const char *opengl_version(void) { return (const char *)glGetString(GL_VERSION); }
const char *opengl_renderer(void) { return (const char *)glGetString(GL_RENDERER); }

void opengl_switch(unsigned capability, bool on) { (on ? glEnable : glDisable)(capability); }

phong_status opengl_check(phong_error *error) {
    const GLenum code = glGetError();
    if (code != GL_NO_ERROR)
        return FAIL(error, PHONG_ERROR_UNSUPPORTED, "OpenGL reports error 0x%04x", code);
    return PHONG_OK;
}
