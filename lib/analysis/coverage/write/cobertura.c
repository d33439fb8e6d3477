/* Cobertura's XML, to the DTD coverage-04. A folder is a package, and a file is a class. Its readers count the lines
 * and branches that are listed, so the totals here do too: they are those of lcov's DA and BRDA lines. */
#include "analysis/coverage/source_files.h"
#include "analysis/coverage/write/counted_files.h"

typedef struct totals {
    pv_measure lines, arms;
} totals;

typedef struct class_entry {
    const pv_source_file *file;
    pv_string path, folder; /* relative to the source root, if they lie under it */
    totals listed;
} class_entry;

typedef struct class_list {
    pv_coverage_report *report;
    class_entry *classes; /* for each of its files */
} class_list;

static void add_totals(totals *sum, const totals *part) {
    sum->lines.total += part->lines.total;
    sum->lines.covered += part->lines.covered;
    sum->arms.total += part->arms.total;
    sum->arms.covered += part->arms.covered;
}

static pv_measure measure_arms(const pv_line_branch *branches, size_t from, size_t to) {
    pv_measure arms = {.total = 2 * (uint64_t)(to - from)};
    for (size_t i = from; i < to; i++)
        arms.covered += pv_min(branches[i].true_count, 1) + pv_min(branches[i].false_count, 1);
    return arms;
}

/* A line of the report, with the branches on it. */
typedef struct line_entry {
    uint64_t number, count;
    pv_measure arms;
} line_entry;

typedef struct line_walk {
    const pv_file_counts *counts;
    size_t run, branch;
    uint64_t line; /* the first that is still to come */
} line_walk;

/* A branch can stand on a line that has no count of its own, as in a macro's argument after skipped text. Such a line
 * is listed too, with the count of its first branch, so that no branch is lost. */
static bool next_line(line_walk *walk, line_entry *entry) {
    const pv_file_counts *counts = walk->counts;
    if (walk->run < counts->line_run_count && counts->lines[walk->run].last < walk->line) walk->run++;
    *entry = (line_entry){.number = UINT64_MAX};
    if (walk->run < counts->line_run_count)
        *entry = (line_entry){.number = pv_max(walk->line, counts->lines[walk->run].first),
                              .count = counts->lines[walk->run].count};
    size_t first = walk->branch;
    if (first < counts->branch_count && counts->branches[first].line < entry->number)
        *entry = (line_entry){.number = counts->branches[first].line,
                              .count = counts->branches[first].true_count + counts->branches[first].false_count};
    while (walk->branch < counts->branch_count && counts->branches[walk->branch].line == entry->number) walk->branch++;
    entry->arms = measure_arms(counts->branches, first, walk->branch);
    walk->line = entry->number + 1;
    return entry->number != UINT64_MAX;
}

/* ---- The plan: each element's rates come before its content. ---- */

static int compare_classes(const void *a, const void *b) {
    const class_entry *x = a;
    const class_entry *y = b;
    int by_folder = pv_str_compare(x->folder, y->folder);
    return by_folder ? by_folder : pv_order(x->file->index, y->file->index);
}

static bool plan_class(void *user, size_t index, const pv_file_counts *counts) {
    const class_list *list = user;
    const pv_coverage_report *report = list->report;
    const pv_source_file *file = report->files[index];
    class_entry *entry = &list->classes[index];
    *entry = (class_entry){.file = file};
    if (!pv_path_is_under(file->path, report->source_root, &entry->path)) entry->path = file->path;
    entry->folder = entry->path;
    while (entry->folder.size && !pv_is_path_separator(pv_str_last(entry->folder))) entry->folder.size--;
    line_walk walk = {.counts = counts};
    for (line_entry line; next_line(&walk, &line);)
        add_totals(&entry->listed, &(totals){{1, line.count != 0}, line.arms});
    return true;
}

/* ---- Elements ---- */

static void put_number(pv_out *out, const char *key, uint64_t number) {
    pv_put_text(out, key);
    PV_PUT_LITERAL(out, "=\"");
    pv_put_decimal(out, pv_min(number, INT64_MAX)); /* readers take a signed number at best */
    pv_put_char(out, '"');
}

/* Where there is nothing to cover, nothing is missed. */
static void put_rate(pv_out *out, const char *key, pv_measure measure) {
    enum { DECIMALS = 6 };
    pv_real_text rate = pv_with_decimals(measure.total ? pv_covered_share(measure) : 1, DECIMALS);
    pv_put_text(out, key);
    PV_PUT_LITERAL(out, "=\"");
    pv_put_text(out, rate.text);
    pv_put_char(out, '"');
}

static void put_rates(pv_out *out, const totals *listed) {
    put_rate(out, " line-rate", listed->lines);
    put_rate(out, " branch-rate", listed->arms);
    PV_PUT_LITERAL(out, " complexity=\"0\"");
}

static void put_line(pv_out *out, const line_entry *line) {
    put_number(out, "<line number", line->number);
    put_number(out, " hits", line->count);
    if (line->arms.total == 0) {
        PV_PUT_LITERAL(out, " branch=\"false\"/>");
        return;
    }
    PV_PUT_LITERAL(out, " branch=\"true\" condition-coverage=\"");
    pv_put_decimal(out, 100 * line->arms.covered / line->arms.total);
    PV_PUT_LITERAL(out, "% (");
    pv_put_decimal(out, line->arms.covered);
    pv_put_char(out, '/');
    pv_put_decimal(out, line->arms.total);
    PV_PUT_LITERAL(out, ")\"/>");
}

/* It lists only its first line, which tells a reader whether it ran. */
static bool put_method(pv_coverage_report *report, const pv_function_group *group) {
    pv_out *out = &report->out;
    const pv_covered_function *function = &report->coverage->functions.items[group->first_function];
    pv_string name;
    if (!pv_shown_name(report, function, &name)) return false;
    PV_PUT_LITERAL(out, "<method name=\"");
    pv_put_xml_text(out, name);
    PV_PUT_LITERAL(out, "\" signature=\"\"");
    put_rates(out,
              &(totals){group->lines, report->flags & PV_COVERAGE_SKIP_BRANCHES ? (pv_measure){0} : group->branches});
    PV_PUT_LITERAL(out, "><lines>");
    put_line(out, &(line_entry){.number = pv_start_region(function->shape)->range.start_line, .count = group->count});
    PV_PUT_LITERAL(out, "</lines></method>\n");
    return !out->failed;
}

static bool put_class(pv_coverage_report *report, const class_entry *entry, const pv_file_counts *counts) {
    pv_out *out = &report->out;
    PV_PUT_LITERAL(out, "<class name=\"");
    pv_put_xml_text(out, entry->path);
    PV_PUT_LITERAL(out, "\" filename=\"");
    pv_put_xml_text(out, entry->path);
    pv_put_char(out, '"');
    put_rates(out, &entry->listed);
    PV_PUT_LITERAL(out, ">\n<methods>\n");
    for (size_t i = 0; !(report->flags & PV_COVERAGE_SKIP_FUNCTIONS) && i < entry->file->summary.functions.total; i++)
        if (!put_method(report, &entry->file->groups[i])) return false;
    PV_PUT_LITERAL(out, "</methods>\n<lines>\n");
    line_walk walk = {.counts = counts};
    for (line_entry line; !out->failed && next_line(&walk, &line);) {
        put_line(out, &line);
        pv_put_char(out, '\n');
    }
    PV_PUT_LITERAL(out, "</lines>\n</class>\n");
    return !out->failed;
}

static totals totals_of(const class_entry *classes, size_t count) {
    totals sum = {0};
    for (size_t i = 0; i < count; i++) add_totals(&sum, &classes[i].listed);
    return sum;
}

static void open_package(pv_out *out, const class_entry *classes, size_t count) {
    pv_string folder = classes->folder;
    totals listed = totals_of(classes, count);
    PV_PUT_LITERAL(out, "<package name=\"");
    pv_put_xml_text(out, folder.size ? pv_str_head(folder, folder.size - (folder.size > 1)) : PV_LITERAL("."));
    pv_put_char(out, '"');
    put_rates(out, &listed);
    PV_PUT_LITERAL(out, ">\n<classes>\n");
}

static bool put_class_in_package(void *user, size_t index, const pv_file_counts *counts) {
    const class_list *list = user;
    pv_coverage_report *report = list->report;
    const class_entry *entry = &list->classes[index];
    size_t left = report->file_count - index;
    if (index == 0 || !pv_str_equal(entry[-1].folder, entry->folder)) {
        size_t count = 1;
        while (count < left && pv_str_equal(entry[count].folder, entry->folder)) count++;
        open_package(&report->out, entry, count);
    }
    if (!put_class(report, entry, counts)) return false;
    if (left == 1 || !pv_str_equal(entry[1].folder, entry->folder))
        PV_PUT_LITERAL(&report->out, "</classes>\n</package>\n");
    return true;
}

/* The timestamp is 0, so that the same inputs give the same bytes. */
static void put_head(pv_coverage_report *report, const totals *listed) {
    pv_out *out = &report->out;
    PV_PUT_LITERAL(out, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
                        "<!DOCTYPE coverage SYSTEM \"http://cobertura.sourceforge.net/xml/coverage-04.dtd\">\n"
                        "<coverage");
    put_rates(out, listed);
    put_number(out, " lines-covered", listed->lines.covered);
    put_number(out, " lines-valid", listed->lines.total);
    put_number(out, " branches-covered", listed->arms.covered);
    put_number(out, " branches-valid", listed->arms.total);
    PV_PUT_LITERAL(out, " version=\"profvet " PV_VERSION "\" timestamp=\"0\">\n<sources>\n");
    if (report->source_root.size) {
        PV_PUT_LITERAL(out, "<source>");
        pv_put_xml_text(out, report->source_root);
        PV_PUT_LITERAL(out, "</source>\n");
    }
    PV_PUT_LITERAL(out, "</sources>\n<packages>\n");
}

static bool plan_and_put(pv_coverage_report *report, class_entry *classes) {
    size_t count = report->file_count;
    class_list list = {report, classes};
    if (!pv_for_each_counted_file(report, report->flags, plan_class, &list)) return false;
    pv_sort(classes, count, sizeof *classes, compare_classes);
    for (size_t i = 0; i < count; i++) report->files[i] = classes[i].file;
    totals listed = totals_of(classes, count);
    put_head(report, &listed);
    if (!pv_for_each_counted_file(report, report->flags, put_class_in_package, &list)) return false;
    PV_PUT_LITERAL(&report->out, "</packages>\n</coverage>\n");
    return true;
}

bool pv_write_cobertura(pv_coverage_report *report) {
    if (!pv_may_write_lines(report, sizeof "<line number='1' hits='0' branch='false'/>")) return false;
    pv_arena scratch = pv_arena_exact(report->coverage->ctx);
    class_entry *classes = pv_arena_alloc(&scratch, report->file_count, sizeof *classes);
    bool ok = classes && plan_and_put(report, classes);
    pv_arena_free(&scratch);
    return ok;
}
