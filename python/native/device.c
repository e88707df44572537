/* Arrays on a GPU, and their way to other libraries through DLPack. */
#include "binding.h"

#include "cuda/array.h"

/* DLPack's DLManagedTensor, whose layout no version changes, and then what it points to. */
enum { MAX_AXES = 4, DLPACK_CUDA = 2 };
typedef struct lent_tensor {
    void *data;
    int32_t device_kind, device_number, axes;
    uint8_t type_code, bits;
    uint16_t lanes;
    int64_t *shape, *strides;
    uint64_t byte_offset;
    cuda_array *owner;
    void (*deleter)(struct lent_tensor *self);

    int64_t sides[MAX_AXES], steps[MAX_AXES];
} lent_tensor;

/* Whoever takes the tensor renames its capsule, and later calls the deleter. */
#define UNTAKEN_TENSOR "dltensor"

static void destroy_array(PyObject *capsule) {
    ph_cuda_array_release(PyCapsule_GetPointer(capsule, DEVICE_ARRAY_CAPSULE));
}

static PyObject *make_device_array(PyObject *module, PyObject *arguments) {
    (void)module;
    int ordinal;
    Py_ssize_t size;
    if (!PyArg_ParseTuple(arguments, "in", &ordinal, &size))
        return NULL;
    cuda_array *array = NULL;
    phong_error error;
    const native_section section = ph_py_enter(NULL, NULL, READ_SCENE);
    const phong_status status = ph_cuda_array_create(ordinal, (size_t)size, &array, &error);
    ph_py_leave(section);
    if (status != PHONG_OK)
        return ph_py_raise(&error);
    PyObject *capsule = PyCapsule_New(array, DEVICE_ARRAY_CAPSULE, destroy_array);
    if (!capsule)
        ph_cuda_array_release(array);
    return capsule;
}

static PyObject *read_device_array(PyObject *module, PyObject *arguments) {
    (void)module;
    const cuda_array *array;
    Py_buffer to;
    if (!PyArg_ParseTuple(arguments, "O&w*", ph_py_device_array, &array, &to))
        return NULL;
    phong_error error;
    const native_section section = ph_py_enter(NULL, NULL, READ_SCENE);
    const phong_status status = ph_py_holds(&to, array->size, 1)
                                    ? ph_cuda_array_read(array, to.buf, &error)
                                    : FAIL_ARRAYS(&error);
    ph_py_leave(section);
    PyBuffer_Release(&to);
    return ph_py_result(status, &error);
}

static PyObject *hand_over(PyObject *module, PyObject *arguments) {
    (void)module;
    const cuda_array *array;
    PyObject *number;
    if (!PyArg_ParseTuple(arguments, "O&O!", ph_py_device_array, &array, &PyLong_Type, &number))
        return NULL;
    void *stream = PyLong_AsVoidPtr(number);
    phong_error error;
    return PyErr_Occurred() ? NULL
                            : ph_py_result(ph_cuda_array_hand_over(array, stream, &error), &error);
}

/* It needs no GIL. */
static void delete_tensor(lent_tensor *tensor) {
    ph_cuda_array_release(tensor->owner);
    free(tensor);
}

static void destroy_tensor(PyObject *capsule) {
    if (PyCapsule_IsValid(capsule, UNTAKEN_TENSOR))
        delete_tensor(PyCapsule_GetPointer(capsule, UNTAKEN_TENSOR));
}

/* Fills in the steps. False unless the tensor has just that many bytes. */
static bool spans(lent_tensor *tensor, size_t size) {
    int64_t items = 1;
    for (int axis = tensor->axes - 1; axis >= 0; axis--) {
        tensor->steps[axis] = items;
        if (tensor->sides[axis] < 1 || __builtin_mul_overflow(items, tensor->sides[axis], &items))
            return false;
    }
    return tensor->bits >= 8 && (size_t)items == size / (tensor->bits / 8);
}

/* Takes the array, DLPack's code for its type, the type's bits, and then the sides. */
static PyObject *lend(PyObject *module, PyObject *arguments) {
    (void)module;
    lent_tensor wanted = {.device_kind = DLPACK_CUDA, .lanes = 1, .deleter = delete_tensor};
    int64_t *sides = wanted.sides;
    if (!PyArg_ParseTuple(arguments, "O&bb|LLLL", ph_py_device_array, &wanted.owner,
                          &wanted.type_code, &wanted.bits, sides, sides + 1, sides + 2, sides + 3))
        return NULL;
    wanted.axes = (int32_t)PyTuple_Size(arguments) - 3;
    phong_error error;
    if (!spans(&wanted, wanted.owner->size))
        return ph_py_result(FAIL_ARRAYS(&error), &error);
    lent_tensor *tensor = ph_alloc_copy(&wanted, 1, sizeof wanted);
    if (!tensor)
        return PyErr_NoMemory();
    tensor->data = wanted.owner->bytes;
    tensor->device_number = wanted.owner->ordinal;
    tensor->shape = tensor->sides;
    tensor->strides = tensor->steps;
    tensor->owner->owners++;
    PyObject *capsule = PyCapsule_New(tensor, UNTAKEN_TENSOR, destroy_tensor);
    if (!capsule)
        delete_tensor(tensor);
    return capsule;
}

PyMethodDef PH_PY_DEVICE[] = {{"make_device_array", make_device_array, METH_VARARGS},
                              {"read_device_array", read_device_array, METH_VARARGS},
                              {"hand_over", hand_over, METH_VARARGS},
                              {"lend", lend, METH_VARARGS},
                              {0}};
