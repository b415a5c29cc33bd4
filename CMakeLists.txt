cmake_minimum_required(VERSION 4.4)
# Most of the run time is in LLVM, so -O3 would only lengthen the build.
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG" CACHE STRING "Flags of Release builds")
project(mirls VERSION 0.2.0 LANGUAGES C CXX)

set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 16)
  message(FATAL_ERROR "mirls needs GCC 16 or clang 22, but ${CMAKE_CXX_COMPILER} "
                      "is GCC ${CMAKE_CXX_COMPILER_VERSION}")
endif()

option(MIRLS_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(MIRLS_WERROR "Treat warnings as errors" $ENV{MIRLS_WERROR})

include(cmake/LinkLLVM.cmake)
include(cmake/Layers.cmake)
find_package(nlohmann_json 3.11 REQUIRED)
find_package(Threads REQUIRED)
find_library(MIRLS_SECCOMP seccomp REQUIRED)

# Dependencies point one way: cli -> lsp -> mirlib <- selectors.
mirls_layer(mirlib PUBLIC mirls_llvm_support Threads::Threads)
mirls_layer(selectors PUBLIC mirls_mirlib
                      PRIVATE mirls_llvm_backends nlohmann_json::nlohmann_json
                              ${MIRLS_SECCOMP})
mirls_layer(lsp PUBLIC mirls_mirlib PRIVATE mirls_llvm_lsp)
mirls_layer(cli PUBLIC mirls_mirlib
                PRIVATE mirls_lsp mirls_selectors nlohmann_json::nlohmann_json)
target_compile_definitions(mirls_mirlib PRIVATE MIRLS_VERSION="${PROJECT_VERSION}")

include(cmake/WrappedFunctions.cmake)

# llc has the -regalloc-*-weight flags, but no pass refers to their object file.
target_link_options(mirls_selectors INTERFACE
  LINKER:--undefined=_ZN4llvm10CopyWeightE)

# Lets --llc tell when it names the llc of the linked LLVM, and no later build.
file(GLOB linked_files ${LLVM_TOOLS_BINARY_DIR}/llc ${LLVM_LIBRARY_DIR}/libLLVM*.so)
set(built_at 0)
foreach(file IN LISTS linked_files)
  file(TIMESTAMP ${file} changed %s UTC)
  if(changed GREATER built_at)
    set(built_at ${changed})
  endif()
endforeach()
set_source_files_properties(selectors/external/LlcProgram.cpp
  selectors/embedded/jobs/Tool.cpp selectors/sandbox/ToolRunner.cpp PROPERTIES
  COMPILE_DEFINITIONS
  "MIRLS_LINKED_LLC=\"${LLVM_TOOLS_BINARY_DIR}/llc\";MIRLS_LINKED_BUILT_AT=${built_at}")

mirls_executable(mirls cli/Main.cpp)
target_link_libraries(mirls PRIVATE mirls_cli)

include(cmake/Packaging.cmake)

if(MIRLS_TESTS)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(bench)
endif()
