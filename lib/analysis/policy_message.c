#include "analysis/policy_message.h"

#include "core/str.h"
#include "demangle/names.h"

#include <stdio.h>

pv_percent_text pv_spell_percent(double percent) {
    static const double noise = 1e-9; /* of adding up shares */
    pv_percent_text shown;
    if (percent > noise && percent < 0.1) return (pv_percent_text){"<0.1%"};
    if (percent > 99.9 && percent < 100 - noise) return (pv_percent_text){">99.9%"};
    snprintf(shown.text, sizeof shown.text - 1, "%.1f", percent);
    size_t size = strlen(shown.text);
    if (shown.text[size - 1] == '0') size -= 2;
    memcpy(shown.text + size, "%", 2);
    return shown;
}

void pv_say(pv_out *message, const char *format, ...) {
    char text[2048];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    pv_put_text(message, text);
}

static void say_name_with(pv_out *message, pv_demangler *demangler, pv_string name) {
    pv_readable_name readable;
    if (message->failed || !pv_read_short_name(demangler, name, &readable)) message->failed = true;
    else pv_say(message, "%.*s", (int)readable.whole.size, readable.whole.data);
}

void pv_say_name(pv_out *message, pv_string name) {
    pv_demangler demangler = pv_demangler_for(message->ctx, 0);
    say_name_with(message, &demangler, name);
    pv_demangler_release(&demangler);
}

/* A context can be too long even to spell. Its innermost function then stands for it. */
static void say_function(pv_out *message, pv_demangler *demangler, const pv_sample *sample, const pv_change *change) {
    pv_string name = pv_candidate_at(change->profile, change->index).function.name;
    pv_out context = pv_out_memory(message->ctx);
    if (change->inlined || !pv_demangler_spend(demangler, name.size)) {
        name = change->own_name;
    } else if (!name.data && name.size && !message->failed) {
        pv_put_display_name(&context, sample, &sample->functions.items[change->index]);
        message->failed = context.failed;
        name = pv_out_content(&context);
    }
    say_name_with(message, demangler, name);
    pv_out_free(&context);
}

void pv_say_heaviest(pv_out *message, pv_change_list *changes, const pv_subject *subjects, pv_describe_fn describe) {
    enum { MOST_NAMED = 5 };
    pv_sort(changes->items, changes->count, sizeof(pv_change), pv_compare_weights);
    pv_demangler demangler = pv_demangler_for(message->ctx, 0);
    for (size_t i = 0; i < changes->count && i < MOST_NAMED; i++) {
        const pv_change *change = &changes->items[i];
        const pv_subject *owner = subjects;
        while (owner->profile != change->profile) owner++;
        if (i > 0) pv_put_text(message, ", ");
        say_function(message, &demangler, owner->sample, change);
        pv_put_text(message, " (");
        describe(message, change);
        pv_put_char(message, ')');
    }
    if (changes->count > MOST_NAMED) pv_say(message, " and %zu more", changes->count - MOST_NAMED);
    pv_demangler_release(&demangler);
}

void pv_describe_staleness(pv_out *message, const pv_change *change) {
    const uint64_t *hash = change->hash;
    pv_say(message, "%s, ", pv_spell_percent(change->share[PV_BASE]).text);
    if (change->kind == PV_LOST) pv_say(message, "gone");
    else if (change->other_scheme) pv_say(message, "the compiler hashes it differently under this indexed version");
    else if (hash[PV_BASE] == hash[PV_NEW]) pv_say(message, "its number of counters changed");
    else pv_say(message, "hash changed from %" PRIu64 " to %" PRIu64, hash[PV_BASE], hash[PV_NEW]);
}

void pv_say_build(pv_out *message, const pv_build *build) {
    pv_put_text(message, build->files[0].name);
    if (build->file_count > 1) pv_say(message, " (with %zu more)", build->file_count - 1);
}

bool pv_report_message_as(pv_out *message, pv_rule rule, pv_severity severity) {
    pv_put_char(message, '\0');
    bool built = !message->failed;
    if (built) pv_report_whole(message->ctx, rule, severity, (const char *)message->data);
    pv_out_free(message);
    return built;
}

bool pv_report_message(pv_out *message, pv_rule rule) {
    return pv_report_message_as(message, rule, pv_rule_describe(rule)->severity);
}
