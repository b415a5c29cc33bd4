#include "selectors/sandbox/WorkerPool.h"
#include "mirlib/backend/Llc.h"
#include "tests/support/Catch.h"
#include "tests/support/Fixture.h"
#include "tests/support/Process.h"
#include "llvm/Support/ErrorHandling.h"
#include <csignal>
#include <fcntl.h>
#include <filesystem>
#include <fstream>
#include <poll.h>
#include <sys/socket.h>
#include <thread>
#include <unistd.h>

using namespace mirls;
using namespace mirls::test;
using namespace std::chrono_literals;

static WorkerPool &getPool() {
  static WorkerPool Pool(4, {});
  return Pool;
}

static pid_t getWorkerPid(std::optional<uint64_t> SharingKey = 1) {
  WorkerOutcome Outcome = getPool().run(
      {.Handler = [](const Message &,
                     JobContext &) { return Message{getpid(), ""}; },
       .SharingKey = SharingKey});
  REQUIRE_FALSE(Outcome.Failure);
  return Outcome.Reports.back().Data;
}

static JobFailure runFailingJob(JobHandler Handler,
                                std::chrono::milliseconds Timeout = 60s) {
  WorkerOutcome Outcome =
      getPool().run({.Handler = Handler, .Timeout = Timeout});
  REQUIRE(Outcome.Failure);
  getWorkerPid();
  return *Outcome.Failure;
}

TEST_CASE("only jobs with equal sharing keys run in one process") {
  const pid_t FirstPid = getWorkerPid(1);
  const std::set<pid_t> Pids = {FirstPid, getWorkerPid(2),
                                getWorkerPid(std::nullopt),
                                getWorkerPid(std::nullopt)};
  CHECK(Pids.size() == 4);
  CHECK(getWorkerPid(1) == FirstPid);
}

TEST_CASE("a zygote that is restarted does not inherit this process's memory") {
  static int Marker = 0;
  Marker = 1;
  std::ifstream Status(formatv("/proc/{0}/stat", getWorkerPid()).str());
  std::string Ignored;
  pid_t ZygotePid = 0;
  Status >> Ignored >> Ignored >> Ignored >> ZygotePid;
  REQUIRE(ZygotePid > 1);
  std::thread([&] { kill(ZygotePid, SIGKILL); }).join();

  const WorkerOutcome Outcome =
      getPool().run({[](const Message &, JobContext &) {
        poll(nullptr, 0, 100);
        return Message{Marker, ""};
      }});
  REQUIRE_FALSE(Outcome.Failure);
  CHECK(Outcome.Reports.back().Data == 0);
}

TEST_CASE("a crash keeps what the job had reported and printed") {
  WorkerOutcome Outcome =
      getPool().run({[](const Message &, JobContext &Context) -> Message {
        Context.sendPartialResult(1, "part");
        Context.getLog() << "so far";
        abort();
      }});
  REQUIRE(Outcome.Failure);
  CHECK(Outcome.Failure->formatMessage() == "LLVM crashed (aborted)");
  CHECK(Outcome.Reports.at(0).Text == "part");
  CHECK(Outcome.Stderr == "so far");
}

TEST_CASE(
    "each kind of worker failure is distinguished, and the next job succeeds") {
  CHECK(runFailingJob([](const Message &, JobContext &) -> Message {
          llvm::report_fatal_error("no luck");
        }).formatMessage() == "LLVM stopped with a fatal error: no luck");
  CHECK(runFailingJob([](const Message &, JobContext &) -> Message {
          exit(3);
        }).ExitCode == 3);
  CHECK(runFailingJob(
            [](const Message &, JobContext &) -> Message {
              for (;;)
                sched_yield();
            },
            500ms)
            .Kind == JobFailure::Timeout);
#if !LLVM_ADDRESS_SANITIZER_BUILD && !LLVM_THREAD_SANITIZER_BUILD
  CHECK(runFailingJob([](const Message &, JobContext &) {
          return Message{nullptr, std::string(size_t(5) << 30, 'x')};
        }).Kind == JobFailure::OutOfMemory);
#endif
}

TEST_CASE("a job is retried if its worker is killed or stopped externally") {
  for (int Signal : {SIGKILL, SIGSTOP}) {
    const pid_t WorkerPid = getWorkerPid();
    std::thread SignalThread([&] {
      std::this_thread::sleep_for(50ms);
      kill(WorkerPid, Signal);
    });
    WorkerOutcome Outcome =
        getPool().run({[](const Message &Request, JobContext &) {
                         while (Request.Data == getpid())
                           sched_yield();
                         return Message{};
                       },
                       WorkerPid, "", 2s, /*SharingKey=*/1});
    SignalThread.join();
    CHECK_FALSE(Outcome.Failure);
  }
}

TEST_CASE("a job's timeout counts only CPU time") {
  const JobHandler SleepHandler = [](const Message &Request, JobContext &) {
    for (int Remaining = Request.Data; Remaining > 0; --Remaining)
      poll(nullptr, 0, 20);
    return Message{};
  };
  CHECK_FALSE(getPool().run({SleepHandler, 30, "", 200ms}).Failure);

  const WorkerOutcome StarvedOutcome =
      getPool().run({SleepHandler, 100000, "", 200ms});
  REQUIRE(StarvedOutcome.Failure);
  CHECK(StarvedOutcome.Failure->Kind == JobFailure::Unavailable);
  CHECK_CONTAINS(StarvedOutcome.Failure->formatMessage(), "too busy");
  getWorkerPid();
}

TEST_CASE("a cancelled job fails as Unavailable") {
  const std::atomic<bool> CancelFlag = true;
  const WorkerOutcome Outcome =
      getPool().run({.Handler = [](const Message &, JobContext &) -> Message {
                       for (;;)
                         sched_yield();
                     },
                     .Timeout = 600s,
                     .CancelFlag = &CancelFlag});
  REQUIRE(Outcome.Failure);
  CHECK(Outcome.Failure->Kind == JobFailure::Unavailable);
  getWorkerPid();
}

TEST_CASE("a malformed reply is reported as a crash") {
  const std::string Description = getPool().run(
      {[](const Message &, JobContext &) { return Message{7, ""}; }},
      [](const WorkerOutcome &Outcome) -> std::string {
        if (Outcome.Failure)
          return Outcome.Failure->formatMessage();
        return Outcome.Reports.back().Data.at("name");
      });
  CHECK(Description == "LLVM crashed (a malformed reply)");
}

TEST_CASE(
    "a worker cannot open files or sockets, or start or signal a process") {
  const TempDirectory Files;
  const std::string SecretPath = Files.writeText("secret", "x");
  WorkerOutcome Outcome = getPool().run(
      {[](const Message &Request, JobContext &) {
         const char *Path = Request.Text.c_str();
         return Message{{open(Path, O_RDONLY), open(Path, O_WRONLY | O_TRUNC),
                         unlink(Path), socket(AF_UNIX, SOCK_STREAM, 0), fork(),
                         execl("/bin/true", "true", nullptr),
                         kill(Request.Data.get<pid_t>(), 0)},
                        ""};
       },
       getpid(), SecretPath});
  REQUIRE_FALSE(Outcome.Failure);
  CHECK(Outcome.Reports.back().Data == Json(std::vector(7, -1)));
  CHECK(Outcome.WasFileAccessDenied);
  CHECK(Files.readText("secret") == "x");
}

TEST_CASE("LLVM's flags and passes cannot write files") {
  const TempDirectory Files;
  const LlcFlags FlagSets[] = {
      {{{"run-pass", "dot-machine-cfg"},
        {"mcfg-dot-filename-prefix", Files.getPath("cfg")}}},
      {{{"run-pass", "machine-cp"},
        {"time-passes", {}},
        {"info-output-file", Files.getPath("times")}}}};
  for (LlcFlags Flags : FlagSets) {
    Flags.addFlag("mtriple", "riscv64");
    getTestContext().LLVM->runLlcJob(
        {Flags, "a.mir", createMIRText("", "PseudoRET")});
  }
  CHECK(std::filesystem::is_empty(Files.getPath()));
}

TEST_CASE("one job's flags do not affect the next job") {
  const std::string Text = createMIRText("", "PseudoRET");
  auto GetOutput = [&](std::vector<LlcFlags::Flag> ExtraFlags) {
    LlcFlags Flags{std::move(ExtraFlags)};
    Flags.addFlag("mtriple", "riscv64");
    Flags.addFlag("run-pass", "none");
    return getTestContext().LLVM->runLlcJob({Flags, "a.mir", Text}).Stdout;
  };
  const std::string BaselineOutput = GetOutput({});
  CHECK(GetOutput({{"simplify-mir", {}}, {"mattr", "+m"}}) != BaselineOutput);
  CHECK(GetOutput({}) == BaselineOutput);
}
