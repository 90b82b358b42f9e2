# Builds the C interface with cargo, and installs it with files for CMake and pkg-config.
cmake_minimum_required(VERSION 3.21)
project(Sidestep VERSION 0.1.0 DESCRIPTION "Lets game characters see danger coming" LANGUAGES C)
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(SIDESTEP_TARGET "" CACHE STRING "Rust's name for the platform, if it is not this machine")
set(SIDESTEP_BUILT "" CACHE PATH "A folder in which cargo has built the libraries already")

# Rust's own needs, as `rustc --print native-static-libs` gives them.
if(WIN32)
  set(SIDESTEP_SYSTEM_LIBRARIES kernel32 ntdll userenv ws2_32 dbghelp)
elseif(APPLE OR ANDROID)
  set(SIDESTEP_SYSTEM_LIBRARIES m dl)
else()
  set(SIDESTEP_SYSTEM_LIBRARIES m pthread dl)
endif()
set(SIDESTEP_STATIC "${CMAKE_STATIC_LIBRARY_PREFIX}sidestep_ffi${CMAKE_STATIC_LIBRARY_SUFFIX}")
set(SIDESTEP_SHARED "${CMAKE_SHARED_LIBRARY_PREFIX}sidestep_ffi${CMAKE_SHARED_LIBRARY_SUFFIX}")
set(SIDESTEP_SHARED_DIR "${CMAKE_INSTALL_LIBDIR}")
if(WIN32)
  set(SIDESTEP_SHARED sidestep_ffi.dll)
  set(SIDESTEP_SHARED_DIR "${CMAKE_INSTALL_BINDIR}")
  set(SIDESTEP_IMPORT "${CMAKE_IMPORT_LIBRARY_PREFIX}sidestep_ffi.dll${CMAKE_STATIC_LIBRARY_SUFFIX}")
endif()

set(built "${SIDESTEP_BUILT}")
if(NOT built)
  find_program(CARGO cargo REQUIRED)
  set(built "${PROJECT_BINARY_DIR}/cargo/${SIDESTEP_TARGET}/release")
  add_custom_target(sidestep_cargo ALL
    COMMAND "${CARGO}" build --release --manifest-path "${PROJECT_SOURCE_DIR}/Cargo.toml"
      --target-dir "${PROJECT_BINARY_DIR}/cargo" "$<$<BOOL:${SIDESTEP_TARGET}>:--target=${SIDESTEP_TARGET}>"
    COMMAND_EXPAND_LISTS USES_TERMINAL VERBATIM)
endif()

configure_package_config_file(cmake/SidestepConfig.cmake.in SidestepConfig.cmake
  INSTALL_DESTINATION "${CMAKE_INSTALL_LIBDIR}/cmake/Sidestep"
  PATH_VARS CMAKE_INSTALL_INCLUDEDIR CMAKE_INSTALL_LIBDIR SIDESTEP_SHARED_DIR)
write_basic_package_version_file(SidestepConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
# The paths are relative to the file, so that the prefix can be chosen later, or moved.
file(RELATIVE_PATH SIDESTEP_TO_INCLUDE "${CMAKE_INSTALL_FULL_LIBDIR}" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
list(JOIN SIDESTEP_SYSTEM_LIBRARIES " -l" SIDESTEP_SYSTEM_FLAGS)
configure_file(cmake/sidestep.pc.in sidestep.pc @ONLY)

install(FILES include/sidestep.h TYPE INCLUDE)
install(FILES "${built}/${SIDESTEP_STATIC}" TYPE LIB)
install(PROGRAMS "${built}/${SIDESTEP_SHARED}" DESTINATION "${SIDESTEP_SHARED_DIR}")
if(WIN32)
  install(FILES "${built}/${SIDESTEP_IMPORT}" TYPE LIB)
endif()
install(FILES "${PROJECT_BINARY_DIR}/SidestepConfig.cmake" "${PROJECT_BINARY_DIR}/SidestepConfigVersion.cmake"
  DESTINATION "${CMAKE_INSTALL_LIBDIR}/cmake/Sidestep")
install(FILES "${PROJECT_BINARY_DIR}/sidestep.pc" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")
