/* Planning a batch whose models other processes draw, and settling what they have drawn. */
#include "binding.h"

#include "batch/plan.h"

#include <unistd.h>

#define PLAN_CAPSULE "phong.plan"

/* Only the GIL guards it, so calls keep that once it is made. */
typedef struct held_plan {
    batch_plan plan;
    PyObject *job; /* holds the plan's options */
    pid_t process; /* that planned; 0 once it is closed */
} held_plan;

/* A forked child only lets go of the manifest, whose lock would otherwise last as long as it. */
static void close_held(held_plan *held) {
    if (held->process == 0)
        return;
    if (held->process != getpid())
        held->plan.manifests.scratch[0] = '\0';
    held->process = 0;
    ph_plan_free(&held->plan);
}

static void free_plan(held_plan *held) {
    close_held(held);
    Py_DECREF(held->job);
    free(held);
}

static void destroy_plan(PyObject *capsule) {
    free_plan(PyCapsule_GetPointer(capsule, PLAN_CAPSULE));
}

static held_plan *open_plan(PyObject *capsule) {
    held_plan *held = PyCapsule_GetPointer(capsule, PLAN_CAPSULE);
    if (!held || held->process == getpid())
        return held;
    PyErr_SetString(PyExc_ValueError, "the batch is closed");
    return NULL;
}

/* It takes no section, since it may wait long for another run. */
static PyObject *plan_batch(PyObject *module, PyObject *job_capsule) {
    (void)module;
    const held_job *job;
    if (!ph_py_job(job_capsule, &job))
        return NULL;
    held_plan *held = ph_alloc_zeroed(1, sizeof *held);
    if (!held)
        return PyErr_NoMemory();
    held->job = Py_NewRef(job_capsule);
    held->process = getpid();
    phong_error error;
    PyThreadState *thread = PyEval_SaveThread();
    const phong_status status = ph_plan_batch(&held->plan, &job->options, stderr, &error);
    PyEval_RestoreThread(thread);
    PyObject *capsule =
        status == PHONG_OK ? PyCapsule_New(held, PLAN_CAPSULE, destroy_plan) : ph_py_raise(&error);
    if (!capsule)
        free_plan(held);
    return capsule;
}

static PyObject *task_at(const void *tasks, size_t index) {
    return PyUnicode_DecodeFSDefault(((const batch_task *)tasks)[index].name);
}

static PyObject *describe_plan(PyObject *module, PyObject *capsule) {
    (void)module;
    const held_plan *held = open_plan(capsule);
    if (!held)
        return NULL;
    const batch_plan *plan = &held->plan;
    return Py_BuildValue("NO&O&nn", ph_py_list(plan->tasks, plan->task_count, task_at),
                         PyUnicode_DecodeFSDefault, plan->models.root, PyUnicode_DecodeFSDefault,
                         plan->manifests.scratch, plan->up_to_date, plan->failed_before);
}

static phong_status adopt_line(batch_plan *plan, size_t task, const char *folder, const char *line,
                               model_record *record, phong_error *error) {
    if (task >= plan->task_count)
        return FAIL(error, PHONG_ERROR_ARGUMENT, "the batch has no task %zu", task);
    TRY(ph_record_from_line(line, record, error));
    return ph_adopt_task(plan, &plan->tasks[task], folder, record, error);
}

static PyObject *adopt_task(PyObject *module, PyObject *arguments) {
    (void)module;
    PyObject *capsule;
    size_t task;
    const char *folder, *line;
    if (!PyArg_ParseTuple(arguments, "Onyy", &capsule, &task, &folder, &line))
        return NULL;
    held_plan *held = open_plan(capsule);
    if (!held)
        return NULL;
    model_record record = {0};
    phong_error error;
    const phong_status status = adopt_line(&held->plan, task, folder, line, &record, &error);
    char *settled = status == PHONG_OK ? ph_record_to_line(&record) : NULL;
    ph_model_record_free(&record);
    if (status != PHONG_OK)
        return ph_py_raise(&error);
    PyObject *result = settled ? PyBytes_FromString(settled) : PyErr_NoMemory();
    free(settled);
    return result;
}

static PyObject *close_plan(PyObject *module, PyObject *capsule) {
    (void)module;
    held_plan *held = PyCapsule_GetPointer(capsule, PLAN_CAPSULE);
    if (held)
        close_held(held);
    return held ? Py_NewRef(Py_None) : NULL;
}

PyMethodDef PH_PY_BATCH[] = {{"plan_batch", plan_batch, METH_O},
                             {"describe_plan", describe_plan, METH_O},
                             {"adopt_task", adopt_task, METH_VARARGS},
                             {"close_plan", close_plan, METH_O},
                             {0}};
