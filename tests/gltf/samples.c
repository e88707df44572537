#include "asset.h"
#include "draco_encoder.h"

#include <meshoptimizer.h>

static int add_packed(asset *file, const void *bytes, size_t size, size_t count, size_t stride,
                      const char *mode, const char *filter) {
    assert_true(size > 0);
    return add_raw_view(file,
                        "{'buffer':1,'byteLength':%zu,'byteStride':%zu,'extensions':{"
                        "'EXT_meshopt_compression':{'buffer':0,'byteOffset':%zu,'byteLength':%zu,"
                        "'count':%zu,'byteStride':%zu,'mode':'%s','filter':'%s'}}}",
                        count * stride, stride, add_bytes(file, bytes, size), size, count, stride,
                        mode, filter);
}

static int add_vertices(asset *file, const void *values, size_t stride, const char *filter) {
    unsigned char bytes[1024];
    const size_t size = meshopt_encodeVertexBuffer(bytes, sizeof bytes, values, 5, stride);
    return add_packed(file, bytes, size, 5, stride, "ATTRIBUTES", filter);
}

/* Its first two faces are packed as triangles, and the others as a sequence. */
const char *write_meshopt_tent(const char *path) {
    asset file = {0};
    uint32_t positions[15];
    meshopt_encodeFilterExp(positions, 5, 12, 16, TENT);
    add_accessor(&file, "{'bufferView':%d,'componentType':5126,'type':'VEC3','count':5}",
                 add_vertices(&file, positions, 12, "EXPONENTIAL"));

    float wide[20] = {0};
    int16_t normals[20];
    for (size_t i = 0; i < 15; i++)
        wide[i + i / 3] = TENT_NORMALS[i];
    meshopt_encodeFilterOct(normals, 5, 8, 16, wide);
    add_accessor(&file,
                 "{'bufferView':%d,'componentType':5122,'normalized':true,'type':'VEC3','count':5}",
                 add_vertices(&file, normals, 8, "OCTAHEDRAL"));

    unsigned char bytes[256];
    size_t size = meshopt_encodeIndexBuffer(bytes, sizeof bytes, TENT_INDICES, 6);
    add_accessor(&file, "{'bufferView':%d,'componentType':5123,'type':'SCALAR','count':6}",
                 add_packed(&file, bytes, size, 6, 2, "TRIANGLES", "NONE"));
    size = meshopt_encodeIndexSequence(bytes, sizeof bytes, TENT_INDICES + 6, 6);
    add_accessor(&file, "{'bufferView':%d,'componentType':5125,'type':'SCALAR','count':6}",
                 add_packed(&file, bytes, size, 6, 4, "INDICES", "NONE"));
    return save(&file, path,
                ONE_NODE ",'extensionsRequired':['EXT_meshopt_compression'],'meshes':[{"
                         "'primitives':[{'attributes':{'POSITION':0,'NORMAL':1},'indices':2},"
                         "{'attributes':{'POSITION':0,'NORMAL':1},'indices':3}]}]");
}

/* The accessors state wrong counts, as those of real files can. */
const char *write_draco(const char *path, const void *bytes, size_t size, int mode) {
    asset file = {0};
    add_view(&file, bytes, size, "");
    add_accessor(&file, "{'componentType':5126,'type':'VEC3','count':7}");
    return save(&file, path,
                ONE_NODE ",'extensionsRequired':['KHR_draco_mesh_compression']," MESH_OF(
                    "'mode':%d,'attributes':{'POSITION':0,'NORMAL':0},'extensions':{"
                    "'KHR_draco_mesh_compression':{'bufferView':0,"
                    "'attributes':{'POSITION':0,'NORMAL':1}}}"),
                mode);
}

const char *write_draco_tent(const char *path, bool edgebreaker) {
    const phong_mesh tent = tent_mesh();
    char bytes[1024];
    return write_draco(path, bytes, encode_draco(&tent, edgebreaker, bytes, sizeof bytes), 4);
}

const char *write_busy_scene(const char *path) {
    static const uint8_t JOINTS[20] = {[16] = 1}, FAN[4] = {4, 0, 1, 2};
    static const float WEIGHTS[20] = {1, [4] = 1, [8] = 1, [12] = 1, [16] = 1};
    asset file = tent_asset();
    ADD(&file, UBYTE, 4, JOINTS);
    ADD(&file, FLOAT, 4, WEIGHTS);
    ADD(&file, UBYTE, 1, FAN);
    add_accessor(&file, "{'componentType':5126,'type':'VEC3','count':5,'sparse':{'count':2,"
                        "'indices':{'bufferView':6,'componentType':5121},"
                        "'values':{'bufferView':2}}}");
    return save(
        &file, path,
        "'scene':0,'scenes':[{'nodes':[0]}],'nodes':[{'children':[1,2,3],'scale':[1,2,1]},"
        "{'mesh':0,'skin':0,'weights':[0.5]},{'translation':[0,1,0],"
        "'extensions':{'KHR_lights_punctual':{'light':0}}},"
        "{'mesh':0,'extensions':{'EXT_mesh_gpu_instancing':{'attributes':{'TRANSLATION':0}}}}],"
        "'skins':[{'joints':[0,2]}],'extensions':{'KHR_lights_punctual':{'lights':["
        "{'type':'spot','spot':{'outerConeAngle':1}}]}},"
        "'materials':[{'alphaMode':'BLEND','pbrMetallicRoughness':{'baseColorTexture':{'index':0}},"
        "'normalTexture':{'index':1}}],'textures':[{'source':0,'sampler':0},{'source':1}],"
        "'samplers':[{'wrapS':33071}],'images':[{'uri':'no%%20file.png'},{'bufferView':0}],"
        "'meshes':[{'primitives':[{'material':0,'targets':[{'POSITION':7}],'indices':1,"
        "'attributes':{'POSITION':0,'TEXCOORD_0':3,'COLOR_0':5,'JOINTS_0':4,'WEIGHTS_0':5}},"
        "{'mode':6,'attributes':{'POSITION':0,'NORMAL':2},'indices':6}]}]");
}
