/* Stand-ins for the libraries that few models need, which load the real ones when first called.
 * Linked in the usual way, libzip with OpenSSL and meshoptimizer with the C++ library would double
 * the time that the command takes to start. The build defines the libraries' names. */
#ifdef ZIP_LIBRARY

#include <dlfcn.h>
#include <meshoptimizer.h>
#include <stdio.h>
#include <stdlib.h>
#include <zip.h>

static void *find_function(const char *library, const char *name) {
    void *handle = dlopen(library, RTLD_LAZY), *function = handle ? dlsym(handle, name) : NULL;
    if (!function) {
        (void)fprintf(stderr, "phong: cannot load %s from %s\n", name, library);
        _Exit(EXIT_FAILURE);
    }
    return function;
}

/* The real function of that name, which is looked up once. */
#define REAL(library, name)                                                                        \
    ({                                                                                             \
        static void *_Atomic found;                                                                \
        if (!found)                                                                                \
            found = find_function(library, #name);                                                 \
        (__typeof__(&(name)))(void *)found;                                                        \
    })
#define ZIP(name) REAL(ZIP_LIBRARY, name)
#define MESHOPT(name) REAL(MESHOPTIMIZER_LIBRARY, name)

void zip_discard(zip_t *archive) { ZIP(zip_discard)(archive); }

zip_error_t *zip_get_error(zip_t *archive) { return ZIP(zip_get_error)(archive); }

int zip_error_code_zip(const zip_error_t *error) { return ZIP(zip_error_code_zip)(error); }

void zip_error_set(zip_error_t *error, int code, int system_code) {
    ZIP(zip_error_set)(error, code, system_code);
}

const char *zip_error_strerror(zip_error_t *error) { return ZIP(zip_error_strerror)(error); }

zip_int64_t zip_error_to_data(const zip_error_t *error, void *data, zip_uint64_t size) {
    return ZIP(zip_error_to_data)(error, data, size);
}

int zip_fclose(zip_file_t *file) { return ZIP(zip_fclose)(file); }

zip_error_t *zip_file_get_error(zip_file_t *file) { return ZIP(zip_file_get_error)(file); }

zip_file_t *zip_fopen_index(zip_t *archive, zip_uint64_t index, zip_flags_t flags) {
    return ZIP(zip_fopen_index)(archive, index, flags);
}

zip_int64_t zip_fread(zip_file_t *file, void *buffer, zip_uint64_t size) {
    return ZIP(zip_fread)(file, buffer, size);
}

const char *zip_get_name(zip_t *archive, zip_uint64_t index, zip_flags_t flags) {
    return ZIP(zip_get_name)(archive, index, flags);
}

zip_int64_t zip_get_num_entries(zip_t *archive, zip_flags_t flags) {
    return ZIP(zip_get_num_entries)(archive, flags);
}

zip_t *zip_open_from_source(zip_source_t *source, int flags, zip_error_t *error) {
    return ZIP(zip_open_from_source)(source, flags, error);
}

void zip_source_free(zip_source_t *source) { ZIP(zip_source_free)(source); }

zip_source_t *zip_source_function_create(zip_source_callback callback, void *context,
                                         zip_error_t *error) {
    return ZIP(zip_source_function_create)(callback, context, error);
}

zip_int64_t zip_source_seek_compute_offset(zip_uint64_t offset, zip_uint64_t length, void *data,
                                           zip_uint64_t size, zip_error_t *error) {
    return ZIP(zip_source_seek_compute_offset)(offset, length, data, size, error);
}

int zip_stat_index(zip_t *archive, zip_uint64_t index, zip_flags_t flags, zip_stat_t *facts) {
    return ZIP(zip_stat_index)(archive, index, flags, facts);
}

int meshopt_decodeIndexBuffer(void *destination, size_t index_count, size_t index_size,
                              const unsigned char *buffer, size_t buffer_size) {
    return MESHOPT(meshopt_decodeIndexBuffer)(destination, index_count, index_size, buffer,
                                              buffer_size);
}

int meshopt_decodeIndexSequence(void *destination, size_t index_count, size_t index_size,
                                const unsigned char *buffer, size_t buffer_size) {
    return MESHOPT(meshopt_decodeIndexSequence)(destination, index_count, index_size, buffer,
                                                buffer_size);
}

int meshopt_decodeVertexBuffer(void *destination, size_t vertex_count, size_t vertex_size,
                               const unsigned char *buffer, size_t buffer_size) {
    return MESHOPT(meshopt_decodeVertexBuffer)(destination, vertex_count, vertex_size, buffer,
                                               buffer_size);
}

void meshopt_decodeFilterOct(void *buffer, size_t count, size_t stride) {
    MESHOPT(meshopt_decodeFilterOct)(buffer, count, stride);
}

void meshopt_decodeFilterQuat(void *buffer, size_t count, size_t stride) {
    MESHOPT(meshopt_decodeFilterQuat)(buffer, count, stride);
}

void meshopt_decodeFilterExp(void *buffer, size_t count, size_t stride) {
    MESHOPT(meshopt_decodeFilterExp)(buffer, count, stride);
}

#endif
