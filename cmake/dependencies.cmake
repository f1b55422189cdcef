# scripts/install-packages names the Debian package of each.
find_package(OpenMP REQUIRED COMPONENTS CXX)
find_package(fmt REQUIRED)
find_package(CLI11 REQUIRED)
find_package(tomlplusplus REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(PNG REQUIRED)

find_package(Eigen3 REQUIRED)

if(FIELDWALK_IMAGE)
  find_package(PkgConfig REQUIRED)
  pkg_check_modules(deflate REQUIRED IMPORTED_TARGET libdeflate)
  block(SCOPE_FOR VARIABLES)
    # Debian's ITK lists every GDCM tool that is not installed.
    set(CMAKE_MESSAGE_LOG_LEVEL WARNING)
    find_package(ITK 5.2 REQUIRED COMPONENTS ITKIONIFTI ITKIOMeta ITKIONRRD ITKIOGDCM)
    add_library(itk_io INTERFACE IMPORTED)
    target_include_directories(itk_io INTERFACE ${ITK_INCLUDE_DIRS})
    target_link_libraries(itk_io INTERFACE ${ITK_LIBRARIES})
  endblock()
endif()

if(FIELDWALK_SPH)
  find_package(HDF5 REQUIRED COMPONENTS C)
endif()
