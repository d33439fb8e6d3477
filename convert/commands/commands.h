/* Each takes the words after its name, and returns the exit code. */
#ifndef PROFVET_COMMANDS_COMMANDS_H
#define PROFVET_COMMANDS_COMMANDS_H

#include <stddef.h>

int run_check(char *const *words, size_t count);
int run_convert(char *const *words, size_t count);
int run_diff(char *const *words, size_t count);
int run_merge(char *const *words, size_t count);
int run_show(char *const *words, size_t count);
int run_overlap(char *const *words, size_t count);
int run_order(char *const *words, size_t count);
int run_export(char *const *words, size_t count);
int run_report(char *const *words, size_t count);
int run_explain(char *const *words, size_t count);
int run_repair(char *const *words, size_t count);
int run_rules(char *const *words, size_t count);

/* For what only llvm-cov show does: complains, and says how to get HTML. */
void refuse_annotated_source(void);

#endif
