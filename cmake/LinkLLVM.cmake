# Finds LLVM and offers it as three interface targets, so that a layer links
# only what it may use: mirls_llvm_support, mirls_llvm_lsp, mirls_llvm_backends.

find_package(LLVM REQUIRED CONFIG HINTS /usr/lib/llvm-22)
if(LLVM_VERSION_MAJOR LESS 22)
  message(FATAL_ERROR
    "mirls needs LLVM 22 or later, the first with the llvm::lsp library, but "
    "${LLVM_DIR} holds ${LLVM_PACKAGE_VERSION}. Pass -DLLVM_DIR= for a newer "
    "one. To work with an older llc, use `mirls --llc PATH` instead.")
endif()

# A static program starts, and forks its workers, in a fraction of the time
# that the dynamic loader spends on libLLVM.so, and runs without LLVM installed.
option(MIRLS_STATIC_LLVM "Link LLVM's component libraries, not libLLVM.so" ON)

# LLVM's classes have other members, and other inline functions, without NDEBUG,
# so mirls must define it exactly if LLVM did, whatever its own build type.
string(TOUPPER "${LLVM_BUILD_TYPE}" llvm_build_type)
string(TOUPPER "${CMAKE_BUILD_TYPE}" build_type)
set(ndebug_option)
if(LLVM_ENABLE_ASSERTIONS OR llvm_build_type STREQUAL DEBUG)
  set(ndebug_option -UNDEBUG)
elseif(NOT CMAKE_CXX_FLAGS_${build_type} MATCHES "-DNDEBUG$")
  set(ndebug_option -DNDEBUG)
endif()

function(mirls_llvm_interface name)
  add_library(${name} INTERFACE)
  target_include_directories(${name} SYSTEM INTERFACE ${LLVM_INCLUDE_DIRS})
  separate_arguments(definitions NATIVE_COMMAND "${LLVM_DEFINITIONS}")
  target_compile_options(${name} INTERFACE ${definitions})
  target_compile_options(${name} INTERFACE ${ndebug_option})
  if(NOT LLVM_ENABLE_RTTI)
    target_compile_options(${name} INTERFACE -fno-rtti)
  endif()
  if(TARGET LLVM AND NOT MIRLS_STATIC_LLVM)
    target_link_libraries(${name} INTERFACE LLVM)
  else()
    llvm_map_components_to_libnames(libraries ${ARGN})
    target_link_libraries(${name} INTERFACE ${libraries})
  endif()
endfunction()

mirls_llvm_interface(mirls_llvm_support Support TargetParser)
mirls_llvm_interface(mirls_llvm_lsp SupportLSP)
mirls_llvm_interface(mirls_llvm_backends
  AllTargetsAsmParsers AllTargetsCodeGens AllTargetsDescs
  AllTargetsDisassemblers AllTargetsInfos Analysis AsmParser AsmPrinter CodeGen
  Core FileCheck GlobalISel IPO MC MIRParser Passes Remarks ScalarOpts SelectionDAG
  Target TargetParser TransformUtils Vectorize)
# libLLVM.so does not contain TableGen. The target LLVMTableGen would add a second
# copy of LLVMSupport to it.
if(TARGET LLVM AND NOT MIRLS_STATIC_LLVM)
  target_link_libraries(mirls_llvm_backends INTERFACE $<TARGET_FILE:LLVMTableGen>)
else()
  target_link_libraries(mirls_llvm_backends INTERFACE LLVMTableGen)
endif()
