# Defines dxil::static, dxil::shared and dxil::dxil, both in the build tree and after an install.
# It takes DXIL_INCLUDE_DIR, DXIL_LIBRARY_DIR, DXIL_RUNTIME_DIR and DXIL_SHARED.

set(DXIL_STATIC_FILE "${DXIL_LIBRARY_DIR}/libdxil_c.a")
set(DXIL_IMPORT_FILE "")
if(WIN32)
  set(DXIL_SHARED_FILE "${DXIL_RUNTIME_DIR}/dxil_c.dll")
  set(dxil_system_libraries ntdll userenv ws2_32 dbghelp)
  if(MSVC)
    set(DXIL_STATIC_FILE "${DXIL_LIBRARY_DIR}/dxil_c.lib")
    set(DXIL_IMPORT_FILE "${DXIL_LIBRARY_DIR}/dxil_c.dll.lib")
  else()
    set(DXIL_IMPORT_FILE "${DXIL_LIBRARY_DIR}/libdxil_c.dll.a")
  endif()
else()
  set(DXIL_SHARED_FILE "${DXIL_RUNTIME_DIR}/libdxil_c${CMAKE_SHARED_LIBRARY_SUFFIX}")
  set(dxil_system_libraries pthread m ${CMAKE_DL_LIBS})
endif()

add_library(dxil::static STATIC IMPORTED GLOBAL)
set_target_properties(dxil::static PROPERTIES
  IMPORTED_LOCATION "${DXIL_STATIC_FILE}"
  INTERFACE_INCLUDE_DIRECTORIES "${DXIL_INCLUDE_DIR}"
  INTERFACE_LINK_LIBRARIES "${dxil_system_libraries}")

add_library(dxil::shared SHARED IMPORTED GLOBAL)
set_target_properties(dxil::shared PROPERTIES
  IMPORTED_LOCATION "${DXIL_SHARED_FILE}"
  IMPORTED_IMPLIB "${DXIL_IMPORT_FILE}"
  INTERFACE_INCLUDE_DIRECTORIES "${DXIL_INCLUDE_DIR}")

if(DXIL_SHARED)
  add_library(dxil::dxil ALIAS dxil::shared)
else()
  add_library(dxil::dxil ALIAS dxil::static)
endif()
