#include "analysis/coverage/write/table_rows.h"

#include <stdio.h>

static bool is_shown(const pv_table *table, const pv_measure_columns *columns) {
    uint64_t flags = table->report->flags;
    return (flags & columns->only_with) == columns->only_with && !(flags & columns->not_with);
}

static void put_repeated(pv_out *out, char byte, size_t count) {
    for (; count > 0 && !out->failed; count--) pv_put_char(out, byte);
}

static void put_on_the_left(pv_out *out, pv_string text, size_t width) {
    pv_put_string(out, text);
    if (text.size < width) put_repeated(out, ' ', width - text.size);
}

static void put_on_the_right(pv_out *out, const char *text, size_t width) {
    if (strlen(text) < width) put_repeated(out, ' ', width - strlen(text));
    pv_put_text(out, text);
}

static void put_count(pv_out *out, uint64_t count, size_t width) {
    char text[24];
    snprintf(text, sizeof text, "%" PRIu64, count);
    put_on_the_right(out, text, width);
}

bool pv_set_row_name(pv_table *table, pv_string name) {
    table->name.size = 0;
    pv_put_printable(&table->name, name);
    table->name_width = (size_t)pv_max(table->name_width, table->name.size);
    return !table->name.failed;
}

static void put_rule(pv_table *table) {
    size_t width = table->name_width;
    for (size_t i = 0; i < table->measure_count; i++)
        for (size_t column = 0; column < PV_COLUMNS_OF_A_MEASURE && is_shown(table, &table->measures[i]); column++)
            width += table->measures[i].widths[column];
    put_repeated(&table->report->out, '-', width);
    pv_put_char(&table->report->out, '\n');
}

void pv_put_table_head(pv_table *table, const char *name_title) {
    pv_out *out = &table->report->out;
    put_on_the_left(out, pv_str(name_title), table->name_width);
    for (size_t i = 0; i < table->measure_count; i++)
        for (size_t column = 0; column < PV_COLUMNS_OF_A_MEASURE && is_shown(table, &table->measures[i]); column++)
            put_on_the_right(out, table->measures[i].titles[column], table->measures[i].widths[column]);
    pv_put_char(out, '\n');
    put_rule(table);
}

/* Green if all is covered, yellow from 80%, and red below. */
static const char *color_of(pv_measure measure) {
    if (measure.covered == measure.total) return "\033[0;32m";
    return 5 * measure.covered >= 4 * measure.total ? "\033[0;33m" : "\033[0;31m";
}

/* llvm-cov colours the number of missed items too, except for these. */
static bool counts_functions(const pv_measure_columns *columns) {
    return columns->member == offsetof(pv_coverage_summary, functions) ||
           columns->member == offsetof(pv_coverage_summary, instantiations);
}

static void put_measure(pv_table *table, const pv_measure_columns *columns, pv_measure measure) {
    pv_out *out = &table->report->out;
    bool colored = table->report->flags & PV_COVERAGE_COLOR;
    const char *color = colored ? color_of(measure) : "";
    const char *plain = colored ? "\033[0m" : "";
    put_count(out, measure.total, columns->widths[0]);
    if (!counts_functions(columns)) pv_put_text(out, color);
    put_count(out, measure.total - measure.covered, columns->widths[1]);
    if (!counts_functions(columns)) pv_put_text(out, plain);
    if (measure.total == 0) {
        put_on_the_right(out, table->percentage_of_nothing, columns->widths[2]);
        return;
    }
    pv_put_text(out, color);
    put_on_the_right(out, pv_with_decimals(pv_covered_share(measure) * 100, 2).text, columns->widths[2] - 1U);
    pv_put_char(out, '%');
    pv_put_text(out, plain);
}

void pv_put_table_row(pv_table *table, const pv_coverage_summary *summary) {
    put_on_the_left(&table->report->out, pv_out_content(&table->name), table->name_width);
    for (size_t i = 0; i < table->measure_count; i++) {
        const pv_measure_columns *columns = &table->measures[i];
        pv_measure measure;
        memcpy(&measure, (const char *)summary + columns->member, sizeof measure);
        if (is_shown(table, columns)) put_measure(table, columns, measure);
    }
    pv_put_char(&table->report->out, '\n');
}

bool pv_put_table_total(pv_table *table, const pv_coverage_summary *total) {
    put_rule(table);
    if (table->report->out.failed || !pv_set_row_name(table, PV_LITERAL("TOTAL"))) return false;
    pv_put_table_row(table, total);
    return true;
}
