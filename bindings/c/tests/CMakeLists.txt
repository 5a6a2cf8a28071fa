enable_language(CXX)
find_package(Threads REQUIRED)
set(fixtures "${PROJECT_SOURCE_DIR}/../../fixtures")
if(NOT MSVC)
  add_compile_options(-Wall -Wextra -Wpedantic -Werror)
endif()

function(dxil_program name source library)
  add_executable(${name} ${source})
  set_target_properties(${name} PROPERTIES C_STANDARD 99 CXX_STANDARD 17)
  target_link_libraries(${name} PRIVATE ${library} Threads::Threads)
endfunction()

function(dxil_test name)
  add_test(NAME ${name} COMMAND ${ARGN} WORKING_DIRECTORY "${fixtures}")
  if(WIN32)
    set_tests_properties(${name} PROPERTIES
      ENVIRONMENT_MODIFICATION "PATH=path_list_prepend:${DXIL_RUNTIME_DIR}")
  endif()
endfunction()

dxil_program(calls_static calls.c dxil::static)
dxil_program(calls_shared calls.c dxil::shared)
dxil_program(threads threads.cpp dxil::dxil)
dxil_program(bench_reflect bench_reflect.cpp dxil::dxil)
dxil_test(calls_static calls_static)
dxil_test(calls_shared calls_shared)
dxil_test(threads threads)

find_program(VALGRIND valgrind)
if(VALGRIND)
  # The library changes stacks, which valgrind tells from a frame by the distance.
  dxil_test(valgrind "${VALGRIND}" --error-exitcode=1 --leak-check=full --max-stackframe=500000
            --errors-for-leak-kinds=definite,indirect "$<TARGET_FILE:calls_static>")
endif()

# Another project uses the library in each of the two ways.
set(prefix "${CMAKE_CURRENT_BINARY_DIR}/installed")
dxil_test(install "${CMAKE_COMMAND}" --install "${PROJECT_BINARY_DIR}" --prefix "${prefix}"
          --config "$<CONFIG>")
set_tests_properties(install PROPERTIES FIXTURES_SETUP installed)

function(dxil_consumer name)
  dxil_test(${name} "${CMAKE_CTEST_COMMAND}" --build-and-test "${CMAKE_CURRENT_SOURCE_DIR}/consumer"
            "${CMAKE_CURRENT_BINARY_DIR}/${name}" --build-generator "${CMAKE_GENERATOR}"
            --build-noclean --build-options ${ARGN} --test-command bindings "${fixtures}/forms/decal.dxil")
  set_tests_properties(${name} PROPERTIES
    FIXTURES_REQUIRED installed PASS_REGULAR_EXPRESSION "decalMap: register 0, space 0")
endfunction()

dxil_consumer(find_package_static "-DCMAKE_PREFIX_PATH=${prefix}" -DDXIL_SHARED=OFF)
dxil_consumer(find_package_shared "-DCMAKE_PREFIX_PATH=${prefix}" -DDXIL_SHARED=ON)
dxil_consumer(add_subdirectory "-DDXIL_SOURCE=${PROJECT_SOURCE_DIR}"
              "-DDXIL_CARGO_TARGET_DIR=${DXIL_CARGO_TARGET_DIR}"
              "-DDXIL_CARGO_TARGET=${DXIL_CARGO_TARGET}" "-DDXIL_CARGO_PROFILE=${DXIL_CARGO_PROFILE}")
