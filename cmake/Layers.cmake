# How every library and program of the project is compiled and linked.

include(CheckLinkerFlag)

function(mirls_compile_options target)
  target_compile_options(${target} PRIVATE
    -Wall -Wextra -Wno-missing-field-initializers -ffunction-sections
    $<$<BOOL:${MIRLS_WERROR}>:-Werror>)
endfunction()

# With -DCMAKE_UNITY_BUILD=ON, compiles each directory as one translation unit.
# Unlike fixed-size batches, these groups do not change when a file is added.
function(mirls_group_sources target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD_MODE GROUP)
  get_target_property(sources ${target} SOURCES)
  foreach(source IN LISTS sources)
    cmake_path(ABSOLUTE_PATH source NORMALIZE)
    cmake_path(GET source PARENT_PATH directory)
    cmake_path(RELATIVE_PATH directory BASE_DIRECTORY ${PROJECT_SOURCE_DIR})
    string(MAKE_C_IDENTIFIER ${directory} group)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
  endforeach()
endfunction()

# The static library mirls_<directory>, from every source in that directory.
function(mirls_layer directory)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${directory}/*.cpp)
  list(FILTER sources EXCLUDE REGEX "/Main\\.cpp$")
  set(target mirls_${directory})
  add_library(${target} STATIC ${sources})
  target_include_directories(${target} PUBLIC ${PROJECT_SOURCE_DIR})
  target_link_libraries(${target} ${ARGN})
  target_precompile_headers(${target} PRIVATE
    ${PROJECT_SOURCE_DIR}/cmake/precompiled/${directory}.h)
  mirls_compile_options(${target})
  mirls_group_sources(${target})
endfunction()

function(mirls_executable name)
  add_executable(${name} ${ARGN})
  mirls_compile_options(${name})
  mirls_group_sources(${name})
  target_link_options(${name} PRIVATE LINKER:--as-needed,--gc-sections)
  # With lazy binding, every worker would resolve the same symbols again.
  target_link_options(${name} PRIVATE LINKER:-z,now)
  if(MIRLS_STATIC_LLVM)
    # Debian 12's libstdc++ is older than GCC 16's.
    target_link_options(${name} PRIVATE -static-libstdc++ -static-libgcc)
  endif()
  if(MIRLS_STATIC_LLVM)
    # Relocating LLVM's tables would cost each start milliseconds, and each
    # fork the pages that it dirtied.
    target_link_options(${name} PRIVATE -no-pie)
  endif()
  check_linker_flag(CXX -fuse-ld=lld MIRLS_HAVE_LLD)
  if(MIRLS_HAVE_LLD)
    target_link_options(${name} PRIVATE -fuse-ld=lld)
  endif()
endfunction()
