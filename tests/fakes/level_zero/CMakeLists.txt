if(NOT intel IN_LIST left_out)
    add_library(fake-level-zero MODULE control.c device.c parts.c tables.c)
    target_include_directories(fake-level-zero SYSTEM PRIVATE ${LEVEL_ZERO_INCLUDE_DIR})
    # Its functions have the names of the loader's, and its tables must point to its own.
    target_link_options(fake-level-zero PRIVATE -Wl,-Bsymbolic)
    # It is not under test, and programs without the sanitizers load it too.
    target_compile_options(fake-level-zero PRIVATE -fno-sanitize=all)
    target_link_options(fake-level-zero PRIVATE -fno-sanitize=all)
endif()
