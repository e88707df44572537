#include "job/outline.h"

#include "base/memory.h"

#include "job/text.h"

#include <math.h>

enum { VALUE_COLUMN = 20, NOTE_COLUMN = 54 };

void ph_outline_open(outline *out, const char *key, char bracket, const char *heading) {
    if (out->json) {
        ph_json_open(out->json, key, bracket);
    } else if (heading) {
        (void)fprintf(out->stream, "%s%*s%s\n", out->depth < 2 ? "\n" : "", 2 * out->depth, "",
                      heading);
        out->depth++;
    }
}

void ph_outline_close(outline *out, char bracket, bool had_heading) {
    if (out->json)
        ph_json_close(out->json, bracket);
    else
        out->depth -= had_heading;
}

/* Gives the column that it reaches. */
static int write_label(const outline *out, const char *label) {
    int column = 2 * out->depth;
    for (const char *byte = label; *byte; byte++)
        column += (*byte & 0xc0) != 0x80; /* the rest of a UTF-8 character takes no room */
    const int gap = MAX(VALUE_COLUMN - column, 1);
    (void)fprintf(out->stream, "%*s%s%*s", 2 * out->depth, "", label, gap, "");
    return column + gap;
}

static void write_json_numbers(outline *out, field name, const double *values, size_t count) {
    const bool is_list = name.is_list || count > 1;
    (void)fputs(is_list ? "[" : "", ph_json_next(out->json, name.key));
    for (size_t i = 0; i < count; i++) {
        (void)fputs(i ? ", " : "", out->stream);
        if (!isfinite(values[i]))
            (void)fputs("null", out->stream);
        else if (values[i] == (float)values[i] && fabs(values[i]) < 1e9)
            (void)fprintf(out->stream, "%.9g", values[i] + 0);
        else
            ph_write_numbers(out->stream, values + i, 1);
    }
    (void)fputs(is_list ? "]" : "", out->stream);
}

void ph_outline_numbers(outline *out, field name, const double *values, size_t count,
                        int decimals) {
    if (out->json)
        write_json_numbers(out, name, values, count);
    if (out->json || !name.label)
        return;
    int column = write_label(out, name.label);
    for (size_t i = 0; i < count; i++) {
        const bool rounds_to_zero = decimals >= 0 && fabs(values[i]) < pow(10, -decimals) / 2;
        const double value = rounds_to_zero ? 0 : values[i]; /* and takes no minus sign */
        column += fprintf(out->stream, "%s", i ? " " : "");
        column += decimals == ANY_SIZE ? fprintf(out->stream, "% #.6g", value)
                                       : fprintf(out->stream, "% .*f", decimals, value);
    }
    if (name.note)
        (void)fprintf(out->stream, "%*s%s", MAX(NOTE_COLUMN - column, 2), "", name.note);
    (void)fputc('\n', out->stream);
}

void ph_outline_word(outline *out, field name, const char *text) {
    if (out->json) {
        ph_write_json_string(ph_json_next(out->json, name.key), text);
    } else if (name.label && *text) {
        write_label(out, name.label);
        ph_write_line(out->stream, " ", text);
    }
}

void ph_outline_remark(const outline *out, const char *text) {
    if (!out->json)
        (void)fprintf(out->stream, "%*s%s\n", 2 * out->depth, "", text);
}
