/* The name and bytes of each input. A path gives one, plain or compressed, or else an archive whose members follow one
 * by one. Nothing here touches the job, so any thread can load. */
#ifndef PROFVET_INPUT_INPUT_SOURCE_H
#define PROFVET_INPUT_INPUT_SOURCE_H

#include "input/input_fault.h"
#include "input/path_list.h"
#include "os/threads.h"

typedef struct load_rules {
    uint64_t size_limit; /* of each input, unpacked */
    /* A compressed tar has its checksum after all its members. With this it is checked first, at the cost of unpacking
     * it twice, so that a damaged one is a single bad input. A pipe cannot be. */
    bool verifies_first;
    bool may_map;      /* a large plain file, in place of copying it; end_reading must follow */
    thread_pool *pool; /* helps to read a large file */
} load_rules;

typedef struct open_archive open_archive;

/* Start with a zeroed one, and use it again to spare allocations. */
typedef struct loaded_input {
    const input *file; /* that it is, or lies in; it has the weight */
    char *member_name; /* ARCHIVE(MEMBER), or NULL */
    file_buffer bytes;
    pv_string mapped; /* in place of the bytes */
    int lease;        /* while there is a mapping: the descriptor that keeps writers out, or -1 */
    input_fault fault;
    bool repeats_member;   /* an earlier one of its archive has the same name */
    bool spoils_members;   /* by this fault, members that came before may hold wrong bytes */
    open_archive *archive; /* in place of the bytes */
} loaded_input;

static inline const char *name_of(const loaded_input *loaded) {
    return loaded->member_name ? loaded->member_name : loaded->file->path;
}

static inline pv_string bytes_of(const loaded_input *loaded) {
    return loaded->mapped.data ? loaded->mapped : (pv_string){loaded->bytes.data, loaded->bytes.size};
}

void load_input(const input *file, load_rules rules, loaded_input *loaded);
/* False if none is left. A fault of the archive itself comes as a last input, with the archive's name. */
bool load_member(open_archive *archive, loaded_input *member);
void set_size_limit(open_archive *archive, uint64_t size_limit);
/* Whether the filter has passed over a member. */
bool has_unchosen_members(const open_archive *archive);
/* load_input for a command that takes one profile. An archive stands for its only member, and otherwise has a fault. */
void load_sole_input(const input *file, load_rules rules, loaded_input *loaded);

/* Lets writers at a mapped file again. If one got at it earlier, the input has a fault, and this returns false. */
bool end_reading(loaded_input *loaded);
/* Closes its archive or mapping, and keeps only the buffer. */
void reset_input(loaded_input *loaded);
void free_input(loaded_input *loaded);

/* Whether this is a regular file, and a zip or a tar, compressed or not. */
bool is_archive(const char *path);

#endif
