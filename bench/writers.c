#include "writers.h"

enum { VECTOR = 3 * sizeof(float), TRIANGLE = 3 * sizeof(uint32_t) };

static void put(FILE *file, const void *bytes, size_t size) { (void)fwrite(bytes, 1, size, file); }
static void put_word(FILE *file, size_t value) { put(file, &(uint32_t){(uint32_t)value}, 4); }

void write_obj(const triangle_mesh *mesh, FILE *file) {
    for (const float *p = mesh->positions; p < mesh->positions + 3 * mesh->vertex_count; p += 3)
        (void)fprintf(file, "v %.6f %.6f %.6f\n", p[0], p[1], p[2]);
    for (const uint32_t *t = mesh->indices; t < mesh->indices + 3 * mesh->triangle_count; t += 3)
        (void)fprintf(file, "f %u %u %u\n", t[0] + 1, t[1] + 1, t[2] + 1);
}

void write_ply(const triangle_mesh *mesh, FILE *file) {
    (void)fprintf(file,
                  "ply\nformat binary_little_endian 1.0\n"
                  "element vertex %zu\nproperty float x\nproperty float y\nproperty float z\n"
                  "element face %zu\nproperty list uchar int vertex_indices\nend_header\n",
                  mesh->vertex_count, mesh->triangle_count);
    put(file, mesh->positions, mesh->vertex_count * VECTOR);
    for (size_t i = 0; i < mesh->triangle_count; i++) {
        put(file, &(uint8_t){3}, 1);
        put(file, mesh->indices + 3 * i, TRIANGLE);
    }
}

void write_stl(const triangle_mesh *mesh, FILE *file) {
    put(file, (char[80]){0}, 80);
    put_word(file, mesh->triangle_count);
    for (size_t i = 0; i < mesh->triangle_count; i++) {
        float facet[4][3];
        dvec3 p[3];
        for (size_t k = 0; k < 3; k++) {
            p[k] = dvec3_from(mesh->positions + 3 * (size_t)mesh->indices[3 * i + k]);
            dvec3_store(p[k], facet[1 + k]);
        }
        dvec3_store(dnormalize(dcross(dsub(p[1], p[0]), dsub(p[2], p[0]))), facet[0]);
        put(file, facet, sizeof facet);
        put(file, &(uint16_t){0}, 2);
    }
}

void write_glb(const triangle_mesh *mesh, FILE *file) {
    const size_t vectors = mesh->vertex_count * VECTOR, indices = mesh->triangle_count * TRIANGLE;
    const size_t binary = 2 * vectors + indices;
    const dbox box = mesh_bounds(mesh);
    char json[2048];
    const int written =
        snprintf(json, sizeof json,
                 "{\"asset\":{\"version\":\"2.0\"},\"scene\":0,\"scenes\":[{\"nodes\":[0]}],"
                 "\"nodes\":[{\"mesh\":0}],\"meshes\":[{\"primitives\":["
                 "{\"attributes\":{\"POSITION\":0,\"NORMAL\":1},\"indices\":2}]}],\"accessors\":["
                 "{\"bufferView\":0,\"componentType\":5126,\"type\":\"VEC3\",\"count\":%zu,"
                 "\"min\":[%.9g,%.9g,%.9g],\"max\":[%.9g,%.9g,%.9g]},"
                 "{\"bufferView\":1,\"componentType\":5126,\"type\":\"VEC3\",\"count\":%zu},"
                 "{\"bufferView\":2,\"componentType\":5125,\"type\":\"SCALAR\",\"count\":%zu}],"
                 "\"bufferViews\":[{\"buffer\":0,\"byteLength\":%zu},"
                 "{\"buffer\":0,\"byteOffset\":%zu,\"byteLength\":%zu},"
                 "{\"buffer\":0,\"byteOffset\":%zu,\"byteLength\":%zu}],"
                 "\"buffers\":[{\"byteLength\":%zu}]}   ",
                 mesh->vertex_count, box.min.x, box.min.y, box.min.z, box.max.x, box.max.y,
                 box.max.z, mesh->vertex_count, 3 * mesh->triangle_count, vectors, vectors, vectors,
                 2 * vectors, indices, binary);
    const size_t text = (size_t)written / 4 * 4; /* which cuts only the blanks at the end */
    put(file, "glTF", 4);
    put_word(file, 2);
    put_word(file, 12 + 8 + text + 8 + binary);
    put_word(file, text);
    put(file, "JSON", 4);
    put(file, json, text);
    put_word(file, binary);
    put(file, "BIN", 4);
    put(file, mesh->positions, vectors);
    put(file, mesh->normals, vectors);
    put(file, mesh->indices, indices);
}
