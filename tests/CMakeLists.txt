find_package(Catch2 REQUIRED)

set(MIRLS_CORPUS ${PROJECT_SOURCE_DIR}/../shared/corpus CACHE PATH
    "LLVM's own MIR tests, for the tests in corpus/, which skip without them")
find_program(MIRLS_LLC NAMES llc-${LLVM_VERSION_MAJOR} llc
             HINTS ${LLVM_TOOLS_BINARY_DIR} NAMES_PER_DIR REQUIRED)
find_program(MIRLS_FILECHECK NAMES FileCheck-${LLVM_VERSION_MAJOR} FileCheck
             HINTS ${LLVM_TOOLS_BINARY_DIR}
                   ${LLVM_INSTALL_PREFIX}/libexec/llvm NAMES_PER_DIR REQUIRED)

# The part of the support that the benchmark shares, which needs no Catch.
set(shared Fixture.cpp LitSuite.cpp LspClient.cpp Process.cpp ReduceCases.cpp)
list(TRANSFORM shared PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/support/)
add_library(mirls_test_support STATIC ${shared})
mirls_compile_options(mirls_test_support)
mirls_group_sources(mirls_test_support)
add_dependencies(mirls_test_support mirls)
target_link_libraries(mirls_test_support PUBLIC
  mirls_mirlib mirls_selectors nlohmann_json::nlohmann_json)
target_compile_definitions(mirls_test_support PUBLIC
  MIRLS_PROGRAM="$<TARGET_FILE:mirls>"
  MIRLS_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
  MIRLS_CORPUS="${MIRLS_CORPUS}"
  MIRLS_LLC="${MIRLS_LLC}"
  MIRLS_FILECHECK="${MIRLS_FILECHECK}")

file(GLOB support CONFIGURE_DEPENDS support/*.cpp)
list(REMOVE_ITEM support ${shared})
file(GLOB_RECURSE suites CONFIGURE_DEPENDS *Test.cpp)
mirls_executable(mirls-tests ${support} ${suites} fuzz/Targets.cpp)
target_link_libraries(mirls-tests PRIVATE
  mirls_test_support mirls_lsp Catch2::Catch2)
# The tests' own code is not what takes their time, but optimising it would.
target_compile_options(mirls-tests PRIVATE -O0)
target_precompile_headers(mirls-tests PRIVATE
  ${PROJECT_SOURCE_DIR}/cmake/precompiled/tests.h)
set_source_files_properties(support/Main.cpp PROPERTIES
  SKIP_PRECOMPILE_HEADERS ON SKIP_UNITY_BUILD_INCLUSION ON)

option(MIRLS_FUZZ "Link the fuzzer; scripts/fuzz sets this" OFF)
if(MIRLS_FUZZ)
  mirls_executable(mirls-fuzz fuzz/Fuzzer.cpp fuzz/Targets.cpp
    ../lsp/Framing.cpp ../selectors/sandbox/Channel.cpp
    ../selectors/sandbox/Message.cpp)
  target_link_libraries(mirls-fuzz PRIVATE
    mirls_mirlib nlohmann_json::nlohmann_json -fsanitize=fuzzer)
else()
  # Only so that it keeps compiling.
  add_library(mirls-fuzz OBJECT fuzz/Fuzzer.cpp)
  target_link_libraries(mirls-fuzz PRIVATE mirls_mirlib)
endif()

# One CTest test for each source file.
foreach(suite IN LISTS suites)
  cmake_path(GET suite STEM name)
  cmake_path(GET suite PARENT_PATH directory)
  cmake_path(GET directory FILENAME group)
  add_test(NAME ${group}/${name}
           COMMAND mirls-tests --filenames-as-tags "[#${name}]")
  set_tests_properties(${group}/${name} PROPERTIES LABELS ${group} TIMEOUT 1800
    FAIL_REGULAR_EXPRESSION "No test cases matched")
  if(name STREQUAL NewerLlcTest)
    set_tests_properties(${group}/${name} PROPERTIES
      SKIP_REGULAR_EXPRESSION "skipped: MIRLS_NEWER_LLC")
  endif()
  if(group STREQUAL corpus)
    set_tests_properties(${group}/${name} PROPERTIES
      ENVIRONMENT MIRLS_NEEDS_CORPUS=1 SKIP_RETURN_CODE 77)
  endif()
endforeach()
