find_package(glm REQUIRED)
forkpoint_test(core_tests LINK glm::glm)
