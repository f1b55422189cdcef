find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)

# The tests mirror src/, and each folder's are built only if its layer is.
add_executable(fieldwalk_tests)
file(GLOB_RECURSE sources RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS *.cpp)
foreach(source IN LISTS sources)
  cmake_path(GET source PARENT_PATH folder)
  layer_target(layer ${folder})
  if(TARGET ${layer} OR folder STREQUAL support)
    target_sources(fieldwalk_tests PRIVATE ${source})
    target_link_libraries(fieldwalk_tests PRIVATE $<TARGET_NAME_IF_EXISTS:${layer}>)
  endif()
endforeach()
target_include_directories(fieldwalk_tests PRIVATE .)
target_link_libraries(fieldwalk_tests PRIVATE GTest::gmock_main rapidcheck)
# Some tests signal the program itself.
add_dependencies(fieldwalk_tests fieldwalk)
# The tests' own loops are short, and compiling them takes longer than running them.
target_compile_options(fieldwalk_tests PRIVATE -O1)
target_precompile_headers(fieldwalk_tests PRIVATE support/testing.h)

# One process for all the tests, so that the OpenCL driver compiles each kernel once.
add_test(NAME fieldwalk_tests COMMAND fieldwalk_tests --gtest_brief=1 WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
