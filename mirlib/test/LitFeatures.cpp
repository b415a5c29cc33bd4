#include "mirlib/test/LitFeatures.h"
#include "mirlib/backend/Llc.h"
#include "mirlib/lit/PythonRegex.h"
#include "mirlib/query/BackendCache.h"
#include "mirlib/support/Text.h"
#include "llvm/Config/llvm-config.h"
#include <bit>
#include <unistd.h>

namespace mirls {

/// Maps a regex for the architecture names in triples and in -march to the LLVM
/// backend.
constexpr std::pair<llvm::StringLiteral, llvm::StringLiteral> Backends[] = {
    {"aarch64.*|arm64.*", "aarch64"},
    {"amdgcn|r600", "amdgpu"},
    {"arc", "arc"},
    {"(arm|thumb|xscale)(eb)?(v.*)?", "arm"},
    {"avr", "avr"},
    {"bpf.*", "bpf"},
    {"csky", "csky"},
    {"dxil.*", "directx"},
    {"hexagon", "hexagon"},
    {"lanai", "lanai"},
    {"loongarch(32|64)", "loongarch"},
    {"m68k", "m68k"},
    {"mips.*", "mips"},
    {"msp430", "msp430"},
    {"nvptx(64)?", "nvptx"},
    {"ppc.*|powerpc.*", "powerpc"},
    {"riscv(32|64)(be)?", "riscv"},
    {"sparc.*", "sparc"},
    {"spirv.*", "spirv"},
    {"s390x|systemz", "systemz"},
    {"ve", "ve"},
    {"wasm(32|64)", "webassembly"},
    {"x86([-_]64h?)?|amd64|i[3-9]86", "x86"},
    {"xcore", "xcore"},
    {"xtensa", "xtensa"}};

/// Maps a regex for the default triple to the feature that it implies.
constexpr std::pair<llvm::StringLiteral, llvm::StringLiteral> TripleFeatures[] =
    {{".+", "default_triple"},
     {"(?!nvptx|xcore).+", "object-emission"},
     {"x86_64.*-apple.*", "x86_64-apple"},
     {"x86_64.*-linux.*", "x86_64-linux"},
     {"i.86.*", "target-x86"},
     {"x86_64.*", "target-x86_64"},
     {"(aarch64|arm64).*", "target-aarch64"},
     {"arm(?!64).*", "target-arm"},
     {"ppc64le.*-linux.*", "target=powerpc64le-linux"},
     {"riscv64-.*-elf.*", "target-riscv64"},
     {"riscv32-.*-elf.+", "target-riscv32"},
     {"loongarch64.*", "target-loongarch64"},
     {"(?!(x86_64|aarch64|arm64|powerpc).*-(windows-|aix)|"
      "arm64e?-apple-(macos|darwin)|.*-zos).*",
      "debug_frame"}};

constexpr llvm::StringLiteral BigEndianTriples =
    "(aarch64_be|arc|(arm|bpf|thumb)eb|lanai|m68k|(mips|powerpc)(64)?|"
    "sparc(v9|64)?|s390x?|tce)-.*";

/// These features are enabled by default or depend on what CMake found, and llc
/// does not report them. Build options that are disabled by default are assumed
/// to be disabled.
constexpr llvm::StringLiteral UnknownFeatures[] = {"backtrace",
                                                   "cxx-shared-library",
                                                   "examples",
                                                   "has_logf128",
                                                   "have_opt_viewer_modules",
                                                   "ld_plugin",
                                                   "libxml2",
                                                   "llvm-dylib",
                                                   "ondisk_cas",
                                                   "plugins",
                                                   "static-libs",
                                                   "thread_support",
                                                   "vc-rev-enabled",
                                                   "zlib",
                                                   "zstd"};

static bool matchesRegex(StringRef Pattern, StringRef Text) {
  return matchPythonRegex(Pattern, Text) == RegexResult::Match;
}

/// Returns an empty name if \p Architecture has no upstream backend.
static StringRef findBackendName(StringRef Architecture) {
  for (auto [Pattern, Name] : Backends)
    if (matchesRegex(Pattern, Architecture))
      return Name;
  return {};
}

std::string LitFeatures::findMissingBackend(StringRef Triple) const {
  const StringRef Architecture = Triple.split('-').first;
  if (llvm::is_contained(Architectures, Architecture))
    return "";
  const StringRef Name = findBackendName(Architecture);
  std::string Feature = Name.str() + "-registered-target";
  return Name.empty() || llvm::is_contained(Available, Feature) ? "" : Feature;
}

/// \p TargetList has one sorted row per architecture: `arm - ARM`. A downstream
/// backend is assumed to be named after its first architecture.
static void addBackends(StringRef TargetList, LitFeatures &Features) {
  for (StringRef Backend; !TargetList.empty();) {
    StringRef Architecture = takeLine(TargetList).trim().split(' ').first;
    if (Architecture.empty())
      continue;
    Features.Architectures.push_back(Architecture.str());
    if (StringRef Name = findBackendName(Architecture); !Name.empty())
      Backend = Name;
    else if (Backend.empty() || !Architecture.starts_with(Backend))
      Backend = Architecture;
    Features.Available.push_back(Backend.str() + "-registered-target");
  }
}

static void addTargetFeatures(StringRef Triple, NameList &Features) {
  Features.push_back("target=" + Triple.str());
  for (auto [Pattern, Name] : TripleFeatures)
    if (matchesRegex(Pattern, Triple))
      Features.push_back(Name.str());
  if (!Triple.empty())
    Features.emplace_back(matchesRegex(BigEndianTriples, Triple)
                              ? "target-byteorder-big-endian"
                              : "target-byteorder-little-endian");
}

static void addHostFeatures(StringRef DefaultTriple, NameList &Features) {
  llvm::append_values(Features, "system-linux", "can-execute", "symlinks",
                      "unix-sockets", "host-unwind-supports-jit",
                      std::endian::native == std::endian::little
                          ? "host-byteorder-little-endian"
                          : "host-byteorder-big-endian");
  if (getuid() != 0)
    Features.emplace_back("non-root-user");
  // llc does not print its host triple, whose vendor differs between builds.
  StringRef Host = LLVM_HOST_TRIPLE;
  if (DefaultTriple.split('-').first == Host.split('-').first &&
      DefaultTriple.contains("-linux")) {
    Host = DefaultTriple;
    Features.emplace_back("native");
  }
  Features.push_back("host=" + Host.str());
  if (matchesRegex("(x86_64|mips64|ppc64|aarch64).*", Host))
    Features.emplace_back("llvm-64-bits");
}

LitFeatures parseLitFeatures(StringRef Version) {
  LitFeatures Features;
  NameList &AvailableFeatures = Features.Available;
  Features.Unknown.assign(std::begin(UnknownFeatures),
                          std::end(UnknownFeatures));
  if (Version.contains(" with assertions"))
    AvailableFeatures.emplace_back("asserts");
  if (Version.contains("DEBUG build"))
    AvailableFeatures.emplace_back("debug");
  // The configuration of LLVM 22 no longer defines this feature.
  unsigned MajorVersion = 0;
  if (!Version.split("LLVM version ").second.consumeInteger(10, MajorVersion) &&
      MajorVersion < 22)
    AvailableFeatures.emplace_back("shell");
  StringRef Triple = Version.split("Default target:").second;
  Features.DefaultTriple = takeLine(Triple).trim();
  addTargetFeatures(Features.DefaultTriple, AvailableFeatures);
  addHostFeatures(Features.DefaultTriple, AvailableFeatures);
  addBackends(Version.split("Registered Targets:").second, Features);
  llvm::sort(AvailableFeatures);
  AvailableFeatures.erase(llvm::unique(AvailableFeatures),
                          AvailableFeatures.end());
  return Features;
}

llvm::Expected<std::shared_ptr<const LitFeatures>>
getLitFeatures(Backend &LLVM) {
  const BackendCache FeatureCache(LLVM);
  if (auto Cached = FeatureCache.find<LitFeatures>({}))
    return Cached;
  LlcJob Job{.InputName = "-"};
  Job.Flags.addFlag("version");
  const LlcResult Result = LLVM.runLlcJob(Job);
  if (!Result.isSuccess())
    return llvm::createStringError(
        "'llc -version' failed: " +
        (Result.Failure ? Result.Failure->formatMessage() : Result.Stderr));
  return FeatureCache.store({}, parseLitFeatures(Result.Stdout));
}

} // namespace mirls
