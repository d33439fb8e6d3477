#include "job/earlier_outputs.h"

void note_summed_input(summed_inputs *summed, const taken_input *taken, pv_format format, uint64_t total_count) {
    APPEND(&summed->described,
           (pv_summed_input){.source = copy_text(taken->name),
                             .format = format,
                             .total_count = total_count,
                             .found_in_directory = taken->is_member || taken->file->found_in_directory});
    APPEND(&summed->numbers, taken->number);
}

void find_earlier_outputs(job *run, const summed_inputs *summed, earlier_output_fn found, void *user) {
    pv_check_earlier_outputs(run->context, summed->described.items, summed->described.count);
    finding_list raised = {0};
    move_findings(&raised, &run->findings);
    for (size_t i = 0, next = 0; i < summed->described.count && next < raised.count; i++)
        if (strcmp(raised.items[next].source, summed->described.items[i].source) == 0)
            found(user, summed->numbers.items[i], &summed->described.items[i], &raised.items[next++]);
    free_findings(&raised);
}

void free_summed_inputs(summed_inputs *summed) {
    for (size_t i = 0; i < summed->described.count; i++) free((char *)summed->described.items[i].source);
    free(summed->described.items);
    free(summed->numbers.items);
    *summed = (summed_inputs){0};
}
