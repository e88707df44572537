#include "formats/3mf/package.h"

#include "formats/escapes.h"

#include <zip.h>

enum {
    MAX_ENTRIES = 100000,
    /* What is read may unpack to so much. A mesh's XML shrinks about sixfold. */
    MAX_EXPANSION = 100,
    FREE_MIB = 16
};

typedef struct archive {
    zip_t *handle;
    const input *file;
    uint64_t offset;
    zip_error_t error;
} archive;

static zip_int64_t read_input(archive *self, void *buffer, uint64_t size) {
    size = MIN(size, self->file->size - self->offset);
    if (ph_input_read(self->file, self->offset, size, buffer, NULL) != PHONG_OK) {
        zip_error_set(&self->error, ZIP_ER_READ, 0);
        return -1;
    }
    self->offset += size;
    return (zip_int64_t)size;
}

static zip_int64_t seek_input(archive *self, void *request, uint64_t size) {
    const zip_int64_t offset =
        zip_source_seek_compute_offset(self->offset, self->file->size, request, size, &self->error);
    if (offset >= 0)
        self->offset = (uint64_t)offset;
    return MIN(offset, 0);
}

/* libzip's view of the model's bytes. */
static zip_int64_t serve_input(void *context, void *data, zip_uint64_t size,
                               zip_source_cmd_t command) {
    archive *self = context;
    switch (command) {
    case ZIP_SOURCE_SUPPORTS:
        return ZIP_SOURCE_SUPPORTS_SEEKABLE;
    case ZIP_SOURCE_STAT:
        ((zip_stat_t *)data)->size = self->file->size;
        ((zip_stat_t *)data)->valid |= ZIP_STAT_SIZE;
        return sizeof(zip_stat_t);
    case ZIP_SOURCE_READ:
        return read_input(self, data, size);
    case ZIP_SOURCE_SEEK:
        return seek_input(self, data, size);
    case ZIP_SOURCE_TELL:
        return (zip_int64_t)self->offset;
    case ZIP_SOURCE_ERROR:
        return zip_error_to_data(&self->error, data, size);
    default:
        return 0;
    }
}

static phong_status open_archive(archive *self, const input *file, phong_error *error) {
    if (self->handle)
        return PHONG_OK;
    *self = (archive){.file = file};
    zip_error_t failure = {0};
    zip_source_t *source = zip_source_function_create(serve_input, self, &failure);
    NEED(source);
    self->handle = zip_open_from_source(source, ZIP_RDONLY, &failure);
    if (self->handle)
        return PHONG_OK;
    zip_source_free(source);
    NEED(zip_error_code_zip(&failure) != ZIP_ER_MEMORY);
    return FAIL(error, PHONG_ERROR_FORMAT, "%s: cut short, damaged, or not a ZIP archive",
                file->name);
}

static word plain_name(const char *path, char plain[PATH_MAX]) {
    const word name = unescape(path + strspn(path, "./\\"), plain);
    for (size_t i = 0; i < name.length; i++)
        plain[i] = (char)(plain[i] == '\\' ? '/' : lower_case(plain[i]));
    return name;
}

static size_t archive_count(const package *zip) {
    return (size_t)ph_pool_threads(zip->load->workers);
}

phong_status ph_package_open(package *zip, model_load *load) {
    *zip = (package){.load = load};
    NEED(zip->archives = ph_alloc_zeroed(archive_count(zip), sizeof(archive)));
    TRY(open_archive(zip->archives, &load->file, load->error));
    const size_t count = (size_t)zip_get_num_entries(zip->archives->handle, 0);
    if (count > MAX_ENTRIES)
        return FAIL(load->error, PHONG_ERROR_LIMIT,
                    "%s: past the limit of %d entries in an archive", load->file.name, MAX_ENTRIES);
    for (size_t i = 0; i < count; i++) {
        const char *name = zip_get_name(zip->archives->handle, i, ZIP_FL_ENC_RAW);
        char plain[PATH_MAX];
        NEED(name && ph_names_add(&zip->names, name));
        NEED(ph_map_add(&zip->entries, plain_name(name, plain), i));
    }
    return PHONG_OK;
}

void ph_package_close(package *zip) {
    for (size_t i = 0; zip->archives && i < archive_count(zip); i++)
        zip_discard(zip->archives[i].handle);
    free(zip->archives);
    ph_names_free(&zip->names);
    ph_map_free(&zip->entries);
}

uint32_t ph_package_find(const package *zip, const char *path) {
    char plain[PATH_MAX];
    const size_t *entry = ph_map_find(&zip->entries, plain_name(path, plain));
    return entry ? (uint32_t)*entry : NO_INDEX;
}

static phong_status fail_entry(const entry_stream *stream, const char *cause) {
    return FAIL(stream->error, PHONG_ERROR_FORMAT, "%s: cannot unpack %s: %s", stream->file_name,
                stream->name, cause);
}

static phong_status fail_in_libzip(const entry_stream *stream, zip_error_t *failure) {
    NEED(zip_error_code_zip(failure) != ZIP_ER_MEMORY);
    return fail_entry(stream, zip_error_strerror(failure));
}

phong_status ph_entry_open(package *zip, uint32_t entry, int thread, entry_stream *stream,
                           phong_error *error) {
    const input *file = &zip->load->file;
    *stream = (entry_stream){file->name, zip->names.items[entry], .error = error};
    TRY(open_archive(&zip->archives[thread], file, error));
    zip_t *handle = zip->archives[thread].handle;
    zip_stat_t facts;
    if (zip_stat_index(handle, entry, 0, &facts) != 0)
        return fail_in_libzip(stream, zip_get_error(handle));
    const uint64_t limit = MAX_EXPANSION * file->size + ((uint64_t)FREE_MIB << 20);
    if (facts.size > limit || atomic_fetch_add(&zip->unpacked, facts.size) + facts.size > limit)
        return FAIL(error, PHONG_ERROR_LIMIT,
                    "%s: unpacks to more than the limit of %d times its size plus %d MiB",
                    file->name, MAX_EXPANSION, FREE_MIB);
    stream->left = facts.size;
    stream->file = zip_fopen_index(handle, entry, 0);
    return stream->file ? PHONG_OK : fail_in_libzip(stream, zip_get_error(handle));
}

phong_status ph_entry_read(entry_stream *stream, void *buffer, size_t size, size_t *got) {
    const zip_int64_t count = zip_fread(stream->file, buffer, size);
    if (count < 0)
        return fail_in_libzip(stream, zip_file_get_error(stream->file));
    *got = (size_t)count;
    if (*got > stream->left || (*got == 0 && stream->left > 0))
        return fail_entry(stream, "its size is not the stated one");
    stream->left -= *got;
    return PHONG_OK;
}

void ph_entry_close(entry_stream *stream) {
    if (stream->file)
        (void)zip_fclose(stream->file);
}

static phong_status drain(entry_stream *stream, byte_list *bytes) {
    NEED(MAKE_ROOM(*bytes, stream->left + 1));
    for (size_t got = 1; got > 0; bytes->count += got)
        TRY(ph_entry_read(stream, bytes->items + bytes->count, stream->left + 1, &got));
    bytes->items[bytes->count] = 0;
    return PHONG_OK;
}

phong_status ph_entry_read_all(package *zip, uint32_t entry, byte_list *bytes) {
    entry_stream stream;
    phong_status status = ph_entry_open(zip, entry, 0, &stream, zip->load->error);
    if (status == PHONG_OK)
        status = drain(&stream, bytes);
    ph_entry_close(&stream);
    return status;
}
