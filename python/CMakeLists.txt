# The wheel: the module, with the library and the program beside it.
if(NOT (FIELDWALK_IMAGE AND FIELDWALK_GEO AND FIELDWALK_SPH))
  message(FATAL_ERROR "The Python package needs all three tools")
endif()
find_package(Python 3.11 COMPONENTS Interpreter Development.Module ${SKBUILD_SABI_COMPONENT})
if(NOT Python_FOUND)
  message(FATAL_ERROR "fieldwalk's build lacks Python's headers. On Debian or Ubuntu, run\n"
                      "  sudo apt-get install python3-dev\n")
endif()
find_package(nanobind CONFIG REQUIRED)

nanobind_add_module(_core STABLE_ABI NB_SUPPRESS_WARNINGS NB_DOMAIN fieldwalk binding.cpp)
target_link_libraries(_core PRIVATE fieldwalk::fieldwalk)
add_executable(wheel_program ../src/main.cpp)
target_link_libraries(wheel_program PRIVATE fieldwalk::fieldwalk)
set_target_properties(_core wheel_program PROPERTIES INSTALL_RPATH $ORIGIN/lib)
set_target_properties(wheel_program PROPERTIES OUTPUT_NAME fieldwalk RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

install(TARGETS _core wheel_program DESTINATION fieldwalk)
install(PROGRAMS $<TARGET_FILE:fieldwalk::fieldwalk> DESTINATION fieldwalk/lib)
install(FILES _fieldwalk_command.py DESTINATION .)
if(FIELDWALK_LICENCES)
  install(DIRECTORY ${FIELDWALK_LICENCES}/ DESTINATION ${SKBUILD_METADATA_DIR}/licenses/bundled)
endif()
