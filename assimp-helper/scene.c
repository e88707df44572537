/* Sends the up axis, and an instance for each mesh of each node. */
#include "importer.h"

#include <assimp/commonMetaData.h>

/* NULL unless it is there and of that type. */
static const void *metadata(const struct aiScene *scene, const char *key,
                            enum aiMetadataType type) {
    const struct aiMetadata *all = scene->mMetaData;
    for (unsigned i = 0; all && i < all->mNumProperties; i++)
        if (strcmp(all->mKeys[i].data, key) == 0 && all->mValues[i].mType == type)
            return all->mValues[i].mData;
    return NULL;
}

/* FBX states it. For the others, it is the axis that the root's matrix turns to +Y. */
static dvec3 up_axis(const struct aiScene *scene) {
    const affine axes = affine_scaling(1, (dvec3){0});
    const int32_t *axis = metadata(scene, "UpAxis", AI_INT32);
    const int32_t *sign = metadata(scene, "UpAxisSign", AI_INT32);
    if (axis && *axis >= 0 && *axis < 3)
        return dadd(dscale(axes.rows[*axis], sign && *sign < 0 ? -1 : 1), (dvec3){0});
    const dvec3 turned = dabs(affine_of(&scene->mRootNode->mTransformation).rows[1]);
    if (turned.z > turned.y)
        return axes.rows[2];
    return axes.rows[turned.x > turned.y ? 0 : 1];
}

/* None of the formats gives the root a matrix: the one it has is Assimp's, and is left out. */
static void list_nodes(model *source) {
    LIST_OF(placed_node) pending = {0};
    require(
        PUSH(pending, ((placed_node){source->scene->mRootNode, affine_scaling(1, (dvec3){0})})));
    while (pending.count > 0) {
        const placed_node parent = pending.items[--pending.count];
        require(ph_map_add(&source->node_names, word_of(parent.node->mName.data),
                           source->nodes.count) &&
                PUSH(source->nodes, parent));
        for (unsigned i = parent.node->mNumChildren; i-- > 0;) {
            const struct aiNode *child = parent.node->mChildren[i];
            const affine local = affine_of(&child->mTransformation);
            require(
                PUSH(pending, ((placed_node){child, affine_compose(&parent.to_world, &local)})));
        }
    }
    free(pending.items);
}

static void send_instance(model *source, unsigned index, const affine *to_world) {
    const struct aiMesh *mesh = source->scene->mMeshes[index];
    wire_instance instance = {source->mesh_numbers[index], *to_world};
    struct aiMesh posed;
    if (ph_pose_mesh(source, mesh, to_world, &posed)) {
        instance = (wire_instance){ph_send_mesh(source, &posed), affine_scaling(1, (dvec3){0})};
        free(posed.mVertices);
        free(posed.mNormals);
    } else if (!instance.mesh) {
        instance.mesh = source->mesh_numbers[index] = ph_send_mesh(source, mesh);
    }
    if (instance.mesh)
        ph_send_record(RECORD_INSTANCE, &instance, sizeof instance);
}

void ph_send_scene(model *source) {
    const struct aiScene *scene = source->scene;
    /* For a file without meshes, Assimp makes one up from the nodes. */
    if (!scene->mRootNode || scene->mFlags & AI_SCENE_FLAGS_INCOMPLETE)
        return;
    const struct aiString *writer = metadata(scene, AI_METADATA_SOURCE_GENERATOR, AI_AISTRING);
    source->has_linear_colors = writer && strstr(writer->data, "Blender");
    /* Without groups, Assimp rounds every edge. */
    source->has_useful_normals =
        source->format != WIRE_3DS || ph_3ds_has_smoothing_groups(source->bytes);
    source->mesh_numbers = ph_alloc_zeroed(scene->mNumMeshes, sizeof(uint32_t));
    source->materials = ph_alloc_zeroed(scene->mNumMaterials, sizeof(sent_material));
    require(source->mesh_numbers && source->materials);

    const dvec3 up = up_axis(scene);
    ph_send_record(RECORD_UP, &up, sizeof up);
    list_nodes(source);
    for (size_t i = 0; i < source->nodes.count; i++) {
        const placed_node *placed = &source->nodes.items[i];
        const wire_name name = ph_name_of(placed->node->mName.data);
        if (placed->node->mNumMeshes > 0)
            ph_send_record(RECORD_NODE, &name, sizeof name);
        for (unsigned k = 0; k < placed->node->mNumMeshes; k++)
            if (placed->node->mMeshes[k] < scene->mNumMeshes)
                send_instance(source, placed->node->mMeshes[k], &placed->to_world);
    }
}
