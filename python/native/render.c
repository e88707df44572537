/* Renderers: aiming cameras as the options say, and drawing views into the caller's arrays. */
#include "binding.h"

#include "base/clock.h"
#include "cuda/array.h"
#include "interrupt.h"
#include "job/passes.h"
#include "job/views.h"
#include "render/renderer.h"
#include "scene/scene.h"

static void free_renderer(held_renderer *held) {
    phong_renderer_destroy(held->renderer);
    pthread_mutex_destroy(&held->lock);
    free(held);
}

static void destroy_renderer(PyObject *capsule) {
    free_renderer(PyCapsule_GetPointer(capsule, RENDERER_CAPSULE));
}

static PyObject *make_renderer(PyObject *module, PyObject *job_capsule) {
    (void)module;
    const held_job *job;
    if (!ph_py_job(job_capsule, &job))
        return NULL;
    held_renderer *held = ph_alloc(1, sizeof *held);
    if (!held)
        return PyErr_NoMemory();
    phong_error error;

    const native_section section = ph_py_enter(NULL, NULL, READ_SCENE);
    *held = (held_renderer){create_renderer(&job->options, job->options.load.threads, &error),
                            PTHREAD_MUTEX_INITIALIZER};
    ph_py_leave(section);
    PyObject *capsule = held->renderer ? PyCapsule_New(held, RENDERER_CAPSULE, destroy_renderer)
                                       : ph_py_raise(&error);
    if (!capsule)
        free_renderer(held);
    return capsule;
}

static PyObject *describe_renderer(PyObject *module, PyObject *capsule) {
    (void)module;
    const held_renderer *held;
    if (!ph_py_renderer(capsule, &held))
        return NULL;
    const phong_renderer_options used = phong_renderer_describe(held->renderer);
    return Py_BuildValue("iss", used.threads, used.isa, used.device);
}

/* What a call works on. */
typedef struct drawing {
    held_renderer *renderer;
    held_scene *scene;
    const held_job *job;
    phong_camera *cameras;
    size_t count;
    int width, height;
    Py_buffer arrays[PASS_COUNT]; /* each has all the views of a pass, or is empty */
    int on_device;                /* and then the arrays only stand for memory on the GPU */
    phong_view *views;
    phong_passes *targets;
} drawing;

static void free_drawing(drawing *self) {
    ph_py_release(self->arrays, PASS_COUNT);
    free(self->cameras);
    free(self->views);
    free(self->targets);
}

/* ---- Aiming ---- */

/* The cameras get their up axis and size, so that they mean the same without the scene. */
static phong_status aim_cameras(drawing *self, view_plan *plan, phong_error *error) {
    const job_options *options = &self->job->options;
    phong_scene *scene = self->scene->scene;
    self->count = count_views(options);
    self->cameras = ph_alloc(self->count, sizeof *self->cameras);
    if (!self->cameras || options->models.count == 0)
        return FAIL_MEMORY(error);
    TRY(ph_scene_complete(scene, ph_renderer_pool(self->renderer->renderer), error));
    TRY(ph_fit_views(options, scene, basename(options->models.items[0]), plan, error));
    for (size_t i = 0; i < self->count; i++) {
        phong_camera *camera = &self->cameras[i];
        TRY(ph_view_camera(plan, i, camera, error));
        ph_view_size(options, i, &camera->intrinsics.width, &camera->intrinsics.height);
        camera->up = dzero(camera->up) ? scene->up : camera->up;
    }
    return PHONG_OK;
}

static PyObject *camera_at(const void *items, size_t index) {
    return ph_py_of_camera((const phong_camera *)items + index);
}

static PyObject *aim(PyObject *module, PyObject *arguments) {
    (void)module;
    drawing self = {0};
    if (!PyArg_ParseTuple(arguments, "O&O&O&", ph_py_renderer, &self.renderer, ph_py_scene,
                          &self.scene, ph_py_job, &self.job))
        return NULL;
    view_plan plan = {0};
    phong_error error;
    const native_section section = ph_py_enter(self.renderer, self.scene, READ_SCENE);
    const phong_status status = aim_cameras(&self, &plan, &error);
    ph_py_leave(section);
    PyObject *cameras =
        status == PHONG_OK ? ph_py_list(self.cameras, self.count, camera_at) : ph_py_raise(&error);
    free(plan.fitted);
    free_drawing(&self);
    return cameras;
}

/* ---- Drawing ---- */

/* These three return false with an exception. */
static bool read_cameras(drawing *self, PyObject *cameras) {
    const phong_camera *lens = &self->job->options.framing.camera;
    self->count = (size_t)PyList_Size(cameras);
    self->cameras = ph_alloc(self->count, sizeof *self->cameras);
    if (!self->cameras)
        return PyErr_NoMemory();
    for (size_t i = 0; i < self->count; i++) {
        phong_camera *camera = &self->cameras[i];
        PyObject *fields = PySequence_GetItem(cameras, (Py_ssize_t)i);
        const bool is_read = fields && ph_py_camera(fields, camera);
        Py_XDECREF(fields);
        if (!is_read)
            return false;
        camera->near = lens->near > 0 ? lens->near : camera->near;
        camera->far = lens->far > 0 ? lens->far : camera->far;
    }
    return true;
}

static bool read_array(const drawing *self, PyObject *array, Py_buffer *buffer) {
    const cuda_array *memory;
    if (!self->on_device)
        return PyObject_GetBuffer(array, buffer, PyBUF_WRITABLE) == 0;
    return ph_py_device_array(array, &memory) &&
           PyBuffer_FillInfo(buffer, array, memory->bytes, (Py_ssize_t)memory->size, 0,
                             PyBUF_WRITABLE) == 0;
}

static bool read_arrays(drawing *self, PyObject *arrays) {
    for (int pass = 0; pass < PASS_COUNT; pass++) {
        PyObject *array = PySequence_GetItem(arrays, pass);
        const bool is_read =
            array && (array == Py_None || read_array(self, array, &self->arrays[pass]));
        Py_XDECREF(array);
        if (!is_read)
            return false;
    }
    return true;
}

static phong_status attach_pass(drawing *self, job_pass pass, phong_error *error) {
    const Py_buffer *array = &self->arrays[pass];
    const size_t pixels = (size_t)self->width * (size_t)self->height;
    const size_t pixel_bytes = ph_pass_pixel_bytes(pass);
    const size_t number = pass == PASS_DEPTH || pass == PASS_ID ? sizeof(float) : 1;
    if (!ph_py_holds(array, self->count * pixels * (pixel_bytes / number), number))
        return FAIL_ARRAYS(error);
    for (size_t i = 0; i < self->count; i++)
        ph_pass_attach(&(pass_pixels){pass, (char *)array->buf + i * pixels * pixel_bytes,
                                      self->width, self->height},
                       &self->targets[i]);
    return PHONG_OK;
}

static phong_status prepare_views(drawing *self, phong_error *error) {
    if (MIN(self->width, self->height) < 1 || MAX(self->width, self->height) > PHONG_MAX_SIZE ||
        self->count > INT_MAX)
        return FAIL(error, PHONG_ERROR_ARGUMENT, "a picture cannot be %d x %d pixels", self->width,
                    self->height);
    self->views = ph_alloc(self->count, sizeof *self->views);
    self->targets = ph_alloc_zeroed(self->count, sizeof *self->targets);
    if (!self->views || !self->targets)
        return FAIL_MEMORY(error);
    for (size_t i = 0; i < self->count; i++) {
        self->views[i] = ph_make_view(&self->job->options, &self->cameras[i]);
        self->views[i].width = self->width;
        self->views[i].height = self->height;
    }
    for (job_pass pass = 0; pass < PASS_COUNT; pass++)
        if (self->arrays[pass].obj)
            TRY(attach_pass(self, pass, error));
    return PHONG_OK;
}

/* Views go in groups that grow until they take about this long, with signals answered between. */
static const double GROUP_SECONDS = 0.05;
enum { FIRST_GPU_GROUP = 256 };

static phong_status draw_group(const drawing *self, size_t first, size_t count,
                               phong_error *error) {
    phong_renderer *renderer = self->renderer->renderer;
    const phong_scene *scene = self->scene->scene;
    if (self->on_device)
        return phong_render_on_device(renderer, scene, self->views + first, self->targets + first,
                                      count, NULL, error);
    return phong_render_passes(renderer, scene, self->views + first, self->targets + first, count,
                               error);
}

static PyObject *draw_in_groups(drawing *self) {
    const phong_renderer_options used = phong_renderer_describe(self->renderer->renderer);
    size_t group = strcmp(used.device, "cpu") == 0 ? (size_t)used.threads : FIRST_GPU_GROUP;
    for (size_t first = 0; first < self->count;) {
        phong_error error;
        const size_t count = MIN(group, self->count - first);
        const native_section section = ph_py_enter(self->renderer, self->scene, READ_SCENE);
        const volatile int *stop = ph_py_watch_interrupts();
        for (size_t i = first; i < first + count; i++)
            self->targets[i].stop = stop;
        const double start = seconds_now();
        const phong_status status = draw_group(self, first, count, &error);
        group *= 4 * (seconds_now() - start) < GROUP_SECONDS ? 4 : 1;
        first += ph_py_end_watch(stop) ? 0 : count; /* again, if the handler raises nothing */
        ph_py_leave(section);
        if (status != PHONG_OK)
            return ph_py_raise(&error);
        if (PyErr_CheckSignals() != 0)
            return NULL;
    }
    return Py_NewRef(Py_None);
}

static PyObject *draw(PyObject *module, PyObject *arguments) {
    (void)module;
    drawing self = {0};
    PyObject *cameras, *arrays, *result = NULL;
    phong_error error;
    if (PyArg_ParseTuple(arguments, "O&O&O&O!iiO|p", ph_py_renderer, &self.renderer, ph_py_scene,
                         &self.scene, ph_py_job, &self.job, &PyList_Type, &cameras, &self.width,
                         &self.height, &arrays, &self.on_device) &&
        read_cameras(&self, cameras) && read_arrays(&self, arrays))
        result =
            prepare_views(&self, &error) == PHONG_OK ? draw_in_groups(&self) : ph_py_raise(&error);
    free_drawing(&self);
    return result;
}

PyMethodDef PH_PY_RENDER[] = {{"make_renderer", make_renderer, METH_O},
                              {"describe_renderer", describe_renderer, METH_O},
                              {"aim", aim, METH_VARARGS},
                              {"draw", draw, METH_VARARGS},
                              {0}};
