# A game's own project. The package tests copy it out of the checkout and build it there.
cmake_minimum_required(VERSION 3.25)
project(Game C CXX)

if(FORKPOINT_URL)
    include(FetchContent)
    FetchContent_Declare(Forkpoint GIT_REPOSITORY ${FORKPOINT_URL} GIT_TAG main)
    FetchContent_MakeAvailable(Forkpoint)
else()
    find_package(Forkpoint 0.1 REQUIRED)
endif()

add_executable(game game.cpp)
target_link_libraries(game PRIVATE Forkpoint::recorder)

add_executable(c-game game.c)
target_link_libraries(c-game PRIVATE Forkpoint::c)

add_executable(listener listener.cpp)
target_link_libraries(listener PRIVATE Forkpoint::core Forkpoint::net)

if(TARGET Forkpoint::webrtc)
    add_executable(roomer roomer.cpp)
    target_link_libraries(roomer PRIVATE Forkpoint::webrtc)
endif()
