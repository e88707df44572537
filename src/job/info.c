#include "job/job.h"
#include "job/load.h"

#include <inttypes.h>

enum { REPLACEMENT_CHARACTER = 0xfffd };

/* The same fields serve people, as aligned lines, and programs, as JSON. */
typedef struct report_writer {
    FILE *stream;
    bool json, started;
} report_writer;

/* Steps over one character. A byte that is not UTF-8 gives the replacement character. */
static uint32_t next_character(const unsigned char **text) {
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

static void write_json_string(FILE *stream, const char *text) {
    (void)fputc('"', stream);
    for (const unsigned char *next = (const unsigned char *)text; *next;) {
        const unsigned char *start = next;
        const uint32_t code = next_character(&next);
        if (code == '"' || code == '\\')
            (void)fprintf(stream, "\\%c", *start);
        else if (code < ' ' || (code >= 0x7f && code <= 0x9f) || code == REPLACEMENT_CHARACTER)
            (void)fprintf(stream, "\\u%04" PRIx32, code);
        else
            (void)fwrite(start, 1, (size_t)(next - start), stream);
    }
    (void)fputc('"', stream);
}

static void write_key(report_writer *writer, const char *key) {
    if (writer->json)
        (void)fprintf(writer->stream, "%c\n  \"%s\": ", writer->started ? ',' : '{', key);
    else
        (void)fprintf(writer->stream, "%-11s", key);
    writer->started = true;
}

static void write_count(report_writer *writer, const char *key, uint64_t count) {
    write_key(writer, key);
    (void)fprintf(writer->stream, writer->json ? "%" PRIu64 : "%" PRIu64 "\n", count);
}

static void write_vector(report_writer *writer, const char *key, phong_vec3 v) {
    write_key(writer, key);
    /* Adding 0 turns -0 into 0. */
    (void)fprintf(writer->stream, writer->json ? "[%.17g, %.17g, %.17g]" : "%.9g, %.9g, %.9g\n",
                  v.x + 0, v.y + 0, v.z + 0);
}

static void write_names(report_writer *writer, const char *key, phong_names names) {
    if (!writer->json) {
        write_count(writer, key, names.count);
        for (size_t i = 0; i < names.count; i++)
            ph_write_line(writer->stream, "  ", names.items[i]);
        return;
    }
    write_key(writer, key);
    (void)fputc('[', writer->stream);
    for (size_t i = 0; i < names.count; i++) {
        (void)fputs(i ? ", " : "", writer->stream);
        write_json_string(writer->stream, names.items[i]);
    }
    (void)fputc(']', writer->stream);
}

static void write_report(report_writer *writer, const phong_scene_info *info) {
    write_count(writer, "vertices", info->vertices);
    write_count(writer, "polygons", info->polygons);
    write_count(writer, "triangles", info->triangles);
    write_count(writer, "lines", info->lines);
    write_count(writer, "points", info->points);
    write_count(writer, "meshes", info->meshes);
    write_count(writer, "instances", info->instances.count);
    write_count(writer, "lights", info->lights);
    write_vector(writer, "min", info->min);
    write_vector(writer, "max", info->max);
    write_vector(writer, "up", info->up);
    write_names(writer, "materials", info->materials);
    write_names(writer, "textures", info->textures);
    write_names(writer, "inputs", info->inputs);
    write_names(writer, "warnings", info->warnings);
    if (writer->json)
        (void)fputs("\n}\n", writer->stream);
}

phong_status ph_run_info(const job_options *options, FILE *report, phong_error *error) {
    job_options counted = *options;
    if (counted.load.plate == 0)
        counted.load.plate = PHONG_ALL_PLATES;
    phong_scene *scene = NULL;
    const phong_status status = ph_load_models(&counted, NULL, &scene, error);
    if (status == PHONG_OK) {
        const phong_scene_info info = phong_scene_describe(scene);
        write_report(&(report_writer){report, options->json}, &info);
    }
    phong_scene_destroy(scene);
    return status;
}
