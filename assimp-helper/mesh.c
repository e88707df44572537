/* Sends a mesh, with its polygons whole. */
#include "importer.h"

/* The first few components of each of some vectors or colours, which have stride in all. */
static void send_floats(const void *vectors, size_t count, size_t components, size_t stride) {
    const ai_real *from = vectors;
    float *floats = ph_alloc(count, components * sizeof *floats);
    require(floats);
    for (size_t i = 0; i < count; i++)
        for (size_t k = 0; k < components; k++)
            floats[i * components + k] = from[i * stride + k];
    ph_send(floats, count * components * sizeof *floats);
    free(floats);
}

/* Game artists leave a black set behind, as a mask for shaders. */
static bool has_colors(const struct aiMesh *mesh) {
    const struct aiColor4D *colors = mesh->mColors[0];
    for (size_t i = 0; colors && i < mesh->mNumVertices; i++)
        if (colors[i].r > 0 || colors[i].g > 0 || colors[i].b > 0)
            return true;
    return false;
}

static void send_vertices(const struct aiMesh *mesh, const wire_mesh *outline) {
    const size_t count = mesh->mNumVertices;
    send_floats(mesh->mVertices, count, 3, 3);
    if (outline->has_normals)
        send_floats(mesh->mNormals, count, 3, 3);
    if (outline->has_colors)
        send_floats(mesh->mColors[0], count, 3, 4);
    for (size_t set = 0; set < outline->uv_sets; set++)
        send_floats(mesh->mTextureCoords[mesh->mTextureCoords[set] ? set : 0], count, 2, 3);
}

static void send_faces(const struct aiMesh *mesh, const wire_mesh *outline) {
    const size_t count = (size_t)outline->faces + 1 + outline->corners;
    uint32_t *starts = ph_alloc(count, sizeof *starts);
    require(starts);
    uint32_t *corners = starts + outline->faces + 1, listed = 0;
    starts[0] = 0;
    for (size_t i = 0, kept = 0; i < mesh->mNumFaces; i++) {
        const struct aiFace *face = &mesh->mFaces[i];
        for (size_t k = 0; k < face->mNumIndices; k++)
            corners[listed++] = face->mIndices[k];
        if (face->mNumIndices > 0)
            starts[++kept] = listed;
    }
    ph_send(starts, count * sizeof *starts);
    free(starts);
}

uint32_t ph_send_mesh(model *source, const struct aiMesh *mesh) {
    wire_mesh outline = {.vertices = mesh->mNumVertices,
                         .has_normals = mesh->mNormals && source->has_useful_normals,
                         .has_colors = has_colors(mesh)};
    for (size_t i = 0; i < mesh->mNumFaces; i++) {
        outline.faces += mesh->mFaces[i].mNumIndices > 0;
        outline.corners += mesh->mFaces[i].mNumIndices;
    }
    if (outline.faces == 0)
        return 0;
    if (mesh->mMaterialIndex < source->scene->mNumMaterials) {
        const sent_material *material = ph_send_material(source, mesh->mMaterialIndex);
        outline.material = material->number;
        outline.uv_sets = mesh->mTextureCoords[0] ? material->uv_sets : 0;
    }
    ph_send_record(RECORD_MESH, &outline, sizeof outline);
    send_vertices(mesh, &outline);
    send_faces(mesh, &outline);
    return ++source->meshes_sent;
}
