# The functions of LLVM that the linker redirects to mirls.

# Wraps each of SYMBOLS, which are MACRO=mangled_name, and defines those macros
# in SOURCES.
function(mirls_wrap_functions)
  cmake_parse_arguments(PARSE_ARGV 0 arg "" "" "SOURCES;SYMBOLS")
  set(definitions MIRLS_STATIC_LLVM=$<BOOL:${MIRLS_STATIC_LLVM}>)
  foreach(symbol IN LISTS arg_SYMBOLS)
    string(REGEX MATCH "(.*)=(.*)" symbol ${symbol})
    list(APPEND definitions ${CMAKE_MATCH_1}="${CMAKE_MATCH_2}")
    target_link_options(mirls_selectors INTERFACE
      LINKER:--wrap=${CMAKE_MATCH_2},--undefined=__wrap_${CMAKE_MATCH_2})
  endforeach()
  set_source_files_properties(${arg_SOURCES} PROPERTIES
    COMPILE_DEFINITIONS "${definitions}")
endfunction()

mirls_wrap_functions(
  SOURCES selectors/embedded/codegen/NameTables.cpp
  SYMBOLS
    MIRLS_PARSER_STATE_CTOR=_ZN4llvm25PerFunctionMIParsingStateC1ERNS_15MachineFunctionERNS_9SourceMgrERKNS_11SlotMappingERNS_23PerTargetMIParsingStateE
    MIRLS_INIT_CLASS_NAMES=_ZN4llvm23PerTargetMIParsingState20initNames2RegClassesEv
    MIRLS_GET_REGISTER_CLASS=_ZN4llvm23PerTargetMIParsingState11getRegClassENS_9StringRefE)
set_source_files_properties(selectors/embedded/codegen/NameTables.cpp PROPERTIES
  COMPILE_OPTIONS -fno-access-control SKIP_PRECOMPILE_HEADERS ON)

mirls_wrap_functions(
  SOURCES selectors/embedded/codegen/ParserSlots.cpp
  SYMBOLS
    MIRLS_PARSE_CONSTANT=_ZN4llvm18parseConstantValueENS_9StringRefERNS_12SMDiagnosticERKNS_6ModuleEPKNS_11SlotMappingE
    MIRLS_PARSE_EXPRESSION=_ZN4llvm32parseDIExpressionBodyAtBeginningENS_9StringRefERjRNS_12SMDiagnosticERKNS_6ModuleEPKNS_11SlotMappingE)

mirls_wrap_functions(
  SOURCES selectors/embedded/jobs/EditDistance.cpp
  SYMBOLS MIRLS_EDIT_DISTANCE=_ZNK4llvm9StringRef13edit_distanceES0_bj)

mirls_wrap_functions(
  SOURCES
    selectors/embedded/stacks/InstrHooks.cpp
    selectors/embedded/stacks/StackRecorder.cpp
    selectors/external/LlcStacks.cpp
  SYMBOLS
    MIRLS_INSTR_CTOR=_ZN4llvm12MachineInstrC1ERNS_15MachineFunctionERKNS_11MCInstrDescENS_8DebugLocEb
    MIRLS_INSTR_COPY_CTOR=_ZN4llvm12MachineInstrC1ERNS_15MachineFunctionERKS0_
    MIRLS_INSTR_SET_DESC=_ZN4llvm12MachineInstr7setDescERKNS_11MCInstrDescE)

if(LLVM_VERSION_MAJOR EQUAL 22)
  mirls_wrap_functions(
    SOURCES selectors/embedded/codegen/MinimalRegisterClass.cpp
    SYMBOLS MIRLS_MINIMAL_CLASS=_ZNK4llvm18TargetRegisterInfo25getMinimalPhysRegClassLLTENS_10MCRegisterENS_3LLTE)
endif()
