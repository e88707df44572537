#include "job/text.h"

#include "base/error.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

bool ph_locale_enter(plain_locale *self) {
    self->plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    if (self->plain)
        self->previous = uselocale(self->plain);
    return self->plain;
}

void ph_locale_leave(plain_locale *self) {
    (void)uselocale(self->previous);
    freelocale(self->plain);
}

bool ph_text_open(memory_text *self) {
    *self = (memory_text){0};
    if (!ph_locale_enter(&self->locale))
        return false;
    self->stream = open_memstream(&self->text, &self->size);
    if (!self->stream)
        ph_locale_leave(&self->locale);
    return self->stream;
}

char *ph_text_close(memory_text *self) {
    ph_locale_leave(&self->locale);
    const bool failed = ferror(self->stream);
    if (fclose(self->stream) == 0 && !failed)
        return self->text;
    free(self->text);
    return NULL;
}

void ph_write_numbers(FILE *stream, const double *numbers, size_t count) {
    for (size_t i = 0; i < count; i++) {
        char brief[32];
        const double number = numbers[i] + 0; /* turns -0 into 0 */
        (void)snprintf(brief, sizeof brief, "%.15g", number);
        (void)fprintf(stream, "%s%.*g", i ? ", " : "", strtod(brief, NULL) == number ? 15 : 17,
                      number);
    }
}

uint32_t ph_next_character(const unsigned char **text) {
    static const uint32_t SMALLEST[] = {0, 0x80, 0x800, 0x10000};
    const unsigned char lead = *(*text)++;
    if (lead < 0x80)
        return lead;
    if (lead < 0xc0 || lead > 0xf4)
        return REPLACEMENT_CHARACTER;
    const int following = 1 + (lead >= 0xe0) + (lead >= 0xf0);
    uint32_t code = lead & (0x3fU >> following);
    for (int i = 0; i < following; i++) {
        if ((**text & 0xc0) != 0x80)
            return REPLACEMENT_CHARACTER;
        code = code << 6 | (*(*text)++ & 0x3fU);
    }
    const bool is_surrogate = code >= 0xd800 && code <= 0xdfff;
    return code < SMALLEST[following] || code > 0x10ffff || is_surrogate ? REPLACEMENT_CHARACTER
                                                                         : code;
}

bool ph_is_utf8(const char *text) {
    for (const unsigned char *next = (const unsigned char *)text; *next;) {
        const bool is_spelled_out = strncmp((const char *)next, "\xef\xbf\xbd", 3) == 0;
        if (ph_next_character(&next) == REPLACEMENT_CHARACTER && !is_spelled_out)
            return false;
    }
    return true;
}

void ph_write_line(FILE *stream, const char *label, const char *text) {
    char line[PATH_MAX];
    (void)snprintf(line, sizeof line, "%s", text);
    ph_make_printable(line);
    (void)fprintf(stream, "%s%s\n", label, line);
}
