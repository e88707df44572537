/* The reflection model at points, with the lights and the material of a job's options. */
#include "binding.h"

#include "scene/material.h"

enum { POSITIONS, NORMALS, TERMS, ARRAYS };

static phong_lighting lighting_of(const job_options *options) {
    const phong_view *view = &options->view;
    return (phong_lighting){
        ph_override_material(phong_default_material(), &view->material, view->material_fields),
        options->ambient.color,
        options->lights.items,
        options->lights.count,
        options->framing.camera.eye,
        view->gamma};
}

static bool holds_points(const Py_buffer *arrays, size_t count, size_t term_count) {
    return ph_py_holds(&arrays[POSITIONS], count, sizeof(phong_vec3)) &&
           ph_py_holds(&arrays[NORMALS], count, sizeof(phong_vec3)) &&
           ph_py_holds(&arrays[TERMS], term_count, sizeof(phong_terms));
}

static PyObject *light_points(PyObject *module, PyObject *arguments) {
    (void)module;
    const held_job *job;
    Py_buffer arrays[ARRAYS];
    if (!PyArg_ParseTuple(arguments, "O&y*y*w*", ph_py_job, &job, &arrays[POSITIONS],
                          &arrays[NORMALS], &arrays[TERMS]))
        return NULL;
    const phong_lighting lighting = lighting_of(&job->options);
    const size_t count = (size_t)arrays[POSITIONS].len / sizeof(phong_vec3);
    phong_error error;
    const native_section section = ph_py_enter(NULL, NULL, READ_SCENE);
    const phong_status status =
        holds_points(arrays, count, count)
            ? phong_light_points(&lighting, arrays[POSITIONS].buf, arrays[NORMALS].buf, count,
                                 arrays[TERMS].buf, &error)
            : FAIL_ARRAYS(&error);
    ph_py_leave(section);
    ph_py_release(arrays, ARRAYS);
    return ph_py_result(status, &error);
}

static PyObject *light_quad(PyObject *module, PyObject *arguments) {
    (void)module;
    const held_job *job;
    Py_buffer arrays[ARRAYS];
    phong_vec3 point;
    if (!PyArg_ParseTuple(arguments, "O&y*y*w*(ddd)", ph_py_job, &job, &arrays[POSITIONS],
                          &arrays[NORMALS], &arrays[TERMS], AT_XYZ(point)))
        return NULL;
    const phong_lighting lighting = lighting_of(&job->options);
    phong_quad_point found = {0};
    phong_error error;
    const phong_status status = holds_points(arrays, 4, 1)
                                    ? phong_light_quad(&lighting, arrays[POSITIONS].buf,
                                                       arrays[NORMALS].buf, point, &found, &error)
                                    : FAIL_ARRAYS(&error);
    if (status == PHONG_OK)
        memcpy(arrays[TERMS].buf, &found.terms, sizeof found.terms);
    ph_py_release(arrays, ARRAYS);
    if (status != PHONG_OK)
        return ph_py_raise(&error);
    return Py_BuildValue("Nff", PyBool_FromLong(found.inside), (double)found.u, (double)found.v);
}

PyMethodDef PH_PY_LIGHTING[] = {
    {"light_points", light_points, METH_VARARGS}, {"light_quad", light_quad, METH_VARARGS}, {0}};
