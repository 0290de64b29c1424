add_library(tenstorrent_fake STATIC chip.c cards.c management.c routing.c tunnel.c)

pkg_check_modules(UMOCKDEV IMPORTED_TARGET umockdev-1.0>=0.16)
if(UMOCKDEV_FOUND)
    add_executable(tenstorrent_host host.c driver.c view.c)
    target_link_libraries(tenstorrent_host PRIVATE tenstorrent_fake PkgConfig::UMOCKDEV)
endif()
