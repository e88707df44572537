/* Where a scene's objects stand. */
#include "binding.h"

typedef struct pose_range {
    size_t first, count;
    Py_buffer matrices;
} pose_range;

static phong_status check_range(const held_scene *held, pose_range *range, phong_error *error) {
    range->count = (size_t)range->matrices.len / sizeof(pose_matrix);
    if (!ph_py_holds(&range->matrices, range->count, sizeof(pose_matrix)))
        return FAIL_ARRAYS(error);
    if (range->first > held->object_count || range->count > held->object_count - range->first)
        return FAIL(error, PHONG_ERROR_ARGUMENT,
                    "%zu poses from object %zd do not fit a scene of %zu objects", range->count,
                    (Py_ssize_t)range->first, held->object_count);
    return PHONG_OK;
}

/* The copy keeps another thread from changing a matrix after it has been checked. */
static phong_status set_poses(held_scene *held, void *context, phong_error *error) {
    pose_range *range = context;
    TRY(check_range(held, range, error));
    if (range->count == 0)
        return PHONG_OK;
    double *copy = ph_alloc_copy(range->matrices.buf, range->count, sizeof(pose_matrix));
    if (!copy)
        return FAIL_MEMORY(error);
    const phong_status status =
        phong_scene_move(held->scene, range->first, range->count, copy, error);
    if (status == PHONG_OK)
        memcpy(held->poses + range->first, copy, range->count * sizeof(pose_matrix));
    free(copy);
    return status;
}

static PyObject *move(PyObject *module, PyObject *arguments) {
    (void)module;
    held_scene *held;
    pose_range range;
    if (!PyArg_ParseTuple(arguments, "O&ny*", ph_py_scene, &held, &range.first, &range.matrices))
        return NULL;
    PyObject *result = ph_py_change(held, set_poses, &range);
    PyBuffer_Release(&range.matrices);
    return result;
}

static PyObject *get_poses(PyObject *module, PyObject *arguments) {
    (void)module;
    held_scene *held;
    pose_range range;
    phong_error error;
    if (!PyArg_ParseTuple(arguments, "O&nw*", ph_py_scene, &held, &range.first, &range.matrices))
        return NULL;
    const native_section section = ph_py_enter(NULL, held, READ_SCENE);
    const phong_status status = check_range(held, &range, &error);
    if (status == PHONG_OK && range.count > 0)
        memcpy(range.matrices.buf, held->poses + range.first, range.count * sizeof(pose_matrix));
    ph_py_leave(section);
    PyBuffer_Release(&range.matrices);
    return ph_py_result(status, &error);
}

PyMethodDef PH_PY_POSES[] = {
    {"move", move, METH_VARARGS}, {"get_poses", get_poses, METH_VARARGS}, {0}};
