add_layer(base LIBRARIES fmt::fmt OpenMP::OpenMP_CXX)
add_layer(compute SUBFOLDERS cpu cuda opencl USES base
          LIBRARIES ${CMAKE_DL_LIBS} $<TARGET_NAME_IF_EXISTS:CUDA::cudart_static>)

add_layer(spatial USES compute)
add_layer(grid USES compute)
add_layer(mesh USES spatial grid)

if(FIELDWALK_IMAGE)
  add_layer(image USES mesh LIBRARIES Eigen3::Eigen)
endif()

if(FIELDWALK_GEO)
  add_layer(geo USES mesh LIBRARIES Eigen3::Eigen)
endif()

if(FIELDWALK_SPH)
  add_layer(sph USES spatial)
endif()

embed_opencl_files(fieldwalk_compute)
