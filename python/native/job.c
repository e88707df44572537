/* Keyword arguments, as text, into the options that the command has too. */
#include "binding.h"

#include "job/suggest.h"
#include "job/views.h"

/* To NULL from None; otherwise as PyUnicode_FSConverter. */
static int optional_text(PyObject *text, void *address) {
    return text == Py_None ? 1 : PyUnicode_FSConverter(text, address);
}

static bool set_pair(PyObject *pair, pair_setter *set, void *target) {
    const char *name;
    PyObject *text = NULL;
    phong_error error;
    if (!PyArg_Parse(pair, "(sO&)", &name, optional_text, &text))
        return false;
    const bool is_set = set(target, name, text ? PyBytes_AsString(text) : NULL, &error) == PHONG_OK;
    Py_XDECREF(text);
    return is_set || ph_py_raise(&error);
}

bool ph_py_set_pairs(PyObject *pairs, pair_setter *set, void *target) {
    PyObject *all = PySequence_Tuple(pairs);
    bool is_set = all;
    for (Py_ssize_t i = 0; is_set && i < PyTuple_Size(all); i++)
        is_set = set_pair(PyTuple_GetItem(all, i), set, target);
    Py_XDECREF(all);
    return is_set;
}

/* An empty name stands for a model. */
static phong_status set_option(void *target, const char *name, const char *text,
                               phong_error *error) {
    held_job *job = target;
    if (!*name && text)
        return ph_names_add(&job->options.models, text) ? PHONG_OK : FAIL_MEMORY(error);
    const job_option *option = ph_find_option(name);
    if (!option)
        return FAIL(error, PHONG_ERROR_ARGUMENT, "unknown option '%.80s'", name);
    if (text && !option->setting.syntax)
        return FAIL(error, PHONG_ERROR_ARGUMENT, "--%s: expected True or False", name);
    if (!text && option->setting.syntax && !has_optional_value(option))
        return FAIL(error, PHONG_ERROR_ARGUMENT, "--%s needs a value: %s", name,
                    option->setting.syntax);
    if (text && !ph_names_add(&job->texts, text))
        return FAIL_MEMORY(error);
    return ph_set_option(&job->options, option,
                         text ? job->texts.items[job->texts.count - 1] : NULL, error);
}

static void destroy_job(PyObject *capsule) {
    held_job *job = PyCapsule_GetPointer(capsule, JOB_CAPSULE);
    ph_options_free(&job->options);
    ph_names_free(&job->texts);
    free(job);
}

static PyObject *make_job(PyObject *module, PyObject *arguments) {
    (void)module;
    PyObject *pairs;
    job_command command;
    if (!PyArg_ParseTuple(arguments, "OI", &pairs, &command))
        return NULL;
    held_job *job = ph_alloc(1, sizeof *job);
    if (!job)
        return PyErr_NoMemory();
    PyObject *capsule = PyCapsule_New(job, JOB_CAPSULE, destroy_job);
    if (!capsule) {
        free(job);
        return NULL;
    }
    *job = (held_job){ph_default_options()};
    job->options.command = command;
    phong_error error;
    if (ph_py_set_pairs(pairs, set_option, job) &&
        (ph_finish_options(&job->options, &error) == PHONG_OK || ph_py_raise(&error)))
        return capsule;
    Py_DECREF(capsule);
    return NULL;
}

static PyObject *describe_job(PyObject *module, PyObject *capsule) {
    (void)module;
    const held_job *job;
    if (!ph_py_job(capsule, &job))
        return NULL;
    const job_options *options = &job->options;
    return Py_BuildValue("niifN", (Py_ssize_t)count_views(options), options->view.width,
                         options->view.height, (double)options->view.gamma,
                         PyBool_FromLong(options->normalize));
}

static PyObject *option_at(const void *items, size_t index) {
    const job_option *option = (const job_option *)items + index, *group = option;
    while (!group->heading)
        group--;
    return Py_BuildValue("sssI", option->setting.name, group->heading, option->setting.syntax,
                         option->commands);
}

static PyObject *list_options(PyObject *module, PyObject *none) {
    (void)module, (void)none;
    size_t count = 0;
    while (PH_OPTIONS[count].setting.name)
        count++;
    return ph_py_list(PH_OPTIONS, count, option_at);
}

static PyObject *nearest_word(PyObject *module, PyObject *arguments) {
    (void)module;
    suggestion search = {0};
    const char *known;
    if (!PyArg_ParseTuple(arguments, "ss", &search.word, &known))
        return NULL;
    ph_suggestion_consider_all(&search, known);
    return Py_BuildValue("s#", search.nearest, (Py_ssize_t)search.nearest_length);
}

PyMethodDef PH_PY_JOB[] = {{"make_job", make_job, METH_VARARGS},
                           {"describe_job", describe_job, METH_O},
                           {"list_options", list_options, METH_NOARGS},
                           {"nearest_word", nearest_word, METH_VARARGS},
                           {0}};
