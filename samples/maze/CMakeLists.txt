# The rules, the bots and the matches. No Qt.
add_library(maze_game STATIC)
forkpoint_sources(maze_game game match)
target_link_libraries(maze_game PUBLIC Forkpoint::recorder Forkpoint::net PRIVATE fmt::fmt)

add_library(maze_window STATIC)
target_link_libraries(maze_window PUBLIC maze_game)
if(FORKPOINT_GUI)
    forkpoint_sources(maze_window window)
    target_link_libraries(maze_window PUBLIC Qt6::Widgets)
else()
    forkpoint_sources(maze_window no_window)
endif()

add_executable(maze)
forkpoint_sources(maze .)
target_link_libraries(maze PRIVATE maze_window sample_common)
