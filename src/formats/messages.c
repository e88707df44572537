/* Errors and warnings that name their place. */
#include "formats/load.h"

#include <stdarg.h>
#include <stdio.h>

enum { MAX_WARNINGS = 20 };

__attribute__((format(printf, 4, 0))) static void
describe(phong_error *message, const char *name, uint64_t line, const char *format, va_list rest) {
    char cause[sizeof message->message];
    (void)vsnprintf(cause, sizeof cause, format, rest);
    const size_t length = strlen(name), room = sizeof cause / 2; /* the cause must fit too */
    name += length - MIN(length, room);
    if (line)
        ph_set_error(message, PHONG_ERROR_FORMAT, "%s:%" PRIu64 ": %s", name, line, cause);
    else
        ph_set_error(message, PHONG_ERROR_FORMAT, "%s: %s", name, cause);
}

void ph_load_complain(model_load *load, uint64_t line, const char *format, ...) {
    va_list rest;
    va_start(rest, format);
    describe(load->error, load->file.name, line, format, rest);
    va_end(rest);
}

phong_status ph_load_warn(model_load *load, uint64_t line, const char *format, ...) {
    if (load->warnings.count > MAX_WARNINGS)
        return PHONG_OK;
    phong_error warning;
    va_list rest;
    va_start(rest, format);
    describe(&warning, load->file.name, line, format, rest);
    va_end(rest);
    if (ph_map_find(&load->warnings, word_of(warning.message)))
        return PHONG_OK;
    NEED(ph_map_add(&load->warnings, word_of(warning.message), 0));
    if (load->warnings.count > MAX_WARNINGS)
        return ph_scene_warn(load->scene, load->error, "%s: further warnings are left out",
                             load->file.name);
    return ph_scene_warn(load->scene, load->error, "%s", warning.message);
}
