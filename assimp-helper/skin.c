/* A skinned mesh lies where its bones put it, which is often not where its node is. */
#include "importer.h"

typedef struct blend {
    dvec3 position, normal;
    double weight;
} blend;

static dvec3 dvec3_of(struct aiVector3D v) { return (dvec3){v.x, v.y, v.z}; }
static struct aiVector3D vector_of(dvec3 v) {
    return (struct aiVector3D){(ai_real)v.x, (ai_real)v.y, (ai_real)v.z};
}

static void add_influence(const struct aiMesh *mesh, size_t vertex, const affine *transform,
                          double weight, blend *sum) {
    const dvec3 position = affine_point(transform, dvec3_of(mesh->mVertices[vertex]));
    sum->position = dstep(sum->position, position, weight);
    sum->weight += weight;
    if (!mesh->mNormals)
        return;
    const affine cofactors = affine_cofactors(transform);
    const dvec3 normal = affine_vector(&cofactors, dvec3_of(mesh->mNormals[vertex]));
    sum->normal = dstep(sum->normal, dnormalize(normal), weight);
}

static const placed_node *node_of(const model *source, const struct aiBone *bone) {
    const size_t *place = ph_map_find(&source->node_names, word_of(bone->mName.data));
    return place ? &source->nodes.items[*place] : NULL;
}

static void add_bone(const model *source, const struct aiMesh *mesh, const struct aiBone *bone,
                     blend *sums) {
    const affine offset = affine_of(&bone->mOffsetMatrix);
    const affine transform = affine_compose(&node_of(source, bone)->to_world, &offset);
    for (size_t i = 0; i < bone->mNumWeights; i++) {
        const struct aiVertexWeight share = bone->mWeights[i];
        if (share.mVertexId < mesh->mNumVertices && share.mWeight > 0)
            add_influence(mesh, share.mVertexId, &transform, share.mWeight, &sums[share.mVertexId]);
    }
}

static bool has_skeleton(const model *source, const struct aiMesh *mesh) {
    for (size_t i = 0; i < mesh->mNumBones; i++)
        if (!node_of(source, mesh->mBones[i]))
            return false;
    return mesh->mNumBones > 0;
}

bool ph_pose_mesh(const model *source, const struct aiMesh *mesh, const affine *to_world,
                  struct aiMesh *posed) {
    if (!has_skeleton(source, mesh))
        return false;
    const size_t count = mesh->mNumVertices;
    blend *sums = ph_alloc_zeroed(count, sizeof *sums);
    *posed = *mesh;
    posed->mVertices = ph_alloc(count, sizeof *posed->mVertices);
    posed->mNormals = mesh->mNormals ? ph_alloc(count, sizeof *posed->mNormals) : NULL;
    require(sums && posed->mVertices && (posed->mNormals || !mesh->mNormals));
    for (size_t i = 0; i < mesh->mNumBones; i++)
        add_bone(source, mesh, mesh->mBones[i], sums);
    for (size_t i = 0; i < count; i++) {
        if (sums[i].weight == 0)
            add_influence(mesh, i, to_world, 1, &sums[i]);
        posed->mVertices[i] = vector_of(dscale(sums[i].position, 1 / sums[i].weight));
        if (posed->mNormals)
            posed->mNormals[i] = vector_of(sums[i].normal);
    }
    free(sums);
    return true;
}
