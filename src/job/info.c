/* `phong info`. */
#include "job/job.h"
#include "job/json.h"
#include "job/load.h"
#include "job/text.h"

#include <inttypes.h>

/* The same fields serve people, as aligned lines, and programs, as JSON. */
typedef struct report_writer {
    json_writer out;
    bool json;
} report_writer;

static FILE *write_key(report_writer *writer, const char *key) {
    if (writer->json)
        return ph_json_next(&writer->out, key);
    (void)fprintf(writer->out.stream, "%-11s", key);
    return writer->out.stream;
}

static void write_count(report_writer *writer, const char *key, uint64_t count) {
    (void)fprintf(write_key(writer, key), writer->json ? "%" PRIu64 : "%" PRIu64 "\n", count);
}

static void write_vector(report_writer *writer, const char *key, phong_vec3 v) {
    if (writer->json)
        ph_write_json_vector(write_key(writer, key), v);
    else /* adding 0 turns -0 into 0 */
        (void)fprintf(write_key(writer, key), "%.9g, %.9g, %.9g\n", v.x + 0, v.y + 0, v.z + 0);
}

static void write_names(report_writer *writer, const char *key, phong_names names) {
    if (writer->json) {
        ph_write_json_names(write_key(writer, key), names);
        return;
    }
    write_count(writer, key, names.count);
    for (size_t i = 0; i < names.count; i++)
        ph_write_line(writer->out.stream, "  ", names.items[i]);
}

static void write_report(report_writer *writer, const phong_scene_info *info) {
    if (writer->json)
        ph_json_open(&writer->out, NULL, '{');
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
    if (writer->json)
        write_names(writer, "instance_names", info->instances);
    write_names(writer, "materials", info->materials);
    write_names(writer, "textures", info->textures);
    write_names(writer, "inputs", info->inputs);
    write_names(writer, "warnings", info->warnings);
    if (writer->json)
        ph_json_close(&writer->out, '}');
}

phong_status ph_run_info(const job_options *options, FILE *report, phong_error *error) {
    job_options counted = *options;
    if (counted.load.plate == 0)
        counted.load.plate = PHONG_ALL_PLATES;
    phong_scene *scene = NULL;
    const phong_status status = ph_load_models(&counted, NULL, NULL, &scene, error);
    if (status == PHONG_OK) {
        const phong_scene_info info = phong_scene_describe(scene);
        write_report(&(report_writer){{report}, options->json}, &info);
    }
    phong_scene_destroy(scene);
    return status;
}
