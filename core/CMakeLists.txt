find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)

add_library(forkpoint_core STATIC)
add_library(Forkpoint::core ALIAS forkpoint_core)
forkpoint_sources(forkpoint_core state session)
target_compile_features(forkpoint_core PUBLIC cxx_std_20)
target_compile_options(forkpoint_core PUBLIC $<$<CXX_COMPILER_ID:MSVC>:/Zc:preprocessor>)
target_compile_definitions(forkpoint_core PRIVATE FORKPOINT_VERSION="${PROJECT_VERSION}")
target_include_directories(forkpoint_core PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_include_directories(forkpoint_core SYSTEM PRIVATE ${XXHASH_INCLUDE_DIR})
target_link_libraries(forkpoint_core PRIVATE fmt::fmt PUBLIC nlohmann_json::nlohmann_json)

forkpoint_subfolders()
