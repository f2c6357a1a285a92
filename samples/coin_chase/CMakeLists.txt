add_library(coin_chase_game STATIC game.cpp by_hand.cpp peers.cpp)
target_link_libraries(coin_chase_game PUBLIC sample_common)

add_executable(coin-chase main.cpp)
target_link_libraries(coin-chase PRIVATE coin_chase_game)
