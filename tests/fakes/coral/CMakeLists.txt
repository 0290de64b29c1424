pkg_check_modules(UMOCKDEV IMPORTED_TARGET umockdev-1.0>=0.16)
if(UMOCKDEV_FOUND)
    file(GLOB sources CONFIGURE_DEPENDS *.c)
    add_executable(fake-coral ${sources})
    target_link_libraries(fake-coral PRIVATE PkgConfig::UMOCKDEV m)
    # It is not under test, and its arithmetic would be the slowest part of a sanitized run.
    target_compile_options(fake-coral PRIVATE -O3 -fno-sanitize=all)
    target_link_options(fake-coral PRIVATE -fno-sanitize=all)
endif()

if(NOT coral IN_LIST left_out)
    add_executable(coral-give-up ${PROJECT_SOURCE_DIR}/tests/hal/coral/give_up.c)
    target_link_libraries(coral-give-up PRIVATE ttops_hal)
endif()
