cmake_minimum_required(VERSION 3.25)
project(Forkpoint VERSION 0.1.0 DESCRIPTION "Finds the frame, field, line and cause of a desync" LANGUAGES C CXX)

option(FORKPOINT_TOOLS "Build the command line tool and the samples" ${PROJECT_IS_TOP_LEVEL})
option(FORKPOINT_GUI "With the tools, build the inspector and the maze's window (needs Qt Widgets)" ON)
option(FORKPOINT_TESTS "Build the tests and the benchmark" OFF)
option(FORKPOINT_WERROR "Treat warnings in Forkpoint's source as errors" OFF)
set(FORKPOINT_SANITIZE "" CACHE STRING "Sanitizers to build with, as for -fsanitize=")

if(PROJECT_IS_TOP_LEVEL)
    set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
    set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
    find_program(CMAKE_CXX_COMPILER_LAUNCHER ccache)
    if(NOT CMAKE_CXX_COMPILER_LAUNCHER)
        set(CMAKE_CXX_COMPILER_LAUNCHER "")
    endif()
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_C_STANDARD 99)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)

if(MSVC)
    add_compile_options(/W4 /utf-8 $<$<BOOL:${FORKPOINT_WERROR}>:/WX>)
else()
    # The prefix map keeps the checkout's location out of recorded source lines.
    add_compile_options(
        -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion -Wno-missing-field-initializers
        -ffp-contract=off -fmacro-prefix-map=${PROJECT_SOURCE_DIR}/=
        $<$<CXX_COMPILER_ID:GNU>:-Wno-restrict> # GCC 12 warns wrongly inside std::string's operator+.
        $<$<BOOL:${FORKPOINT_WERROR}>:-Werror>)
endif()
if(FORKPOINT_SANITIZE)
    add_compile_options(-fsanitize=${FORKPOINT_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
    add_link_options(-fsanitize=${FORKPOINT_SANITIZE})
endif()
# Private headers are included by their path from the root, as in "formats/recording/track.hpp".
include_directories(${PROJECT_SOURCE_DIR})

# Adds the C and C++ files of each folder (not of its subfolders) to a target.
function(forkpoint_sources target)
    foreach(folder IN LISTS ARGN)
        file(GLOB files CONFIGURE_DEPENDS ${folder}/*.c ${folder}/*.cpp ${folder}/*.hpp)
        target_sources(${target} PRIVATE ${files})
    endforeach()
endfunction()

# Adds each subfolder of the current folder that has a CMakeLists.txt.
function(forkpoint_subfolders)
    file(GLOB lists CONFIGURE_DEPENDS */CMakeLists.txt)
    foreach(list IN LISTS lists)
        cmake_path(GET list PARENT_PATH folder)
        add_subdirectory(${folder})
    endforeach()
endfunction()

include(GNUInstallDirs)
find_package(Threads REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(SQLite3 3.37 REQUIRED)
find_package(zstd REQUIRED)
include(recorder/package/ForkpointDependencies.cmake)
include(recorder/package/ForkpointLayout.cmake)

add_subdirectory(core)
add_subdirectory(formats)
add_subdirectory(recorder)
if(FORKPOINT_TOOLS)
    find_package(CLI11 REQUIRED)
    if(FORKPOINT_GUI)
        find_package(Qt6 6.4 QUIET COMPONENTS Widgets)
        if(NOT Qt6_FOUND)
            message(FATAL_ERROR "Qt Widgets 6.4 or later was not found. Only the inspector and the maze's window need it: "
                "install it (on Debian, qt6-base-dev and libgl-dev), or build the rest with -DFORKPOINT_GUI=OFF.")
        endif()
    endif()
    if(NOT DEFINED CMAKE_UNITY_BUILD)
        # Headers take longer to compile than most of these files. The libraries above are built file by file, as
        # games build them.
        set(CMAKE_UNITY_BUILD ON)
        set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)
    endif()
    add_subdirectory(inspector)
    add_subdirectory(samples)
    if(FORKPOINT_TESTS)
        enable_testing()
        add_subdirectory(tests)
    endif()
endif()
include(recorder/package/install.cmake)
