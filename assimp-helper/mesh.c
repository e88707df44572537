/* Sends a mesh, with its polygons whole. */
#include "importer.h"

static void send_vectors(const struct aiVector3D *vectors, size_t count, size_t components) {
    for (size_t i = 0; i < count; i++)
        ph_send((float[]){vectors[i].x, vectors[i].y, vectors[i].z}, components * sizeof(float));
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
    send_vectors(mesh->mVertices, mesh->mNumVertices, 3);
    if (outline->has_normals)
        send_vectors(mesh->mNormals, mesh->mNumVertices, 3);
    for (size_t i = 0; outline->has_colors && i < mesh->mNumVertices; i++) {
        const struct aiColor4D *color = &mesh->mColors[0][i];
        ph_send((float[]){color->r, color->g, color->b}, sizeof(float[3]));
    }
    for (size_t set = 0; set < outline->uv_sets; set++)
        send_vectors(mesh->mTextureCoords[mesh->mTextureCoords[set] ? set : 0], mesh->mNumVertices,
                     2);
}

static void send_faces(const struct aiMesh *mesh) {
    uint32_t start = 0;
    ph_send(&start, sizeof start);
    for (size_t i = 0; i < mesh->mNumFaces; i++) {
        start += mesh->mFaces[i].mNumIndices;
        if (mesh->mFaces[i].mNumIndices > 0)
            ph_send(&start, sizeof start);
    }
    for (size_t i = 0; i < mesh->mNumFaces; i++)
        ph_send(mesh->mFaces[i].mIndices, mesh->mFaces[i].mNumIndices * sizeof(uint32_t));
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
    send_faces(mesh);
    return ++source->meshes_sent;
}
