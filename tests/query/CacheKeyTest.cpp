#include "mirlib/support/CacheKey.h"
#include "mirlib/query/BackendCache.h"
#include "mirlib/trace/Tracer.h"
#include "tests/support/Catch.h"
#include "tests/support/CountingBackend.h"

using namespace mirls;
using namespace mirls::test;

TEST_CASE("cache keys with equal parts are equal") {
  CHECK(CacheKey("a", 1) == CacheKey(std::string("a"), uint64_t(1)));
  CacheKey Incremental(StringRef("a"));
  Incremental.append(true);
  CHECK(Incremental == CacheKey("a", true));
}

TEST_CASE("a cache key depends on the order and boundaries of its parts") {
  using Strings = std::vector<std::string>;
  CHECK(CacheKey(1, 2) != CacheKey(2, 1));
  CHECK(CacheKey(1, 2) != CacheKey(0, 3));
  CHECK(CacheKey(1, 1) != CacheKey(2, 2));
  CHECK(CacheKey("ab", "c") != CacheKey("a", "bc"));
  CHECK(CacheKey(Strings{"a"}, Strings{}) != CacheKey(Strings{}, Strings{"a"}));
  CHECK(CacheKey(CacheKey(1), 2) != CacheKey(1, CacheKey(2)));
}

TEST_CASE("empty cache key parts of different types are distinct") {
  const std::vector<CacheKey> Keys = {CacheKey(),
                                      CacheKey(0),
                                      CacheKey(""),
                                      CacheKey(std::vector<int>()),
                                      CacheKey(std::optional<int>()),
                                      CacheKey(std::optional(0)),
                                      CacheKey(LlcFlags())};
  for (const CacheKey &Key : Keys)
    CHECK(llvm::count(Keys, Key) == 1);
}

TEST_CASE("a cache key depends on enum values and llc flags") {
  CHECK(CacheKey(NameKind::CPU) != CacheKey(NameKind::Pass));
  LlcFlags WithoutValue, WithEmptyValue;
  WithoutValue.addFlag("mcpu");
  WithEmptyValue.addFlag("mcpu", "");
  CHECK(CacheKey(WithoutValue) != CacheKey(WithEmptyValue));
  WithEmptyValue.setFlag("mcpu");
  CHECK(CacheKey(WithoutValue) == CacheKey(WithEmptyValue));
}

TEST_CASE("the backend cache separates backend identities") {
  struct RebuiltBackend : CountingBackend {
    uint64_t getIdentityHash() override { return BuildNumber; }
    uint64_t BuildNumber = 1;
  } LLVM;
  const BackendCache BeforeRebuild(LLVM);
  LLVM.BuildNumber = 2;
  BeforeRebuild.store(CacheKey("key"), 7);
  CHECK(BackendCache(LLVM).find<int>(CacheKey("key")) == nullptr);
  LLVM.BuildNumber = 1;
  CHECK(*BackendCache(LLVM).get<int>(CacheKey("key"), [] { return 0; }) == 7);
}

TEST_CASE("a cached trace is reused only for the same job") {
  const SourceFile::Ptr File = SourceFile::parse(
      "test.mir", "# RUN: llc -mtriple=riscv64 -run-pass=machine-cp %s -o -\n"
                  "---\nname: f\ntracksRegLiveness: true\nbody: |\n  bb.0:\n   "
                  " PseudoRET\n...\n"
                  "---\nname: g\ntracksRegLiveness: true\nbody: |\n  bb.0:\n   "
                  " PseudoRET\n...\n");
  const auto LLVM = std::make_shared<CountingBackend>();
  const AnalysisContext Context{LLVM};
  const Configuration Config =
      getValueOrThrow(getFirstConfiguration(*File, {}));
  const std::vector<FunctionHandle> Functions = getFunctionHandles(*File);

  const auto Batch = expandFunctions(*File, Functions, Config, {}, Context);
  REQUIRE(Batch.size() == 2);
  REQUIRE(!Batch[1].Trace->hasFailed());
  LLVM->NumTraceJobs = 0;
  CHECK(expandFunctions(*File, Functions, Config, {}, Context)[1].Trace ==
        Batch[1].Trace);
  CHECK(LLVM->NumTraceJobs == 0);

  const Expansion Single =
      expandFunction(*File, Functions[1], Config, {}, Context);
  CHECK(Single.Trace != Batch[1].Trace);
  CHECK(expandFunctions(*File, Functions[1], Config, {}, Context)[0].Trace ==
        Single.Trace);
  CHECK(LLVM->NumTraceJobs == 1);
}
