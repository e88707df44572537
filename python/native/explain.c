/* What `phong explain` shows: a pixel's working, a lesson's sheet, or its panels. */
#include "binding.h"

#include "job/lesson.h"
#include "job/views.h"
#include "job/working.h"

typedef struct explanation {
    held_renderer *renderer;
    held_scene *scene;
    const held_job *job;
    phong_camera camera;
    phong_view view;
    const char *names[MAX_PANELS];
    phong_image pictures[MAX_PANELS];
    size_t picture_count;
} explanation;

/* A converter from the renderer, the scene, the job and the camera. */
static int read_subject(PyObject *subject, void *address) {
    explanation *self = address;
    if (!PyArg_ParseTuple(subject, "O&O&O&O&", ph_py_renderer, &self->renderer, ph_py_scene,
                          &self->scene, ph_py_job, &self->job, ph_py_camera, &self->camera))
        return 0;
    self->view = ph_make_view(&self->job->options, &self->camera);
    return 1;
}

/* For people, and as JSON. */
static phong_status write_working(const explanation *self, char *texts[2], phong_error *error) {
    const int x = self->job->options.pixel[0], y = self->job->options.pixel[1];
    const phong_scene *scene = self->scene->scene;
    phong_pixel_working working;
    TRY(phong_explain_pixel(self->renderer->renderer, scene, &self->view, x, y, &working, error));
    texts[0] = ph_working_text(&working, scene, x, y, false);
    texts[1] = ph_working_text(&working, scene, x, y, true);
    phong_pixel_working_free(&working);
    return texts[0] && texts[1] ? PHONG_OK : FAIL_MEMORY(error);
}

static PyObject *explain_pixel(PyObject *module, PyObject *arguments) {
    (void)module;
    explanation self = {0};
    if (!PyArg_ParseTuple(arguments, "O&", read_subject, &self))
        return NULL;
    char *texts[2] = {0};
    phong_error error;
    const native_section section = ph_py_enter(self.renderer, self.scene, READ_SCENE);
    const phong_status status = write_working(&self, texts, &error);
    ph_py_leave(section);
    PyObject *result =
        status == PHONG_OK ? Py_BuildValue("yy", texts[0], texts[1]) : ph_py_raise(&error);
    free(texts[0]);
    free(texts[1]);
    return result;
}

static phong_status draw_lesson(explanation *self, bool in_panels, phong_error *error) {
    phong_renderer *renderer = self->renderer->renderer;
    const phong_scene *scene = self->scene->scene;
    lesson plan;
    TRY(ph_plan_lesson(renderer, scene, &self->view, &plan, error));
    self->picture_count = in_panels ? count_panels(&plan) : 1;
    if (!in_panels)
        return ph_draw_lesson(renderer, scene, &plan, self->pictures, error);
    for (size_t i = 0; i < self->picture_count; i++) {
        const lesson_panel *panel = panel_at(&plan, i);
        self->names[i] = panel->name;
        TRY(phong_render(renderer, scene, &panel->view, &self->pictures[i], error));
    }
    return PHONG_OK;
}

static PyObject *picture_at(const void *items, size_t index) {
    const explanation *self = items;
    const phong_image *image = &self->pictures[index];
    const Py_ssize_t size = (Py_ssize_t)4 * image->width * image->height;
    return Py_BuildValue("sNii", self->names[index] ? self->names[index] : "",
                         PyByteArray_FromStringAndSize((char *)image->pixels, size), image->width,
                         image->height);
}

static PyObject *explain_view(PyObject *module, PyObject *arguments) {
    (void)module;
    explanation self = {0};
    int in_panels;
    if (!PyArg_ParseTuple(arguments, "O&p", read_subject, &self, &in_panels))
        return NULL;
    phong_error error;
    const native_section section = ph_py_enter(self.renderer, self.scene, READ_SCENE);
    const phong_status status = draw_lesson(&self, in_panels, &error);
    ph_py_leave(section);
    PyObject *pictures = status == PHONG_OK ? ph_py_list(&self, self.picture_count, picture_at)
                                            : ph_py_raise(&error);
    for (size_t i = 0; i < self.picture_count; i++)
        phong_image_free(&self.pictures[i]);
    return pictures;
}

PyMethodDef PH_PY_EXPLAIN[] = {{"explain_pixel", explain_pixel, METH_VARARGS},
                               {"explain_view", explain_view, METH_VARARGS},
                               {0}};
