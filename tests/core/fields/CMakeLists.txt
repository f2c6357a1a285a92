find_package(glm REQUIRED)
forkpoint_test(fields_test LINK glm::glm)
