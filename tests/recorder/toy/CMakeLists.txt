# The small games that the recorder's tests play, and one of them as a program that the tools can replay.
add_library(recorder_toy STATIC call_orders.cpp game.cpp soloist.cpp)
target_link_libraries(recorder_toy PUBLIC Forkpoint::recorder)

add_library(flock_toy STATIC flock.cpp)
target_link_libraries(flock_toy PUBLIC Forkpoint::recorder flock_world)

add_executable(toy-replay main.cpp)
forkpoint_unoptimised(toy-replay)
target_link_libraries(toy-replay PRIVATE recorder_toy)
