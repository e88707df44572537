/* The cases of loading: a million triangles in each format, from the page cache. Assimp does no
 * post-processing. phong leaves normals and clusters to the first frame, so a second row includes
 * a small one. */
#include "base/error.h"
#include "base/memory.h"
#include "bench.h"
#include "timing.h"
#include "writers.h"

#include <assimp/cimport.h>
#include <assimp/scene.h>
#include <assimp/version.h>
#include <errno.h>
#include <limits.h>
#include <string.h>
#include <unistd.h>

enum { SIDE = 64 };

typedef struct format {
    const char *name, *extension;
    void (*write)(const triangle_mesh *mesh, FILE *file);
} format;

static const format formats[] = {{"OBJ", ".obj", write_obj},
                                 {"binary STL", ".stl", write_stl},
                                 {"binary PLY", ".ply", write_ply},
                                 {"GLB", ".glb", write_glb}};

typedef struct race {
    char path[PATH_MAX];
    size_t triangles;
    phong_load_options options;
    phong_renderer *renderer;
    phong_scene *ours;
    const struct aiScene *theirs;
} race;

static phong_status check_count(const race *both, const char *who, size_t found,
                                phong_error *error) {
    if (found == both->triangles)
        return PHONG_OK;
    return FAIL(error, PHONG_ERROR_FORMAT, "%s found %zu triangles of %zu", who, found,
                both->triangles);
}

static phong_status load_ours(void *context, __attribute__((unused)) double phase,
                              phong_error *error) {
    race *both = context;
    both->ours = phong_scene_create();
    if (!both->ours)
        return FAIL_MEMORY(error);
    TRY(phong_scene_load(both->ours, both->path, &both->options, error));
    return check_count(both, "phong", phong_scene_describe(both->ours).triangles, error);
}

static phong_status load_and_draw(void *context, double phase, phong_error *error) {
    const race *both = context;
    uint8_t pixels[4 * SIDE * SIDE];
    TRY(load_ours(context, phase, error));
    return phong_render(both->renderer, both->ours, &(phong_view){0},
                        &(phong_image){pixels, SIDE, SIDE}, error);
}

static phong_status load_theirs(void *context, __attribute__((unused)) double phase,
                                phong_error *error) {
    race *both = context;
    both->theirs = aiImportFile(both->path, 0);
    if (!both->theirs)
        return FAIL(error, PHONG_ERROR_FORMAT, "Assimp: %s", aiGetErrorString());
    size_t faces = 0;
    for (unsigned i = 0; i < both->theirs->mNumMeshes; i++)
        faces += both->theirs->mMeshes[i]->mNumFaces;
    return check_count(both, "Assimp", faces, error);
}

static void release_ours(void *context) { phong_scene_destroy(((race *)context)->ours); }
static void release_theirs(void *context) { aiReleaseImport(((race *)context)->theirs); }

/* A new temporary file, which the caller removes if this succeeds. */
static phong_status write_model(const format *kind, const triangle_mesh *mesh, char path[PATH_MAX],
                                phong_error *error) {
    const char *folder = getenv("TMPDIR");
    (void)snprintf(path, PATH_MAX, "%s/phong-bench-XXXXXX%s", folder ? folder : P_tmpdir,
                   kind->extension);
    const int descriptor = mkstemps(path, (int)strlen(kind->extension));
    if (descriptor < 0)
        return FAIL(error, PHONG_ERROR_FILE, "%s: %s", path, strerror(errno));
    FILE *file = fdopen(descriptor, "wb");
    if (file)
        kind->write(mesh, file);
    /* Synced, so that the disk is not busy with it during the race. */
    const bool written = file && fflush(file) == 0 && !ferror(file) && fsync(descriptor) == 0;
    const int cause = errno;
    (void)(file ? fclose(file) : close(descriptor));
    if (written)
        return PHONG_OK;
    (void)unlink(path);
    return FAIL(error, PHONG_ERROR_FILE, "%s: %s", path, strerror(cause));
}

static phong_status run_race(bench *session, race *both, result row, phong_error *error) {
    contender contenders[] = {{load_ours, both, release_ours},
                              {load_and_draw, both, release_ours},
                              {load_theirs, both, release_theirs}};
    TRY(time_contenders(contenders, session->alone ? 2 : 3, session->seconds, error));
    if (!session->alone)
        (void)snprintf(row.peer, sizeof row.peer, "Assimp %u.%u", aiGetVersionMajor(),
                       aiGetVersionMinor());
    row.peer_ms = contenders[2].milliseconds;
    row.phong_ms = contenders[0].milliseconds;
    TRY(report_add(&session->results, &row, error));
    const size_t used = strlen(row.name);
    (void)snprintf(row.name + used, sizeof row.name - used, ", and phong draws %dx%d", SIDE, SIDE);
    row.phong_ms = contenders[1].milliseconds;
    return report_add(&session->results, &row, error);
}

static phong_status run_case(bench *session, const format *kind, triangle_mesh *mesh,
                             phong_error *error) {
    result row = {.table = "Loading"};
    (void)snprintf(row.name, sizeof row.name, "load 1M, %s", kind->name);
    if (!bench_wants(session, row.name))
        return PHONG_OK;
    if (!mesh->normals)
        TRY(mesh_generate(MESH_KNOT, 1000000, mesh, error));
    race both = {.triangles = mesh->triangle_count,
                 .options.threads = phong_renderer_describe(session->renderer).threads,
                 .renderer = session->renderer};
    TRY(write_model(kind, mesh, both.path, error));
    const phong_status status = run_race(session, &both, row, error);
    (void)unlink(both.path);
    return status == PHONG_OK ? status : FAIL_IN(error, status, row.name);
}

phong_status bench_loading(bench *session, phong_error *error) {
    triangle_mesh mesh = {0};
    phong_status status = PHONG_OK;
    for (size_t i = 0; i < COUNT_OF(formats) && status == PHONG_OK; i++)
        status = run_case(session, &formats[i], &mesh, error);
    mesh_free(&mesh);
    return status;
}
