/* Options in llvm-profdata's syntax: one dash or two, a value after '=' or as the next word, in any order. */
#ifndef PROFVET_ARGS_OPTIONS_H
#define PROFVET_ARGS_OPTIONS_H

#include "util/text.h"

#include <stdio.h>

/* The comment gives the type of the member that the option sets. */
typedef enum option_kind {
    OPTION_FLAG,       /* bool; takes =true or =false */
    OPTION_SELECT,     /* int, set to `least`; options that share a member exclude each other */
    OPTION_CHOICE,     /* int, set to the word's place in `value_name` ("a|b|c"), from 1 */
    OPTION_NUMBER,     /* uint64_t, from `least` to `most` (0 for no bound) */
    OPTION_SIZE,       /* uint64_t; takes K, M, G or T */
    OPTION_REAL,       /* given_real, from `least` to `most`; a '%' may follow */
    OPTION_TEXT,       /* const char * */
    OPTION_WORDS,      /* word_list, one word longer with each use */
    OPTION_UNSUPPORTED /* none; refused by name */
} option_kind;

typedef struct given_real {
    bool given;
    double value;
} given_real;

/* Parsing refuses to write a file that another option reads, and a second file where one is read. */
typedef enum file_role { READ_FILE = 1, WRITTEN_FILE } file_role;

/* A table ends with a row that has no name. */
typedef struct option {
    const char *name;
    option_kind kind;
    file_role file; /* of an OPTION_TEXT or OPTION_WORDS that names one */
    char letter;
    bool may_be_empty; /* and then counts as not given */
    size_t member;
    const char *value_name;
    const char *help; /* NULL hides it */
    uint64_t least, most;
} option;

typedef struct option_group {
    const char *title;
    const option *options;
    void *values;
} option_group;

typedef struct command_line {
    const char *command;
    const char *usage; /* the lines before the options in --help */
    const char *examples;
    const option_group *groups; /* ends with one that has no options */
    word_list *operands;
} command_line;

typedef enum parse_result { PARSED, SHOWED_HELP, BAD_USAGE } parse_result;

/* `words` follow the command's name, and must outlive the values. */
parse_result parse_command_line(const command_line *line, char *const *words, size_t count);
/* Empties the operands, and the word lists among the values. */
void free_parsed(const command_line *line);

/* --help in any of llvm-profdata's spellings, and --version. Every command takes them, and ends in SHOWED_HELP. */
bool asks_for_help(const char *word);
bool asks_for_version(const char *word);
void print_version(void);

/* Sets one option from its text. Returns NULL, or what was expected, for the caller to free. */
char *set_option(const option *row, void *values, const char *text);
/* Takes set_option's result as `expected`. Returns true if it is NULL. Otherwise prints an error about the option,
 * frees `expected` and returns false. */
bool judge_value(const char *option_name, const char *text, char *expected);
/* Checks that writing the output spares the input. Complains and returns false if both paths name one regular file. */
bool spares(const char *input_path, const char *output_path);
/* Whether the option's member is other than zero. */
bool is_given(const option *row, const void *values);

#endif
