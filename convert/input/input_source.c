#include "input/input_source.h"

#include "input/containers/profile_start.h"
#include "input/containers/unpack.h"
#include "os/descriptor.h"
#include "os/file_state.h"
#include "os/mapped_file.h"
#include "os/paths.h"
#include "os/sightings.h"

#include <errno.h>

/* Up to this size a file is read before its kind is known, which spares each plain one a second opening. Mapping
 * it would gain nothing. */
enum { LARGEST_READ_UNSEEN = 1 << 20 };

/* A stream, with one compression taken off if it has one. */
typedef struct layers {
    byte_stream *outer, *content; /* the same, unless it is compressed */
    container_kind outer_kind, content_kind;
} layers;

struct open_archive {
    const input *file;
    load_rules rules;
    int descriptor;
    layers streams;
    file_buffer piped_zip;
    archive_reader *reader;
    sightings names;
    size_t members; /* that were handed out */
    bool has_unchosen, ended;
};

static const char *place_of_file(const input *file) { return file->stored_at ? file->stored_at : file->path; }

static layers open_layers(byte_stream *outer) {
    container_kind kind = container_kind_of(peek_head(outer));
    if (!is_compression(kind)) return (layers){outer, outer, kind, kind};
    byte_stream *content = decompress(outer, kind);
    return (layers){outer, content, kind, container_kind_of(peek_head(content))};
}

static void close_layers(layers *streams) {
    if (streams->content != streams->outer) close_stream(streams->content);
    close_stream(streams->outer);
    *streams = (layers){0};
}

static void unpack(const layers *streams, const char *holder, uint64_t limit, loaded_input *loaded) {
    if (streams->content_kind != NO_CONTAINER)
        set_fault(&loaded->fault, PV_UNSUPPORTED, PV_R_UNSUPPORTED_ARCHIVE,
                  "this %s lies inside %s, and nested ones are not read; unpack the outer one first",
                  container_name(streams->content_kind), holder);
    else if (!unpack_profile(streams->content, limit, &loaded->bytes))
        copy_fault(&loaded->fault, &streams->content->fault);
}

static void close_archive(open_archive *archive) {
    if (!archive) return;
    close_archive_reader(archive->reader);
    close_layers(&archive->streams);
    close_descriptor(archive->descriptor);
    free_sightings(&archive->names);
    free(archive->piped_zip.data);
    free(archive);
}

static bool is_spoilt(const layers *streams) {
    const input_fault *fault = &streams->content->fault;
    return streams->content != streams->outer && fault->status != PV_OK && !fault->is_cut;
}

/* Leaves the streams at their start again. */
static bool verify(open_archive *archive, int64_t start, input_fault *fault) {
    drain(archive->streams.content);
    if (is_spoilt(&archive->streams)) return copy_fault(fault, &archive->streams.content->fault);
    close_layers(&archive->streams);
    move_to(archive->descriptor, start);
    archive->streams = open_layers(stream_descriptor(archive->descriptor));
    return true;
}

/* `start` is the position in the descriptor, and negative for a pipe. */
static bool start_reader(open_archive *archive, int64_t start, input_fault *fault) {
    layers *streams = &archive->streams;
    if (streams->content_kind == TAR) {
        bool verifies = archive->rules.verifies_first && start >= 0 && is_compression(streams->outer_kind);
        if (verifies && !verify(archive, start, fault)) return false;
        archive->reader = read_tar(streams->content);
    } else if (is_empty_zip(streams->outer->peeked)) {
        archive->ended = true;
    } else if (start == 0) {
        move_to(archive->descriptor, 0);
        archive->reader = read_zip_file(archive->descriptor);
    } else {
        file_buffer *whole = &archive->piped_zip;
        if (!append_blocks(streams->outer, UINT64_MAX, archive->rules.size_limit, whole))
            return copy_fault(fault, &streams->outer->fault);
        archive->reader = read_zip_bytes((pv_string){whole->data, whole->size});
    }
    return true;
}

/* It takes the runtime's lock. */
static bool read_plain_file(const input *file, load_rules rules, loaded_input *loaded) {
    read_result result = read_file_on(rules.pool, place_of_file(file), rules.size_limit, &loaded->bytes);
    return judge_read(&loaded->fault, result, errno, file->path, rules.size_limit);
}

static void load_opened(open_archive *opened, loaded_input *loaded) {
    bool is_regular = status_of_descriptor(opened->descriptor).kind == REGULAR_FILE;
    int64_t start = is_regular ? position_of(opened->descriptor) : -1;
    layers *streams = &opened->streams;
    *streams = open_layers(stream_descriptor(opened->descriptor));
    if (streams->content_kind == TAR || streams->outer_kind == ZIP) {
        if (start_reader(opened, start, &loaded->fault)) loaded->archive = opened;
    } else if (streams->outer_kind != NO_CONTAINER) {
        unpack(streams, "a compressed file", opened->rules.size_limit, loaded);
    } else if (start == 0 && opened->rules.may_map &&
               map_under_lease(opened->descriptor, opened->rules.size_limit, &loaded->mapped)) {
        loaded->lease = opened->descriptor;
        opened->descriptor = -1;
    } else if (is_regular) {
        move_to(opened->descriptor, start);
        read_plain_file(opened->file, opened->rules, loaded);
    } else if (!append_blocks(streams->outer, UINT64_MAX, opened->rules.size_limit, &loaded->bytes)) {
        copy_fault(&loaded->fault, &streams->outer->fault);
    }
}

/* One that failed may have filled all the memory that there is. */
static void drop_bytes_after_fault(loaded_input *loaded) {
    if (loaded->fault.status == PV_OK) return;
    free(loaded->bytes.data);
    loaded->bytes = (file_buffer){0};
}

void load_input(const input *file, load_rules rules, loaded_input *loaded) {
    reset_input(loaded);
    loaded->file = file;
    if (file->inode && file->size <= LARGEST_READ_UNSEEN && file->size <= rules.size_limit) {
        if (!read_plain_file(file, rules, loaded)) return;
        if (container_kind_of((pv_string){loaded->bytes.data, loaded->bytes.size}) == NO_CONTAINER) return;
        loaded->bytes.size = 0;
    }
    open_archive *opened = allocated(calloc(1, sizeof *opened));
    *opened = (open_archive){.file = file, .rules = rules, .descriptor = open_for_reading(place_of_file(file))};
    if (opened->descriptor < 0) judge_read(&loaded->fault, READ_FAILED, errno, file->path, 0);
    else load_opened(opened, loaded);
    if (!loaded->archive) close_archive(opened);
    drop_bytes_after_fault(loaded);
}

static bool is_chosen(const input *archive, const char *name) {
    found_name member = {name, 0};
    found_name holder = {archive->found_in_directory ? archive->path : NULL, archive->root_size};
    static const name_filter no_filter;
    const name_filter *filter = archive->filter ? archive->filter : &no_filter;
    return !is_excluded(filter, member) && is_included(filter, member, holder);
}

/* Nothing more can be read after a fault of a tar's own stream. */
static void end_archive(open_archive *archive, loaded_input *last) {
    archive->ended = true;
    if (last->fault.status == PV_OK || archive->streams.content == archive->streams.outer) return;
    drain(archive->streams.content);
    if (!is_spoilt(&archive->streams)) return;
    clear_fault(&last->fault);
    copy_fault(&last->fault, &archive->streams.content->fault);
    last->spoils_members = archive->members > 0;
}

static void unpack_member(open_archive *archive, const char *name, loaded_input *member) {
    member->member_name = format_text("%s(%s)", archive->file->path, name);
    name += strncmp(name, "./", 2) == 0 ? 2 : 0;
    member->repeats_member = count_sighting(&archive->names, pv_name_hash(string_of(name)), strlen(name)) > 1;
    layers streams = open_layers(stream_entry(archive->reader));
    unpack(&streams, "an archive", archive->rules.size_limit, member);
    /* Otherwise the archive would report the same fault once more. */
    const input_fault *entry_fault = &streams.outer->fault;
    if (entry_fault->rule == PV_R_BAD_ARCHIVE && archive->streams.content_kind == TAR &&
        archive->streams.content->ended)
        end_archive(archive, member);
    close_layers(&streams);
    drop_bytes_after_fault(member);
    archive->members++;
}

bool load_member(open_archive *archive, loaded_input *member) {
    reset_input(member);
    member->file = archive->file;
    if (archive->ended) return false;
    const char *name;
    while ((name = next_entry(archive->reader, &member->fault)) && !is_chosen(archive->file, name))
        archive->has_unchosen = true;
    if (name) unpack_member(archive, name, member);
    else end_archive(archive, member);
    return name || member->fault.status != PV_OK;
}

void set_size_limit(open_archive *archive, uint64_t size_limit) { archive->rules.size_limit = size_limit; }

bool has_unchosen_members(const open_archive *archive) { return archive->has_unchosen; }

void load_sole_input(const input *file, load_rules rules, loaded_input *loaded) {
    load_input(file, rules, loaded);
    open_archive *archive = loaded->archive;
    if (!archive) return;
    loaded->archive = NULL;
    loaded_input second = {0};
    if (!load_member(archive, loaded)) {
        set_fault(&loaded->fault, PV_UNSUPPORTED, PV_R_UNSUPPORTED_ARCHIVE, "the archive has no member to read");
    } else if (load_member(archive, &second)) {
        char *first_name = copy_text(name_of(loaded));
        reset_input(loaded);
        if (second.member_name)
            set_fault(&loaded->fault, PV_UNSUPPORTED, PV_R_UNSUPPORTED_ARCHIVE,
                      "one profile is read here, and the archive has both %s and %s; choose one with --include, or "
                      "merge them first",
                      first_name, second.member_name);
        copy_fault(&loaded->fault, &second.fault);
        free(first_name);
    }
    free_input(&second);
    close_archive(archive);
}

bool end_reading(loaded_input *loaded) {
    if (!loaded->mapped.data) return true;
    bool was_kept = end_lease(loaded->lease);
    close_descriptor(loaded->lease);
    loaded->lease = -1;
    if (was_kept) return true;
    reset_input(loaded);
    return set_fault(&loaded->fault, PV_IO_ERROR, PV_R_IO,
                     "another process got to write the file while it was read; was profvet stopped or kept waiting?");
}

void reset_input(loaded_input *loaded) {
    if (loaded->mapped.data) close_descriptor(loaded->lease);
    unmap_bytes(loaded->mapped);
    close_archive(loaded->archive);
    clear_fault(&loaded->fault);
    free(loaded->member_name);
    *loaded = (loaded_input){.file = loaded->file, .bytes = loaded->bytes};
    loaded->bytes.size = 0;
}

void free_input(loaded_input *loaded) {
    reset_input(loaded);
    free(loaded->bytes.data);
    *loaded = (loaded_input){0};
}

bool is_archive(const char *path) {
    if (strcmp(path, "-") == 0 || status_of(path).kind != REGULAR_FILE) return false;
    int descriptor = open_for_reading(path);
    if (descriptor < 0) return false;
    layers streams = open_layers(stream_descriptor(descriptor));
    bool found = streams.content_kind == TAR || streams.outer_kind == ZIP;
    close_layers(&streams);
    close_descriptor(descriptor);
    return found;
}
