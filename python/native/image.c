/* Pictures: reading and compositing. */
#include "binding.h"

#include "base/gamma.h"
#include "image/decode.h"

int ph_py_image(PyObject *array, void *address) {
    held_image *held = address;
    Py_buffer *buffer = &held->buffer;
    if (array && PyObject_GetBuffer(array, buffer, PyBUF_ND) != 0)
        return 0;
    if (array && buffer->ndim == 3 && buffer->itemsize == 1 && buffer->shape[2] == 4 &&
        MAX(buffer->shape[0], buffer->shape[1]) <= INT_MAX) {
        held->image = (phong_image){buffer->buf, (int)buffer->shape[1], (int)buffer->shape[0]};
        return Py_CLEANUP_SUPPORTED;
    }
    PyBuffer_Release(buffer); /* with no array, a later argument has failed */
    if (array)
        PyErr_SetString(PyExc_ValueError, "a picture must be bytes of the shape (H, W, 4)");
    return 0;
}

static size_t count_pixels(const phong_image *image) {
    return (size_t)image->width * (size_t)image->height;
}

static PyObject *composite(PyObject *module, PyObject *arguments) {
    (void)module;
    held_renderer *renderer;
    held_image top;
    float gamma;
    Py_buffer under;
    int bgr;
    if (!PyArg_ParseTuple(arguments, "O&O&fw*p", ph_py_renderer, &renderer, ph_py_image, &top,
                          &gamma, &under, &bgr))
        return NULL;
    const size_t pixels = count_pixels(&top.image);
    const phong_backdrop backdrop = {under.buf, 0, ph_py_holds(&under, pixels, 3) ? 3 : 4, bgr};
    phong_error error;
    const native_section section = ph_py_enter(renderer, NULL, READ_SCENE);
    const phong_status status =
        ph_py_holds(&under, pixels * (size_t)backdrop.channels, 1)
            ? phong_composite(renderer->renderer, &top.image, gamma, &backdrop, &error)
            : FAIL_ARRAYS(&error);
    ph_py_leave(section);
    PyBuffer_Release(&top.buffer);
    PyBuffer_Release(&under);
    return ph_py_result(status, &error);
}

static phong_status find_size(encoded_image file, phong_image *image, phong_error *error) {
    image_header header;
    TRY(ph_read_image_header(file, &header, error));
    if (MAX(header.width, header.height) > PHONG_MAX_TEXTURE_SIZE)
        return FAIL(error, PHONG_ERROR_LIMIT, "is past the limit of %d pixels a side",
                    PHONG_MAX_TEXTURE_SIZE);
    *image = (phong_image){NULL, (int)header.width, (int)header.height};
    return header.least_bytes > file.size ? FAIL_CUT(error) : PHONG_OK;
}

static PyObject *decode_image(PyObject *module, PyObject *arguments) {
    (void)module;
    PyObject *bytes;
    const char *name;
    if (!PyArg_ParseTuple(arguments, "Sy", &bytes, &name))
        return NULL;
    const encoded_image file = {(uint8_t *)PyBytes_AsString(bytes), (size_t)PyBytes_Size(bytes)};
    phong_image image;
    phong_error error = {PHONG_ERROR_MEMORY, "out of memory"};
    phong_status status = find_size(file, &image, &error);
    if (status == PHONG_OK) {
        PyObject *pixels = PyBytes_FromStringAndSize(NULL, (Py_ssize_t)(4 * count_pixels(&image)));
        if (!pixels)
            return NULL;
        image.pixels = (uint8_t *)PyBytes_AsString(pixels);
        const native_section section = ph_py_enter(NULL, NULL, READ_SCENE);
        status = ph_decode_image(file, &image, &error);
        ph_py_leave(section);
        if (status == PHONG_OK)
            return Py_BuildValue("Nii", pixels, image.width, image.height);
        Py_DECREF(pixels);
    }
    return ph_py_result(FAIL(&error, status, "%s: %s", name, error.message), &error);
}

static PyObject *light_at(const void *none, size_t level) {
    (void)none;
    return PyFloat_FromDouble(gamma_decode((double)level / 255, PHONG_GAMMA_SRGB));
}

static PyObject *light_of_levels(PyObject *module, PyObject *none) {
    (void)module, (void)none;
    return ph_py_list(NULL, 256, light_at);
}

PyMethodDef PH_PY_IMAGE[] = {{"composite", composite, METH_VARARGS},
                             {"decode_image", decode_image, METH_VARARGS},
                             {"light_of_levels", light_of_levels, METH_NOARGS},
                             {0}};
