if(NOT FORKPOINT_WEBRTC)
    return()
endif()

# The tracker and the independent peer, with their packages from npm.
find_program(NPM npm REQUIRED)
set(node_folder ${PROJECT_BINARY_DIR}/tests/node)
file(GLOB node_files CONFIGURE_DEPENDS node/*)
add_custom_command(OUTPUT ${node_folder}/installed DEPENDS ${node_files} COMMENT "Installing the tests' npm packages"
    COMMAND ${CMAKE_COMMAND} -E copy_directory ${CMAKE_CURRENT_SOURCE_DIR}/node ${node_folder}
    COMMAND ${NPM} ci --prefix ${node_folder} --ignore-scripts --no-audit --no-fund --prefer-offline --loglevel=error
    COMMAND ${CMAKE_COMMAND} -E touch ${node_folder}/installed)
add_custom_target(node_peers DEPENDS ${node_folder}/installed)

# These mostly wait, so they start early and run beside the others.
forkpoint_test_program(webrtc_tests webrtc 2)
forkpoint_test(webrtc_tests LINK Forkpoint::webrtc net_rig maze_game RUNS maze forkpoint)
add_dependencies(webrtc_tests node_peers)
