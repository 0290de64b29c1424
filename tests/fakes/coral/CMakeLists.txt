pkg_check_modules(UMOCKDEV IMPORTED_TARGET umockdev-1.0>=0.16)
if(UMOCKDEV_FOUND)
    file(GLOB sources CONFIGURE_DEPENDS *.c)
    add_executable(fake-coral ${sources})
    target_link_libraries(fake-coral PRIVATE PkgConfig::UMOCKDEV m)
    # It is not under test, and its arithmetic would be the slowest part of a sanitized run.
    target_compile_options(fake-coral PRIVATE -O3 -fno-sanitize=all)
    target_link_options(fake-coral PRIVATE -fno-sanitize=all)
endif()
