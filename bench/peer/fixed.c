#include "peer/fixed.h"

#include "peer/context.h"

#include <GL/gl.h>

static void set_light(GLenum name, const light_setup *light) {
    glLightfv(name, GL_POSITION, light->position);
    glLightfv(name, GL_DIFFUSE, light->color);
    glLightfv(name, GL_SPECULAR, light->color);
    glLightf(name, GL_CONSTANT_ATTENUATION, light->attenuation[0]);
    glLightf(name, GL_LINEAR_ATTENUATION, light->attenuation[1]);
    glLightf(name, GL_QUADRATIC_ATTENUATION, light->attenuation[2]);
    glLightfv(name, GL_SPOT_DIRECTION, light->axis);
    glLightf(name, GL_SPOT_CUTOFF, light->outer);
    /* From 0 to 90 degrees, phong's fade is the square of the cosine. */
    glLightf(name, GL_SPOT_EXPONENT, light->inner < light->outer ? 2 : 0);
}

static void set_material(const setup *values, bool vertex_colors) {
    glDisable(GL_COLOR_MATERIAL);
    glMaterialfv(GL_FRONT_AND_BACK, GL_EMISSION, values->emissive);
    glMaterialfv(GL_FRONT_AND_BACK, GL_AMBIENT, values->ambient);
    glMaterialfv(GL_FRONT_AND_BACK, GL_DIFFUSE, values->diffuse);
    glMaterialfv(GL_FRONT_AND_BACK, GL_SPECULAR, values->specular);
    glMaterialf(GL_FRONT_AND_BACK, GL_SHININESS, values->shininess);
    glColorMaterial(GL_FRONT_AND_BACK, values->has_ambient ? GL_DIFFUSE : GL_AMBIENT_AND_DIFFUSE);
    opengl_switch(GL_COLOR_MATERIAL, vertex_colors);
}

void fixed_function_use(const setup *values, bool vertex_colors) {
    glUseProgram(0);
    glEnable(GL_LIGHTING);
    glClampColor(GL_CLAMP_VERTEX_COLOR, GL_FALSE);
    glLightModeli(GL_LIGHT_MODEL_TWO_SIDE, GL_TRUE);
    glLightModeli(GL_LIGHT_MODEL_LOCAL_VIEWER, !values->ortho);
    glLightModelfv(GL_LIGHT_MODEL_AMBIENT, values->ambient_light);
    set_material(values, vertex_colors);

    glMatrixMode(GL_PROJECTION);
    glLoadMatrixf(values->projection);
    glMatrixMode(GL_MODELVIEW);
    glLoadIdentity(); /* the lights are in camera space already */
    for (GLenum i = 0; i < PEER_MAX_LIGHTS; i++) {
        opengl_switch(GL_LIGHT0 + i, i < values->light_count);
        if (i < values->light_count)
            set_light(GL_LIGHT0 + i, &values->lights[i]);
    }
    glLoadMatrixf(values->to_camera);
}
