#include "peer/upload.h"

enum { POSITIONS, NORMALS, COLORS, UVS, INDICES };

static void fill(GLenum kind, GLuint buffer, const void *data, size_t bytes) {
    glBindBuffer(kind, buffer);
    glBufferData(kind, (GLsizeiptr)bytes, data, GL_STATIC_DRAW);
}

static void upload_mesh(upload *to, const triangle_mesh *mesh, bool with_uvs) {
    const size_t channel = mesh->vertex_count * sizeof(float);
    glGenVertexArrays(1, &to->arrays);
    glBindVertexArray(to->arrays);
    glGenBuffers(UPLOAD_BUFFERS, to->buffers);
    fill(GL_ARRAY_BUFFER, to->buffers[POSITIONS], mesh->positions, 3 * channel);
    glVertexPointer(3, GL_FLOAT, 0, NULL);
    glEnableClientState(GL_VERTEX_ARRAY);
    fill(GL_ARRAY_BUFFER, to->buffers[NORMALS], mesh->normals, 3 * channel);
    glNormalPointer(GL_FLOAT, 0, NULL);
    glEnableClientState(GL_NORMAL_ARRAY);
    if (mesh->colors) {
        fill(GL_ARRAY_BUFFER, to->buffers[COLORS], mesh->colors, 3 * channel);
        glColorPointer(3, GL_FLOAT, 0, NULL);
        glEnableClientState(GL_COLOR_ARRAY);
    }
    if (with_uvs) {
        fill(GL_ARRAY_BUFFER, to->buffers[UVS], mesh->uvs, 2 * channel);
        glTexCoordPointer(2, GL_FLOAT, 0, NULL);
        glEnableClientState(GL_TEXTURE_COORD_ARRAY);
    }
    fill(GL_ELEMENT_ARRAY_BUFFER, to->buffers[INDICES], mesh->indices,
         mesh->triangle_count * 3 * sizeof(uint32_t));
    to->index_count = (GLsizei)(mesh->triangle_count * 3);
}

static GLuint upload_texture(const phong_image *image, const phong_map *map, float gamma) {
    static const GLint wraps[] = {[PHONG_REPEAT] = GL_REPEAT,
                                  [PHONG_CLAMP] = GL_CLAMP_TO_EDGE,
                                  [PHONG_MIRROR] = GL_MIRRORED_REPEAT};
    GLuint texture = 0;
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexImage2D(GL_TEXTURE_2D, 0, gamma == PHONG_GAMMA_SRGB ? GL_SRGB8_ALPHA8 : GL_RGBA8,
                 image->width, image->height, 0, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
    for (int y = 0; y < image->height; y++) /* OpenGL's first row is the bottom one */
        glTexSubImage2D(GL_TEXTURE_2D, 0, 0, image->height - 1 - y, image->width, 1, GL_RGBA,
                        GL_UNSIGNED_BYTE, image->pixels + 4 * (size_t)y * (size_t)image->width);
    glGenerateMipmap(GL_TEXTURE_2D);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, map->nearest ? GL_NEAREST : GL_LINEAR);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, wraps[map->wrap_u]);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, wraps[map->wrap_v]);
    return texture;
}

upload upload_create(const world_part *part, float gamma) {
    upload result = {0};
    upload_mesh(&result, &part->arrays, part->texture.pixels != NULL);
    if (part->texture.pixels)
        result.texture =
            upload_texture(&part->texture, &part->material.maps[PHONG_MAP_DIFFUSE], gamma);
    return result;
}

void upload_destroy(const upload *part) {
    glDeleteTextures(1, &part->texture);
    glDeleteBuffers(UPLOAD_BUFFERS, part->buffers);
    glDeleteVertexArrays(1, &part->arrays);
}

void upload_draw(const upload *part) {
    glBindTexture(GL_TEXTURE_2D, part->texture);
    glBindVertexArray(part->arrays);
    glDrawElements(GL_TRIANGLES, part->index_count, GL_UNSIGNED_INT, NULL);
}
