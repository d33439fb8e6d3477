// Uses the library as a C++ program would. Prints the total count of main in the profile that it is given.
#include <profvet.h>

#include <iostream>
#include <memory>

int main(int, char **argv) {
    pv_context_options options{};
    options.size = sizeof options;
    options.user = &std::cerr;
    options.on_finding = [](void *stream, const pv_finding *finding) {
        *static_cast<std::ostream *>(stream) << pv_rule_describe(finding->rule)->name << '\n';
    };
    std::unique_ptr<pv_context, decltype(&pv_context_free)> context(pv_context_new(&options), pv_context_free);
    pv_profile *read = nullptr;
    if (!context || pv_read_file(context.get(), argv[1], nullptr, &read) != PV_OK) return 1;
    std::unique_ptr<pv_profile, decltype(&pv_profile_free)> profile(read, pv_profile_free);
    size_t index = 0;
    pv_function function{};
    if (!pv_function_find(read, pv_string_of("main"), 0, &index) || !pv_function_at(read, index, &function)) return 1;
    std::cout << function.total << '\n';
    return pv_version_number() == PV_VERSION_NUMBER ? 0 : 1;
}
