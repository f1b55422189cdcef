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
target_compile_definitions(fieldwalk_tests PRIVATE FIELDWALK_FIXTURES="${CMAKE_CURRENT_SOURCE_DIR}/fixtures")
# Some tests signal the program itself.
add_dependencies(fieldwalk_tests fieldwalk)
# The tests' own loops are short, and compiling them takes longer than running them.
target_compile_options(fieldwalk_tests PRIVATE -O1)
# This one launches kernels itself, and the linker gives its copies of them to all callers.
set_source_files_properties(program/group_kernels_test.cpp PROPERTIES COMPILE_OPTIONS -O3)

if(FIELDWALK_SANITIZE)
  add_executable(fieldwalk_fuzz fuzz/main.cpp support/parsers.cpp)
  target_include_directories(fieldwalk_fuzz PRIVATE .)
  target_link_libraries(fieldwalk_fuzz PRIVATE fieldwalk_cli_image fieldwalk_cli_geo fieldwalk_cli_sph)
  target_link_options(fieldwalk_fuzz PRIVATE -fsanitize=fuzzer)
endif()

# One process for all the tests, so that the OpenCL driver compiles each kernel once.
add_test(NAME fieldwalk_tests COMMAND fieldwalk_tests --gtest_brief=1 WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
# PoCL would compile a kernel again for launches of other sizes.
set_tests_properties(fieldwalk_tests PROPERTIES ENVIRONMENT POCL_WORK_GROUP_SPECIALIZATION=0)

# Oclgrind runs the lanes of a group as separate work-items. It only prints what it finds, and cannot take `restrict`.
find_file(oclgrind liboclgrind-rt-icd.so PATHS /usr/lib /usr/local/lib PATH_SUFFIXES oclgrind)
if(oclgrind)
  file(CONFIGURE OUTPUT oclgrind/oclgrind.icd CONTENT "${oclgrind}\n")
  add_test(NAME oclgrind COMMAND fieldwalk_tests --gtest_filter=GroupKernels*/opencl)
  set(environment OCL_ICD_VENDORS=${CMAKE_CURRENT_BINARY_DIR}/oclgrind OCL_ICD_FILENAMES=${oclgrind}
                  OCLGRIND_DATA_RACES=1 OCLGRIND_CHECK_API=1 OCLGRIND_BUILD_OPTIONS=-Drestrict=)
  set_tests_properties(oclgrind PROPERTIES ENVIRONMENT "${environment}"
                       FAIL_REGULAR_EXPRESSION "Kernel: ;OCLGRIND FATAL;error detected;SKIPPED")
else()
  message(STATUS "There is no Oclgrind, so the tests will not look for races in group kernels")
endif()
