/* Views in an array as one file: a picture, a sheet or an animation. */
#include "binding.h"

#include "image/save.h"
#include "interrupt.h"
#include "job/views.h"

/* The views lie one under another in the strip. */
typedef struct saving {
    const job_options *options;
    held_image strip;
    phong_image *frames;
    size_t count;
    phong_image sheet;
    byte_buffer file;
    pool *workers;
    bool was_stopped;
} saving;

static phong_status cut_frames(saving *self, phong_error *error) {
    const phong_image *strip = &self->strip.image;
    const int height = self->options->view.height;
    self->count = count_views(self->options);
    if (strip->width != self->options->view.width ||
        (size_t)strip->height != self->count * (size_t)height)
        return FAIL_ARRAYS(error);
    self->frames = ph_alloc(self->count, sizeof *self->frames);
    self->workers = ph_pool_create(self->options->load.threads);
    if (!self->frames || !self->workers)
        return FAIL_MEMORY(error);
    for (size_t i = 0; i < self->count; i++)
        self->frames[i] = (phong_image){
            strip->pixels + i * (size_t)height * 4 * (size_t)strip->width, strip->width, height};
    return PHONG_OK;
}

/* A stream is not cut short, since it could not be written again. */
static phong_status write_animation(saving *self, phong_error *error) {
    const job_options *options = self->options;
    const volatile int *stop = ph_is_stream(options->output) ? NULL : ph_py_watch_interrupts();
    const phong_status status =
        ph_save_animation((animation){options->encoding, options->fps, self->count}, self->frames,
                          self->workers, options->output, stop, error);
    self->was_stopped = ph_py_end_watch(stop) && status != PHONG_OK;
    return status;
}

/* With no output, the file stays in memory. */
static phong_status write_views(saving *self, phong_error *error) {
    const job_options *options = self->options;

    if (options->fps > 0 && options->output)
        return write_animation(self, error);
    if (self->count > 1 && !options->sheet_columns)
        return FAIL(error, PHONG_ERROR_ARGUMENT,
                    "%zu views go in one file only as a GIF, a WebP or a --sheet", self->count);
    if (self->count > 1)
        TRY(phong_image_sheet(self->frames, self->count, options->sheet_columns, &self->sheet,
                              error));
    const phong_image *image = self->count > 1 ? &self->sheet : self->frames;
    if (!options->output)
        return ph_encode_image(image, &options->encoding, self->workers, &self->file, error);
    return ph_save_image(image, &options->encoding, self->workers, options->output, error);
}

/* It takes no section, because a pipe's reader may be a child that is yet to be forked. */
static PyObject *save_views(PyObject *module, PyObject *arguments) {
    (void)module;
    const held_job *job;
    saving self = {0};
    if (!PyArg_ParseTuple(arguments, "O&O&", ph_py_job, &job, ph_py_image, &self.strip))
        return NULL;
    self.options = &job->options;
    phong_error error;
    phong_status status = cut_frames(&self, &error);
    /* Again after Ctrl-C, if its handler raises nothing. */
    for (bool is_due = status == PHONG_OK; is_due;
         is_due = self.was_stopped && PyErr_CheckSignals() == 0) {
        PyThreadState *thread = PyEval_SaveThread();
        status = write_views(&self, &error);
        PyEval_RestoreThread(thread);
    }
    phong_image_free(&self.sheet);
    ph_pool_destroy(self.workers);
    free(self.frames);
    PyBuffer_Release(&self.strip.buffer);
    PyObject *bytes = status == PHONG_OK ? PyBytes_FromStringAndSize((char *)self.file.data,
                                                                     (Py_ssize_t)self.file.size)
                                         : ph_py_raise(&error);
    free(self.file.data);
    return bytes;
}

PyMethodDef PH_PY_SAVE[] = {{"save_views", save_views, METH_VARARGS}, {0}};
