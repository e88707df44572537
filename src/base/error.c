#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>

void ph_set_error(phong_error *error, phong_status status, const char *format, ...) {
    if (!error)
        return;
    phong_error fresh = {.status = status};
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(fresh.message, sizeof fresh.message, format, arguments);
    va_end(arguments);
    ph_make_printable(fresh.message);
    *error = fresh;
}

void ph_make_printable(char *text) {
    for (unsigned char *c = (unsigned char *)text; *c; c++) {
        const bool is_c1_control = c[0] == 0xc2 && c[1] >= 0x80 && c[1] <= 0x9f; /* in UTF-8 */
        if (is_c1_control)
            c[0] = c[1] = '?';
        else if (*c < ' ' || *c == 0x7f)
            *c = '?';
    }
}
