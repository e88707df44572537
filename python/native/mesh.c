/* Meshes and textures from arrays. */
#include "material.h"

enum { POSITIONS, NORMALS, COLORS, UVS, SECOND_UVS, INDICES, FACE_SIZES, ARRAYS };

typedef struct mesh_request {
    phong_mesh mesh;
    size_t corner_count, object;
    Py_buffer arrays[ARRAYS];
} mesh_request;

/* The library checks indices before it copies them, so they must be in memory that no other thread
 * can change. */
static bool is_constant(const Py_buffer *buffer) {
    return !buffer->buf || PyBytes_Check(buffer->obj);
}

static bool holds_floats(const Py_buffer *buffer, size_t count) {
    return !buffer->buf || ph_py_holds(buffer, count, sizeof(float));
}

static bool point_at_vertices(mesh_request *request, bool in_doubles) {
    const Py_buffer *arrays = request->arrays;
    const size_t size = in_doubles ? sizeof(double[3]) : sizeof(float[3]);
    const size_t count = (size_t)arrays[POSITIONS].len / size;
    request->mesh.vertex_count = count;
    request->mesh.positions = in_doubles ? NULL : arrays[POSITIONS].buf;
    request->mesh.double_positions = in_doubles ? arrays[POSITIONS].buf : NULL;
    request->mesh.normals = arrays[NORMALS].buf;
    request->mesh.colors = arrays[COLORS].buf;
    request->mesh.uvs[0] = arrays[UVS].buf;
    request->mesh.uvs[1] = arrays[SECOND_UVS].buf;
    return ph_py_holds(&arrays[POSITIONS], count, size) &&
           holds_floats(&arrays[NORMALS], 3 * count) && holds_floats(&arrays[COLORS], 3 * count) &&
           holds_floats(&arrays[UVS], 2 * count) && holds_floats(&arrays[SECOND_UVS], 2 * count);
}

static bool point_at_faces(mesh_request *request) {
    const Py_buffer *indices = &request->arrays[INDICES], *sizes = &request->arrays[FACE_SIZES];
    phong_mesh *mesh = &request->mesh;
    if (!indices->buf || !is_constant(indices) || !is_constant(sizes) || mesh->face_size == 0)
        return false;
    mesh->indices = indices->buf;
    mesh->face_sizes = sizes->buf;
    mesh->face_count = sizes->buf ? (size_t)sizes->len / sizeof(uint32_t)
                                  : (size_t)indices->len / sizeof(uint32_t) / mesh->face_size;
    request->corner_count = sizes->buf ? 0 : mesh->face_count * mesh->face_size;
    for (size_t face = 0; sizes->buf && face < mesh->face_count; face++)
        request->corner_count += mesh->face_sizes[face];
    return ph_py_holds(indices, request->corner_count, sizeof(uint32_t));
}

/* False with an exception. Otherwise the caller releases the arrays. */
static bool read_mesh(PyObject *description, mesh_request *request) {
    Py_buffer *arrays = request->arrays;
    const held_job *job;
    int in_doubles;
    if (!PyArg_ParseTuple(description, "y*pz*z*z*z*y*Iz*O&", &arrays[POSITIONS], &in_doubles,
                          &arrays[NORMALS], &arrays[COLORS], &arrays[UVS], &arrays[SECOND_UVS],
                          &arrays[INDICES], &request->mesh.face_size, &arrays[FACE_SIZES],
                          ph_py_job, &job))
        return false;
    request->mesh.smoothing = job->options.load.smoothing;
    if (point_at_vertices(request, in_doubles) && point_at_faces(request))
        return true;
    ph_py_release(arrays, ARRAYS);
    phong_error error;
    return ph_py_result(FAIL_ARRAYS(&error), &error);
}

static phong_status add_arrays(phong_scene *scene, const void *mesh, phong_error *error) {
    return phong_scene_add_mesh(scene, mesh, error);
}

static PyObject *add_mesh(PyObject *module, PyObject *arguments) {
    (void)module;
    held_scene *held;
    PyObject *description, *look;
    phong_material material;
    mesh_request request = {0};
    if (!PyArg_ParseTuple(arguments, "O&OO", ph_py_scene, &held, &description, &look) ||
        (look != Py_None && !ph_py_material(look, &material)) || !read_mesh(description, &request))
        return NULL;
    request.mesh.material = look == Py_None ? NULL : &material;
    request.mesh.deforms = true;
    PyObject *added = ph_py_add_object(held, add_arrays, &request.mesh);
    ph_py_release(request.arrays, ARRAYS);
    return added;
}

static phong_status take_vertices(held_scene *held, void *context, phong_error *error) {
    const mesh_request *request = context;
    return phong_scene_deform(held->scene, request->object, &request->mesh, error);
}

static PyObject *deform(PyObject *module, PyObject *arguments) {
    (void)module;
    held_scene *held;
    int in_doubles;
    mesh_request request = {0};
    phong_error error;
    if (!PyArg_ParseTuple(arguments, "O&ny*pz*", ph_py_scene, &held, &request.object,
                          &request.arrays[POSITIONS], &in_doubles, &request.arrays[NORMALS]))
        return NULL;
    PyObject *result = point_at_vertices(&request, in_doubles)
                           ? ph_py_change(held, take_vertices, &request)
                           : ph_py_result(FAIL_ARRAYS(&error), &error);
    ph_py_release(request.arrays, ARRAYS);
    return result;
}

static PyObject *vertex_normals(PyObject *module, PyObject *arguments) {
    (void)module;
    PyObject *description;
    Py_buffer normals;
    mesh_request request = {0};
    phong_error error;
    if (!PyArg_ParseTuple(arguments, "Ow*", &description, &normals))
        return NULL;
    PyObject *result = NULL;
    if (read_mesh(description, &request)) {
        const native_section section = ph_py_enter(NULL, NULL, READ_SCENE);
        const phong_status status = ph_py_holds(&normals, request.corner_count, sizeof(float[3]))
                                        ? phong_vertex_normals(&request.mesh, normals.buf, &error)
                                        : FAIL_ARRAYS(&error);
        ph_py_leave(section);
        ph_py_release(request.arrays, ARRAYS);
        result = ph_py_result(status, &error);
    }
    PyBuffer_Release(&normals);
    return result;
}

typedef struct texture_request {
    held_image image;
    uint32_t number;
} texture_request;

static phong_status take_texture(held_scene *held, void *context, phong_error *error) {
    texture_request *request = context;
    return phong_scene_add_texture(held->scene, &request->image.image, &request->number, error);
}

static PyObject *add_texture(PyObject *module, PyObject *arguments) {
    (void)module;
    held_scene *held;
    texture_request request;
    if (!PyArg_ParseTuple(arguments, "O&O&", ph_py_scene, &held, ph_py_image, &request.image))
        return NULL;
    PyObject *none = ph_py_change(held, take_texture, &request);
    PyBuffer_Release(&request.image.buffer);
    Py_XDECREF(none);
    return none ? PyLong_FromUnsignedLong(request.number) : NULL;
}

static PyObject *check_material(PyObject *module, PyObject *look) {
    (void)module;
    phong_material material;
    return ph_py_material(look, &material) ? Py_NewRef(Py_None) : NULL;
}

PyMethodDef PH_PY_MESH[] = {{"add_mesh", add_mesh, METH_VARARGS},
                            {"deform", deform, METH_VARARGS},
                            {"vertex_normals", vertex_normals, METH_VARARGS},
                            {"add_texture", add_texture, METH_VARARGS},
                            {"check_material", check_material, METH_O},
                            {0}};
