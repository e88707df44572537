/* Runs Assimp on a file system that holds the model's bytes and nothing else. */
#include "importer.h"

#include <assimp/cfileio.h>
#include <assimp/cimport.h>
#include <stdio.h>

/* Just one importer claims each of these extensions, so Assimp tries no other on the contents. */
static const char *const FILE_NAMES[WIRE_FORMATS] = {"model.fbx", "model.dae", "model.3ds"};
static const char *const FORMAT_NAMES[WIRE_FORMATS] = {"FBX", "DAE", "3DS"};

/* Each starts with the struct that Assimp hands back. */
typedef struct file_system {
    struct aiFileIO calls;
    const char *name;
    word bytes;
} file_system;

typedef struct open_file {
    struct aiFile calls;
    word bytes;
    size_t offset;
} open_file;

static size_t read_file(struct aiFile *handle, char *buffer, size_t size, size_t count) {
    open_file *file = (open_file *)handle;
    count = size ? MIN(count, (file->bytes.length - file->offset) / size) : 0;
    memcpy(buffer, file->bytes.at + file->offset, count * size);
    file->offset += count * size;
    return count;
}

static size_t tell_offset(struct aiFile *handle) { return ((open_file *)handle)->offset; }
static size_t tell_size(struct aiFile *handle) { return ((open_file *)handle)->bytes.length; }

static enum aiReturn seek_file(struct aiFile *handle, size_t offset, enum aiOrigin origin) {
    open_file *file = (open_file *)handle;
    if (origin != aiOrigin_SET) /* a step back wraps round */
        offset += origin == aiOrigin_CUR ? file->offset : file->bytes.length;
    if (offset > file->bytes.length)
        return aiReturn_FAILURE;
    file->offset = offset;
    return aiReturn_SUCCESS;
}

static struct aiFile *open_model(struct aiFileIO *calls, const char *name, const char *mode) {
    const file_system *system = (file_system *)calls;
    if (strcmp(name, system->name) != 0 || mode[0] != 'r')
        return NULL;
    const open_file fresh = {{.ReadProc = read_file,
                              .TellProc = tell_offset,
                              .FileSizeProc = tell_size,
                              .SeekProc = seek_file},
                             system->bytes};
    return ph_alloc_copy(&fresh, 1, sizeof fresh);
}

static void close_model(struct aiFileIO *calls, struct aiFile *handle) {
    (void)calls;
    free(handle);
}

const struct aiScene *ph_import(wire_format format, word bytes) {
    file_system system = {{open_model, close_model}, FILE_NAMES[format], bytes};
    if (!aiIsExtensionSupported(strchr(system.name, '.')))
        ph_refuse("this build of Assimp lacks the format");
    const struct aiScene *scene = aiImportFileEx(system.name, 0, &system.calls);
    if (scene)
        return scene;
    const char *cause = aiGetErrorString();
    require(!strstr(cause, "bad_alloc"));
    wire_name message;
    (void)snprintf(message.text, sizeof message.text, "Assimp cannot read it as %s: %s",
                   FORMAT_NAMES[format], cause);
    ph_refuse(message.text);
}
