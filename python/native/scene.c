/* Scenes: loading and describing. */
#include "binding.h"

#include "job/load.h"
#include "scene/scene.h"

static void free_scene(held_scene *held) {
    phong_scene_destroy(held->scene);
    pthread_rwlock_destroy(&held->lock);
    free(held->poses);
    free(held);
}

static void destroy_scene(PyObject *capsule) {
    free_scene(PyCapsule_GetPointer(capsule, SCENE_CAPSULE));
}

static PyObject *make_scene(PyObject *module, PyObject *none) {
    (void)module, (void)none;
    held_scene *held = ph_alloc(1, sizeof *held);
    if (!held)
        return PyErr_NoMemory();
    /* Otherwise threads that keep drawing would hold a change off for ever. */
    *held = (held_scene){phong_scene_create(), PTHREAD_RWLOCK_WRITER_NONRECURSIVE_INITIALIZER_NP};
    PyObject *capsule =
        held->scene ? PyCapsule_New(held, SCENE_CAPSULE, destroy_scene) : PyErr_NoMemory();
    if (!capsule)
        free_scene(held);
    return capsule;
}

PyObject *ph_py_change(held_scene *held, scene_change *change, void *context) {
    phong_error error;
    const native_section section = ph_py_enter(NULL, held, CHANGE_SCENE);
    phong_status status;
    if (held->is_normalized)
        status = FAIL(&error, PHONG_ERROR_ARGUMENT, "a normalised scene cannot change");
    else
        status = change(held, context, &error);
    ph_py_leave(section);
    return ph_py_result(status, &error);
}

/* ---- Names ---- */

/* From the first on. The scene's own may be freed as soon as its lock is given up. */
static bool copy_names(phong_names names, size_t first, name_list *copy) {
    for (size_t i = first; i < names.count; i++)
        if (!ph_names_add(copy, names.items[i]))
            return false;
    return true;
}

static PyObject *name_at(const void *items, size_t index) {
    return PyUnicode_DecodeFSDefault(((const char *const *)items)[index]);
}

static PyObject *list_of(const name_list *names) {
    return PyErr_Occurred() ? NULL : ph_py_list(names->items, names->count, name_at);
}

/* ---- Adding ---- */

typedef struct addition {
    object_adder *add;
    const void *context;
    size_t number, first_instance, end_instance;
    name_list warnings, inputs;
} addition;

static phong_status add_object(held_scene *held, void *context, phong_error *error) {
    addition *self = context;
    const phong_scene *scene = held->scene;
    if (!RESERVE(held->poses, held->pose_capacity, held->object_count + 1))
        return FAIL_MEMORY(error);
    const scene_mark mark = ph_scene_mark(scene);
    TRY(self->add(held->scene, self->context, error));
    self->number = held->object_count++;
    held->poses[self->number] = (pose_matrix){{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1}};
    self->first_instance = mark.instance_names;
    self->end_instance = scene->instance_names.count;
    if (!copy_names(names_of(&scene->warnings), mark.warnings, &self->warnings) ||
        !copy_names(names_of(&scene->inputs), mark.inputs, &self->inputs))
        return FAIL_MEMORY(error);
    return PHONG_OK;
}

PyObject *ph_py_add_object(held_scene *held, object_adder *add, const void *context) {
    addition added = {add, context};
    PyObject *none = ph_py_change(held, add_object, &added);
    PyObject *result =
        none ? Py_BuildValue("n(nn)NN", added.number, added.first_instance, added.end_instance,
                             list_of(&added.warnings), list_of(&added.inputs))
             : NULL;
    Py_XDECREF(none);
    ph_names_free(&added.warnings);
    ph_names_free(&added.inputs);
    return result;
}

typedef struct model_request {
    const held_job *job; /* its one model is the path, or the name of the bytes */
    Py_buffer bytes;
} model_request;

static phong_status add_model(phong_scene *scene, const void *context, phong_error *error) {
    const model_request *request = context;
    const job_options *options = &request->job->options;
    if (options->models.count != 1)
        return FAIL(error, PHONG_ERROR_ARGUMENT, "loading needs one model");
    const char *name = options->models.items[0];
    const Py_buffer *bytes = &request->bytes;
    const scene_mark mark = ph_scene_mark(scene);
    TRY(bytes->buf ? phong_scene_load_memory(scene, bytes->buf, (size_t)bytes->len, name,
                                             &options->load, error)
                   : phong_scene_load(scene, name, &options->load, error));
    if (!options->strict || scene->warnings.count == mark.warnings)
        return PHONG_OK;
    const phong_status status =
        ph_warn(options, NULL, NULL, scene->warnings.items[mark.warnings], error);
    scene->object_count--;
    ph_scene_restore(scene, mark);
    return status;
}

static PyObject *load(PyObject *module, PyObject *arguments) {
    (void)module;
    held_scene *held;
    model_request request;
    if (!PyArg_ParseTuple(arguments, "O&O&z*", ph_py_scene, &held, ph_py_job, &request.job,
                          &request.bytes))
        return NULL;
    PyObject *added = ph_py_add_object(held, add_model, &request);
    PyBuffer_Release(&request.bytes);
    return added;
}

static phong_status add_repeat(phong_scene *scene, const void *number, phong_error *error) {
    return phong_scene_repeat(scene, *(const size_t *)number, error);
}

static PyObject *repeat(PyObject *module, PyObject *arguments) {
    (void)module;
    held_scene *held;
    size_t number;
    if (!PyArg_ParseTuple(arguments, "O&n", ph_py_scene, &held, &number))
        return NULL;
    return ph_py_add_object(held, add_repeat, &number);
}

/* ---- The whole scene ---- */

static phong_status take_up(held_scene *held, void *job, phong_error *error) {
    return phong_scene_set_up(held->scene, ((const held_job *)job)->options.up, error);
}

static PyObject *set_up(PyObject *module, PyObject *arguments) {
    (void)module;
    held_scene *held;
    held_job *job;
    if (!PyArg_ParseTuple(arguments, "O&O&", ph_py_scene, &held, ph_py_job, &job))
        return NULL;
    return ph_py_change(held, take_up, job);
}

static phong_status normalize_into(held_scene *held, void *buffer, phong_error *error) {
    const Py_buffer *matrix = buffer;
    if (!ph_py_holds(matrix, 1, sizeof(pose_matrix)))
        return FAIL_ARRAYS(error);
    TRY(phong_scene_normalize(held->scene, matrix->buf, error));
    held->is_normalized = true;
    return PHONG_OK;
}

static PyObject *normalize(PyObject *module, PyObject *arguments) {
    (void)module;
    held_scene *held;
    Py_buffer matrix;
    if (!PyArg_ParseTuple(arguments, "O&w*", ph_py_scene, &held, &matrix))
        return NULL;
    PyObject *result = ph_py_change(held, normalize_into, &matrix);
    PyBuffer_Release(&matrix);
    return result;
}

static PyObject *describe_scene(PyObject *module, PyObject *capsule) {
    (void)module;
    held_scene *held;
    if (!ph_py_scene(capsule, &held))
        return NULL;
    enum { NAME_LISTS = 5 };
    name_list names[NAME_LISTS] = {0};
    const native_section section = ph_py_enter(NULL, held, READ_SCENE);
    const phong_scene_info info = phong_scene_describe(held->scene);
    const phong_names lists[NAME_LISTS] = {info.instances, info.materials, info.textures,
                                           info.warnings, info.inputs};
    bool has_memory = true;
    for (int list = 0; list < NAME_LISTS; list++)
        has_memory = has_memory && copy_names(lists[list], 0, &names[list]);
    ph_py_leave(section);
    PyObject *result =
        has_memory ? Py_BuildValue("KKKKKnn(ddd)(ddd)(ddd)NNNNN", info.vertices, info.polygons,
                                   info.triangles, info.lines, info.points, info.meshes,
                                   info.lights, XYZ(info.min), XYZ(info.max), XYZ(info.up),
                                   list_of(&names[0]), list_of(&names[1]), list_of(&names[2]),
                                   list_of(&names[3]), list_of(&names[4]))
                   : PyErr_NoMemory();
    for (int list = 0; list < NAME_LISTS; list++)
        ph_names_free(&names[list]);
    return result;
}

PyMethodDef PH_PY_SCENE[] = {
    {"make_scene", make_scene, METH_NOARGS},    {"load", load, METH_VARARGS},
    {"repeat", repeat, METH_VARARGS},

    {"set_up", set_up, METH_VARARGS},           {"normalize", normalize, METH_VARARGS},
    {"describe_scene", describe_scene, METH_O}, {0}};
