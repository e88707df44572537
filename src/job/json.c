#include "job/json.h"

#include "job/text.h"

#include <inttypes.h>

FILE *ph_json_next(json_writer *self, const char *key) {
    if (self->depth > 0)
        (void)fprintf(self->stream, "%s\n%*s", self->is_empty ? "" : ",", 2 * self->depth, "");
    if (key)
        (void)fprintf(self->stream, "\"%s\": ", key);
    self->is_empty = false;
    return self->stream;
}

void ph_json_open(json_writer *self, const char *key, char bracket) {
    (void)fputc(bracket, ph_json_next(self, key));
    self->depth++;
    self->is_empty = true;
}

void ph_json_close(json_writer *self, char bracket) {
    self->depth--;
    self->is_empty = false;
    (void)fprintf(self->stream, "\n%*s%c%s", 2 * self->depth, "", bracket, self->depth ? "" : "\n");
}

void ph_write_json_string(FILE *stream, const char *text) {
    (void)fputc('"', stream);
    for (const unsigned char *next = (const unsigned char *)text; *next;) {
        const unsigned char *start = next;
        const uint32_t code = ph_next_character(&next);
        if (code == '"' || code == '\\')
            (void)fprintf(stream, "\\%c", *start);
        else if (code < ' ' || (code >= 0x7f && code <= 0x9f) || code == REPLACEMENT_CHARACTER)
            (void)fprintf(stream, "\\u%04" PRIx32, code);
        else
            (void)fwrite(start, 1, (size_t)(next - start), stream);
    }
    (void)fputc('"', stream);
}

void ph_write_json_names(FILE *stream, phong_names names) {
    (void)fputc('[', stream);
    for (size_t i = 0; i < names.count; i++) {
        (void)fputs(i ? ", " : "", stream);
        ph_write_json_string(stream, names.items[i]);
    }
    (void)fputc(']', stream);
}

void ph_write_json_vector(FILE *stream, phong_vec3 v) {
    (void)fputc('[', stream);
    ph_write_numbers(stream, (double[]){v.x, v.y, v.z}, 3);
    (void)fputc(']', stream);
}
