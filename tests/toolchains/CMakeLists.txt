# One ctest entry for each file, so that they run side by side.
file(GLOB toolchain_tests CONFIGURE_DEPENDS test_*.py)
foreach(path IN LISTS toolchain_tests)
    get_filename_component(name ${path} NAME_WE)
    string(REGEX REPLACE "^test_" "toolchains/" name ${name})
    add_test(NAME ${name} COMMAND ${PYTEST} -q ${path})
    # ctest hides the output of a test that passes, so a file with any skip is shown as skipped.
    set_tests_properties(${name} PROPERTIES LABELS toolchains SKIP_RETURN_CODE 77
                                            ENVIRONMENT "PROFVET=$<TARGET_FILE:profvet>")
endforeach()
