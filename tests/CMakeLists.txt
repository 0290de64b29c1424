# Every test leaves its results here, for support/totals.py.
set(results ${PROJECT_BINARY_DIR}/test-results)
file(MAKE_DIRECTORY ${results})

# Each tests/fuzz/fuzz_NAME.c is a libFuzzer target.
file(GLOB fuzzers CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} fuzz/fuzz_*.c)
list(TRANSFORM fuzzers REPLACE "^fuzz/fuzz_(.*)\\.c$" "\\1")
if(coral IN_LIST left_out)
    list(REMOVE_ITEM fuzzers template)
endif()
add_library(fuzz_support STATIC fuzz/fuzz.c)
target_link_libraries(fuzz_support PUBLIC ttops_replay)
if(TTOPS_FUZZ)
    foreach(name IN LISTS fuzzers)
        add_executable(fuzz_${name} fuzz/fuzz_${name}.c)
        target_link_libraries(fuzz_${name} PRIVATE fuzz_support -fsanitize=fuzzer)
    endforeach()
    return()
endif()

# Each folder in tests/fakes builds one stand-in for a device. A library NAME_fake is linked to hal's suites.
set(fake_libraries)
file(GLOB fakes CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/fakes fakes/*/CMakeLists.txt)
list(TRANSFORM fakes REPLACE "/.*" "")
foreach(name IN LISTS fakes)
    add_subdirectory(fakes/${name})
    if(TARGET ${name}_fake)
        list(APPEND fake_libraries ${name}_fake)
    endif()
endforeach()

# For pytest, which knows where the real templates are.
if(NOT coral IN_LIST left_out)
    add_executable(coral-repack hal/coral/repack.c)
    target_link_libraries(coral-repack PRIVATE ttops_hal)
endif()

function(ttops_suite suite library)
    add_executable(${suite} ${ARGN})
    target_link_libraries(${suite} PRIVATE unit_runner ${library})
    add_test(NAME ${suite} COMMAND ${suite} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
    set_tests_properties(${suite} PROPERTIES ENVIRONMENT CK_TAP_LOG_FILE_NAME=${results}/${suite}.tap)
endfunction()

# Each test_NAME.c is one Check suite, linked to the library of its top folder.
pkg_check_modules(CHECK IMPORTED_TARGET check>=0.15)
if(CHECK_FOUND)
    add_library(unit_runner STATIC support/unit.c)
    target_link_libraries(unit_runner PUBLIC PkgConfig::CHECK)

    file(GLOB_RECURSE suites CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} test_*.c)
    foreach(backend IN LISTS left_out)
        list(FILTER suites EXCLUDE REGEX "^hal/${backend}/")
    endforeach()
    foreach(source IN LISTS suites)
        string(REGEX MATCH "^[a-z]+" folder ${source})
        string(REGEX REPLACE "\\.c$" "" name ${source})
        string(REPLACE "/" "." name ${name})
        ttops_suite(${name} ttops_${folder} ${source})
        if(folder STREQUAL hal)
            target_link_libraries(${name} PRIVATE ${fake_libraries})
        endif()
    endforeach()

    # Without libFuzzer, a target is a suite that replays its seeds.
    foreach(name IN LISTS fuzzers)
        ttops_suite(fuzz.${name} fuzz_support fuzz/fuzz_${name}.c fuzz/replay.c)
    endforeach()
else()
    # The program builds without Check, but the tests must not pass without it.
    add_test(NAME unit-tests-need-check COMMAND ${CMAKE_COMMAND} -E false)
endif()

# The distribution's pytest is installed for the distribution's Python, which need not be the first on PATH.
set(TTOPS_PYTHON /usr/bin/python3 CACHE FILEPATH "A Python with pytest, pytest-xdist and psycopg2")
add_test(NAME end-to-end
         COMMAND ${TTOPS_PYTHON} -m pytest -q --numprocesses=4 --junitxml=${results}/end-to-end.xml
         WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
set_tests_properties(end-to-end PROPERTIES ENVIRONMENT TTOPS_BINARY=${PROJECT_BINARY_DIR}/ttops)
