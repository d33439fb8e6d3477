/* The state of the running test, and the calls into the library that use it. */
#include "support/harness.h"

#include "os/streams.h"

#include <stdio.h>
#include <stdlib.h>

/* Something to free when the test ends. */
typedef struct owned {
    void *block;
    pv_profile *profile;
    pv_context *context;
    struct owned *older;
} owned;

static struct {
    owned *newest;
    pv_context *context;
    _Atomic size_t library_bytes; /* threads that prepare inputs allocate at the same time */
    pvt_finding *first;
    pvt_finding *last;
    size_t finding_count;
} test;

static void own(owned item) {
    owned *copy = malloc(sizeof *copy);
    if (!copy) abort();
    *copy = item;
    copy->older = test.newest;
    test.newest = copy;
}

void *pvt_alloc(size_t size) {
    void *block = calloc(size ? size : 1, 1);
    if (!block) abort();
    own((owned){.block = block});
    return block;
}

const char *pvt_format(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = vformat_text(format, arguments);
    va_end(arguments);
    own((owned){.block = text});
    return text;
}

void pvt_reset(void) {
    while (test.newest) {
        owned *item = test.newest;
        test.newest = item->older;
        free(item->block);
        pv_profile_free(item->profile);
        pv_context_free(item->context);
        free(item);
    }
    size_t leaked = test.library_bytes;
    memset(&test, 0, sizeof test);
    if (leaked) fail_msg("the library leaked %zu bytes", leaked);
}

int pvt_teardown(void **state) {
    (void)state;
    pvt_reset();
    return 0;
}

static void *counting_resize(void *user, void *block, size_t old_size, size_t new_size) {
    (void)user;
    void *resized = NULL;
    if (new_size) resized = realloc(block, new_size);
    else free(block);
    if (resized || !new_size) test.library_bytes += new_size - old_size;
    return resized;
}

static void keep_finding(void *user, const pv_finding *finding) {
    (void)user;
    pvt_finding *kept = pvt_alloc(sizeof *kept);
    *kept = (pvt_finding){
        .rule = finding->rule,
        .severity = finding->severity,
        .place = finding->place,
        .source = pvt_format("%s", finding->source ? finding->source : ""),
        .function = pvt_string(pvt_bytes(finding->function.data, finding->function.size)),
        .message = pvt_format("%s", finding->message),
    };
    *(test.last ? &test.last->next : &test.first) = kept;
    test.last = kept;
    test.finding_count++;
}

void pvt_limit(pv_limits limits) {
    pv_context_options options = {.size = sizeof options,
                                  .on_finding = keep_finding,
                                  .resize = counting_resize,
                                  .limits = limits,
                                  .wants_notes = true};
    test.context = pv_context_new(&options);
    assert_non_null(test.context);
    pv_context_enable_yaml(test.context);
    own((owned){.context = test.context});
}

pv_context *pvt_context(void) {
    if (!test.context) pvt_limit((pv_limits){0});
    return test.context;
}

pvt_result pvt_outcome(pv_status status) {
    pvt_result result = {.status = status, .findings = test.first, .finding_count = test.finding_count};
    test.first = test.last = NULL;
    test.finding_count = 0;
    return result;
}

static pvt_result outcome_with(pv_status status, pv_profile *profile) {
    pvt_result result = pvt_outcome(status);
    result.profile = profile;
    own((owned){.profile = profile});
    return result;
}

pvt_result pvt_read(pvt_file file, pv_read_options options) {
    pv_file_info info = {0};
    pv_profile *profile = NULL;
    options.size = sizeof options;
    options.source = file.name;
    options.info = &info;
    pv_status status = pv_read(pvt_context(), file.data, file.size, &options, &profile);
    pvt_result result = outcome_with(status, profile);
    result.info = info;
    return result;
}

pvt_result pvt_check(pvt_file file) { return pvt_read(file, (pv_read_options){.audit = true}); }

pvt_file pvt_end_text(text_builder *builder) {
    char *text = end_text(builder);
    pvt_file file = pvt_bytes(text, builder->size);
    free(text);
    return file;
}

static const char *to_stream(void *stream, const void *bytes, size_t size) {
    return fwrite(bytes, 1, size, stream) == size ? NULL : "out of memory";
}

pvt_result pvt_write(const pv_profile *profile, pv_write_options options) {
    text_builder output;
    options.size = sizeof options;
    pvt_result result = pvt_outcome(pv_write(profile, &options, to_stream, begin_text(&output)));
    result.output = pvt_end_text(&output);
    return result;
}

pvt_result pvt_merge(const pvt_file *files, const uint64_t *weights, size_t count, pv_merge_options options) {
    pv_merger *merger = NULL;
    pv_profile *merged = NULL;
    options.size = sizeof options;
    pv_status status = pv_merger_new(pvt_context(), &options, &merger);
    for (size_t i = 0; i < count && status == PV_OK; i++) {
        pv_read_options reading = {.size = sizeof reading, .source = files[i].name};
        pv_profile *input = NULL;
        status = pv_read(pvt_context(), files[i].data, files[i].size, &reading, &input);
        if (status == PV_OK) status = pv_merger_add(merger, input, weights ? weights[i] : 1);
    }
    if (status == PV_OK) status = pv_merger_finish(merger, &merged);
    pv_merger_free(merger);
    return outcome_with(status, merged);
}

pv_profile *pvt_profile(pvt_file file) {
    pvt_result result = pvt_read(file, (pv_read_options){0});
    pvt_expect_status(result, PV_OK);
    return result.profile;
}

static pvt_file written(const pv_profile *profile, pv_write_options options) {
    pvt_result result = pvt_write(profile, options);
    pvt_expect_status(result, PV_OK);
    return result.output;
}

pvt_file pvt_convert(pvt_file file, pv_write_options options) { return written(pvt_profile(file), options); }

const char *pvt_as_text(const pv_profile *profile) {
    pv_format format = pv_profile_family(profile) == PV_SAMPLE ? PV_SAMPLE_TEXT : PV_INSTR_TEXT;
    return pvt_string(written(profile, (pv_write_options){.format = format, .allow_loss = true}));
}
