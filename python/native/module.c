/* The extension module phong._core, and what all its functions need. */
#include "binding.h"

static pthread_rwlock_t fork_gate = PTHREAD_RWLOCK_INITIALIZER;

/* A library that forks in a section, as a GPU's driver may, must not wait for itself. */
static _Thread_local bool is_in_section;

static void close_gate(void) {
    if (!is_in_section)
        pthread_rwlock_wrlock(&fork_gate);
}

static void open_gate(void) {
    if (!is_in_section)
        pthread_rwlock_unlock(&fork_gate);
}

static void renew_gate(void) { pthread_rwlock_init(&fork_gate, NULL); }

/* The gate comes before the GIL is given up, so that a thread that holds the GIL and forks waits
 * only for sections that have begun. None of those needs the GIL to end. */
native_section ph_py_enter(held_renderer *renderer, held_scene *scene, scene_access access) {
    pthread_rwlock_rdlock(&fork_gate);
    is_in_section = true;
    const native_section section = {PyEval_SaveThread(), renderer, scene};
    if (renderer)
        pthread_mutex_lock(&renderer->lock);
    if (scene && access == CHANGE_SCENE)
        pthread_rwlock_wrlock(&scene->lock);
    else if (scene)
        pthread_rwlock_rdlock(&scene->lock);
    return section;
}

void ph_py_leave(native_section section) {
    if (section.scene)
        pthread_rwlock_unlock(&section.scene->lock);
    if (section.renderer)
        pthread_mutex_unlock(&section.renderer->lock);
    is_in_section = false;
    open_gate();
    PyEval_RestoreThread(section.thread);
}

static int unwrap(PyObject *capsule, const char *name, void **address) {
    *address = PyCapsule_GetPointer(capsule, name);
    return *address != NULL;
}

int ph_py_device_array(PyObject *capsule, void *address) {
    return unwrap(capsule, DEVICE_ARRAY_CAPSULE, address);
}

int ph_py_job(PyObject *capsule, void *address) { return unwrap(capsule, JOB_CAPSULE, address); }

int ph_py_renderer(PyObject *capsule, void *address) {
    return unwrap(capsule, RENDERER_CAPSULE, address);
}

int ph_py_scene(PyObject *capsule, void *address) {
    return unwrap(capsule, SCENE_CAPSULE, address);
}

/* A signal may be why a system call failed, so its exception comes first. */
PyObject *ph_py_raise(const phong_error *error) {
    PyObject *errors =
        PyErr_Occurred() || PyErr_CheckSignals() ? NULL : PyImport_ImportModule("phong._errors");
    if (errors)
        Py_XDECREF(PyObject_CallMethod(errors, "fail", "iy", (int)error->status, error->message));
    Py_XDECREF(errors);
    return NULL;
}

PyObject *ph_py_result(phong_status status, const phong_error *error) {
    return status == PHONG_OK ? Py_NewRef(Py_None) : ph_py_raise(error);
}

PyObject *ph_py_list(const void *items, size_t count, item_maker *make) {
    PyObject *list = PyList_New(0);
    for (size_t i = 0; list && i < count; i++) {
        PyObject *item = make(items, i);
        if (!item || PyList_Append(list, item) != 0)
            Py_CLEAR(list);
        Py_XDECREF(item);
    }
    return list;
}

bool ph_py_holds(const Py_buffer *buffer, size_t count, size_t size) {
    const size_t alignment = MIN(size & -size, sizeof(double));
    return (size_t)buffer->len % size == 0 && (size_t)buffer->len / size == count &&
           (count == 0 || (uintptr_t)buffer->buf % alignment == 0);
}

void ph_py_release(Py_buffer *buffers, size_t count) {
    for (size_t i = 0; i < count; i++)
        PyBuffer_Release(&buffers[i]);
}

static void guard_forks(void) { (void)pthread_atfork(close_gate, open_gate, renew_gate); }

PyMODINIT_FUNC PyInit__core(void);

PyMODINIT_FUNC PyInit__core(void) {
    static PyModuleDef definition = {PyModuleDef_HEAD_INIT, "phong._core", NULL, -1};
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    PyMethodDef *const tables[] = {PH_PY_BATCH, PH_PY_CAMERA, PH_PY_DEVICE,   PH_PY_EXPLAIN,
                                   PH_PY_IMAGE, PH_PY_JOB,    PH_PY_LIGHTING, PH_PY_MESH,
                                   PH_PY_POSES, PH_PY_RENDER, PH_PY_SAVE,     PH_PY_SCENE};
    pthread_once(&once, guard_forks);
    PyObject *module = PyModule_Create(&definition);
    for (size_t i = 0; module && i < COUNT_OF(tables); i++)
        if (PyModule_AddFunctions(module, tables[i]) != 0)
            Py_CLEAR(module);
    if (module && PyModule_AddStringConstant(module, "VERSION", PHONG_VERSION) != 0)
        Py_CLEAR(module);
    return module;
}
