/* Cameras as tuples, and from and to matrices. */
#include "binding.h"

#include "job/poses.h"

/* The size is also that of a camera with no focal lengths, which the library ignores. */
#define CAMERA_FORMAT(flag) "((ddd)(ddd)(ddd)d" flag "ddd(dddd)(ii))"

int ph_py_camera(PyObject *fields, void *address) {
    phong_camera *camera = address;
    phong_intrinsics *k = &camera->intrinsics;
    int ortho = 0;
    *camera = (phong_camera){0};
    const int is_read =
        PyArg_Parse(fields, CAMERA_FORMAT("p"), AT_XYZ(camera->eye), AT_XYZ(camera->target),
                    AT_XYZ(camera->up), &camera->fov, &ortho, &camera->ortho_height, &camera->near,
                    &camera->far, &k->fx, &k->fy, &k->cx, &k->cy, &k->width, &k->height);
    camera->ortho = ortho;
    return is_read;
}

PyObject *ph_py_of_camera(const phong_camera *camera) {
    const phong_intrinsics *k = &camera->intrinsics;
    return Py_BuildValue(CAMERA_FORMAT("O"), XYZ(camera->eye), XYZ(camera->target), XYZ(camera->up),
                         camera->fov, camera->ortho ? Py_True : Py_False, camera->ortho_height,
                         camera->near, camera->far, k->fx, k->fy, k->cx, k->cy, k->width,
                         k->height);
}

/* A camera would silently drop a scale, a shear or a mirror. Files round to a few digits. */
static bool is_rigid(const affine *move) {
    static const double TOLERANCE = 1e-2;
    const dvec3 *rows = move->rows;
    return dfinite(move->offset) && fabs(dlength(rows[0]) - 1) < TOLERANCE &&
           fabs(dlength(rows[1]) - 1) < TOLERANCE && fabs(ddot(rows[0], rows[1])) < TOLERANCE &&
           dlength(dsub(dcross(rows[0], rows[1]), rows[2])) < TOLERANCE;
}

static PyObject *place_camera(PyObject *module, PyObject *arguments) {
    (void)module;
    affine move;
    int is_opencv, is_inverse;
    if (!PyArg_ParseTuple(arguments, "((ddd)(ddd)(ddd))(ddd)pp", AT_XYZ(move.rows[0]),
                          AT_XYZ(move.rows[1]), AT_XYZ(move.rows[2]), AT_XYZ(move.offset),
                          &is_opencv, &is_inverse))
        return NULL;
    phong_error error;
    if (!is_rigid(&move))
        return ph_py_result(FAIL(&error, PHONG_ERROR_ARGUMENT,
                                 "a camera's pose must be a rotation and a finite shift, with no "
                                 "scale or mirror"),
                            &error);
    if (is_inverse)
        move = invert_pose(move);
    if (is_opencv)
        move = swap_camera_axes(move);
    double matrix[16];
    affine_store_matrix(&move, matrix);
    const phong_camera camera = phong_camera_at(matrix);
    return Py_BuildValue("(ddd)(ddd)(ddd)", XYZ(camera.eye), XYZ(camera.target), XYZ(camera.up));
}

static PyObject *rows_of(const affine *move) {
    return Py_BuildValue("(dddd)(dddd)(dddd)(iiii)", XYZ(move->rows[0]), move->offset.x,
                         XYZ(move->rows[1]), move->offset.y, XYZ(move->rows[2]), move->offset.z, 0,
                         0, 0, 1);
}

/* A camera with no up axis has that of an empty scene. */
static phong_status calibrate_alone(const phong_camera *camera, phong_calibration *result,
                                    phong_error *error) {
    const phong_intrinsics *k = &camera->intrinsics;
    phong_scene *scene = phong_scene_create();
    if (!scene)
        return FAIL_MEMORY(error);
    const phong_status status =
        phong_calibrate(scene, camera, MAX(k->width, 1), MAX(k->height, 1), result, error);
    phong_scene_destroy(scene);
    return status;
}

static PyObject *calibrate(PyObject *module, PyObject *fields) {
    (void)module;
    phong_camera camera;
    phong_calibration found;
    phong_error error;
    if (!ph_py_camera(fields, &camera))
        return NULL;
    if (calibrate_alone(&camera, &found, &error) != PHONG_OK)
        return ph_py_raise(&error);
    const affine to_world = affine_of_matrix(found.to_world),
                 to_camera = invert_pose(swap_camera_axes(to_world));
    const phong_intrinsics *k = &found.intrinsics;
    return Py_BuildValue("NN((did)(idd)(iii))", rows_of(&to_world), rows_of(&to_camera), k->fx, 0,
                         k->cx, 0, k->fy, k->cy, 0, 0, 1);
}

static PyObject *check_camera(PyObject *module, PyObject *fields) {
    (void)module;
    phong_camera camera;
    phong_calibration found;
    phong_error error;
    return ph_py_camera(fields, &camera)
               ? ph_py_result(calibrate_alone(&camera, &found, &error), &error)
               : NULL;
}

PyMethodDef PH_PY_CAMERA[] = {{"place_camera", place_camera, METH_VARARGS},
                              {"calibrate", calibrate, METH_O},
                              {"check_camera", check_camera, METH_O},
                              {0}};
