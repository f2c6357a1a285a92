vcpkg_from_git(OUT_SOURCE_PATH source URL https://github.com/kainjow/Mustache REF 04277d5552c6e46bee41a946b7d175a660ea1b3d)
file(INSTALL "${source}/mustache.hpp" DESTINATION "${CURRENT_PACKAGES_DIR}/include/kainjow")
vcpkg_install_copyright(FILE_LIST "${source}/LICENSE")
