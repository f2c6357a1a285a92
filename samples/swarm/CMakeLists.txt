add_library(swarm_game STATIC game.cpp)
target_link_libraries(swarm_game PUBLIC sample_common)

add_executable(swarm main.cpp)
target_link_libraries(swarm PRIVATE swarm_game)
