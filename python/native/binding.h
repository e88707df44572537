/* What the files of the extension module share. The Python package checks shapes and types; this
 * layer checks whatever memory depends on, so that no call can crash the process. */
#ifndef PHONG_PYTHON_BINDING_H
#define PHONG_PYTHON_BINDING_H

#define PY_SSIZE_T_CLEAN
#define setter python_setter /* the options have a type of that name too */
#include <Python.h>
#undef setter

#include "base/memory.h"
#include "job/options.h"

#include <pthread.h>

/* Each file's functions. They end with a NULL name. */
extern PyMethodDef PH_PY_BATCH[], PH_PY_CAMERA[], PH_PY_DEVICE[], PH_PY_EXPLAIN[], PH_PY_IMAGE[],
    PH_PY_JOB[], PH_PY_LIGHTING[], PH_PY_MESH[], PH_PY_POSES[], PH_PY_RENDER[], PH_PY_SAVE[],
    PH_PY_SCENE[];

/* ---- What capsules hold ---- */

#define DEVICE_ARRAY_CAPSULE "phong.device_array" /* a cuda_array */
#define JOB_CAPSULE "phong.job"
#define RENDERER_CAPSULE "phong.renderer"
#define SCENE_CAPSULE "phong.scene"

/* It never changes once it is made. */
typedef struct held_job {
    job_options options;
    name_list texts; /* at which the options point */
} held_job;

typedef struct held_renderer {
    phong_renderer *renderer;
    pthread_mutex_t lock;
} held_renderer;

typedef struct pose_matrix {
    double cells[16];
} pose_matrix;

typedef struct held_scene {
    phong_scene *scene;
    pthread_rwlock_t lock;
    pose_matrix *poses; /* of each object */
    size_t object_count, pose_capacity;
    bool is_normalized;
} held_scene;

/* Converters for "O&", each to a pointer to what the capsule holds. */
int ph_py_device_array(PyObject *capsule, void *address);
int ph_py_job(PyObject *capsule, void *address);
int ph_py_renderer(PyObject *capsule, void *address);
int ph_py_scene(PyObject *capsule, void *address);

typedef struct held_image {
    phong_image image;
    Py_buffer buffer; /* for PyBuffer_Release */
} held_image;

/* A converter to a held_image, from packed bytes of the shape (H, W, 4). */
int ph_py_image(PyObject *array, void *address);

/* A converter to a phong_camera, from the tuple that ph_py_of_camera makes. */
int ph_py_camera(PyObject *fields, void *address);
PyObject *ph_py_of_camera(const phong_camera *camera);

/* Calls set with each name and text of a sequence of pairs, where a text may be None. Neither
 * outlasts the call. False with an exception. */
typedef phong_status pair_setter(void *target, const char *name, const char *text,
                                 phong_error *error);
bool ph_py_set_pairs(PyObject *pairs, pair_setter *set, void *target);

/* ---- Working without the GIL ---- */

typedef enum scene_access { READ_SCENE, CHANGE_SCENE } scene_access;

typedef struct native_section {
    PyThreadState *thread;
    held_renderer *renderer;
    held_scene *scene;
} native_section;

/* Gives up the GIL, and locks the renderer and the scene, either of which may be NULL. A fork()
 * waits until no thread is in a section, so its child finds nothing locked or half changed. */
native_section ph_py_enter(held_renderer *renderer, held_scene *scene, scene_access access);
void ph_py_leave(native_section section);

/* Calls add in a section. Returns the object's number, the range of its instances, its warnings
 * and its inputs. */
typedef phong_status object_adder(phong_scene *scene, const void *context, phong_error *error);
PyObject *ph_py_add_object(held_scene *held, object_adder *add, const void *context);

/* Runs a change in a section, unless the scene is normalised. Returns None. */
typedef phong_status scene_change(held_scene *held, void *context, phong_error *error);
PyObject *ph_py_change(held_scene *held, scene_change *change, void *context);

/* ---- Results ---- */

/* Raises the exception that stands for the error, and returns NULL. */
PyObject *ph_py_raise(const phong_error *error);
/* None, or the error's exception. */
PyObject *ph_py_result(phong_status status, const phong_error *error);

/* A list of what make gives for each index. */
typedef PyObject *item_maker(const void *items, size_t index);
PyObject *ph_py_list(const void *items, size_t count, item_maker *make);

/* Whether a buffer is aligned, and holds just count items of size bytes. */
bool ph_py_holds(const Py_buffer *buffer, size_t count, size_t size);
void ph_py_release(Py_buffer *buffers, size_t count);

#define FAIL_ARRAYS(error)                                                                         \
    FAIL(error, (phong_status)PHONG_ERROR_ARGUMENT, "an array has the wrong size")
#define XYZ(v) (v).x, (v).y, (v).z
#define AT_XYZ(v) &(v).x, &(v).y, &(v).z

#endif
