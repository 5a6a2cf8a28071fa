cmake_minimum_required(VERSION 3.21)
project(consumer C)

if(DXIL_SOURCE)
  add_subdirectory("${DXIL_SOURCE}" dxil)
else()
  find_package(dxil 0.1 REQUIRED)
endif()

add_executable(bindings bindings.c)
target_link_libraries(bindings PRIVATE dxil::dxil)
