cmake_minimum_required(VERSION 3.21)
project(dxil VERSION 0.1.0 LANGUAGES C)

include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

option(DXIL_SHARED "Make dxil::dxil the shared library" ${BUILD_SHARED_LIBS})
option(DXIL_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
set(DXIL_CARGO_PROFILE release CACHE STRING "The Cargo profile to build with")
set(DXIL_CARGO_TARGET_DIR "${PROJECT_BINARY_DIR}/cargo" CACHE PATH "Where Cargo builds")
set(DXIL_CARGO_TARGET "" CACHE STRING "Rust's name of the target, if that is not the host")
find_program(DXIL_CARGO cargo HINTS "$ENV{CARGO_HOME}/bin" "$ENV{HOME}/.cargo/bin" REQUIRED)

set(folder "${DXIL_CARGO_PROFILE}")
if(folder STREQUAL "dev")
  set(folder debug)
endif()
set(target_option "")
if(DXIL_CARGO_TARGET)
  set(folder "${DXIL_CARGO_TARGET}/${folder}")
  set(target_option --target "${DXIL_CARGO_TARGET}")
endif()

set(DXIL_INCLUDE_DIR "${PROJECT_SOURCE_DIR}/include")
set(DXIL_LIBRARY_DIR "${DXIL_CARGO_TARGET_DIR}/${folder}")
set(DXIL_RUNTIME_DIR "${DXIL_LIBRARY_DIR}")
include(cmake/dxil-targets.cmake)

# Cargo knows what is out of date, so it is always asked.
add_custom_target(dxil_cargo ALL
  COMMAND "${DXIL_CARGO}" build --locked --package dxil-c --profile "${DXIL_CARGO_PROFILE}"
          --target-dir "${DXIL_CARGO_TARGET_DIR}" ${target_option}
  WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}"
  BYPRODUCTS "${DXIL_STATIC_FILE}" "${DXIL_SHARED_FILE}" ${DXIL_IMPORT_FILE}
  USES_TERMINAL VERBATIM)
add_dependencies(dxil::static dxil_cargo)
add_dependencies(dxil::shared dxil_cargo)

set(package_dir "${CMAKE_INSTALL_LIBDIR}/cmake/dxil")
set(shared_dir "${CMAKE_INSTALL_LIBDIR}")
if(WIN32)
  set(shared_dir "${CMAKE_INSTALL_BINDIR}")
endif()
configure_package_config_file(cmake/dxil-config.cmake.in dxil-config.cmake
  INSTALL_DESTINATION "${package_dir}"
  PATH_VARS CMAKE_INSTALL_INCLUDEDIR CMAKE_INSTALL_LIBDIR shared_dir)
write_basic_package_version_file(dxil-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES include/dxil.h TYPE INCLUDE)
install(FILES "${DXIL_STATIC_FILE}" ${DXIL_IMPORT_FILE} TYPE LIB)
install(PROGRAMS "${DXIL_SHARED_FILE}" DESTINATION "${shared_dir}")
install(FILES cmake/dxil-targets.cmake "${PROJECT_BINARY_DIR}/dxil-config.cmake"
              "${PROJECT_BINARY_DIR}/dxil-config-version.cmake"
  DESTINATION "${package_dir}")

if(DXIL_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
