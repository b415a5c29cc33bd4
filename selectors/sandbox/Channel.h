// The socket between mirls and a worker.
#pragma once

#include "mirlib/backend/JobFailure.h"
#include "mirlib/support/LLVM.h"
#include <chrono>
#include <optional>

namespace mirls {

/// Owns a file descriptor.
class FileDescriptor {
public:
  explicit FileDescriptor(int FD = -1) : FD(FD) {}
  FileDescriptor(FileDescriptor &&Other) noexcept
      : FD(std::exchange(Other.FD, -1)) {}
  FileDescriptor &operator=(FileDescriptor &&Other) noexcept {
    std::swap(FD, Other.FD);
    return *this;
  }
  ~FileDescriptor();

  int get() const { return FD; }
  explicit operator bool() const { return FD >= 0; }

private:
  int FD;
};

/// Creates an empty anonymous in-memory file, which is freed when its last
/// descriptor is closed.
FileDescriptor createMemoryFile();
/// Returns the contents of \p File, and truncates it to size 0.
std::string readAndTruncate(const FileDescriptor &File);

/// The reason why a worker terminates. Needs no allocation, and fits in one
/// atomic write to a pipe.
struct CrashRecord {
  bool WasFileAccessDenied;
  JobFailure::FailureKind Kind;
  int Signal;
  int ExitCode;
  char Message[3584];
  char PassContext[400];
};

/// One message in either direction. Text is sent separately from the
/// MessagePack data, because the MessagePack parser would read it one byte at a
/// time.
struct Frame {
  std::string PackedData;
  std::string Text;
};

using Deadline = std::chrono::steady_clock::time_point;

bool sendFrame(int Socket, StringRef PackedData, StringRef Text,
               Deadline EndTime = Deadline::max());
/// Returns nullopt if the peer has disconnected, \p EndTime has passed, or the
/// frame is malformed.
std::optional<Frame> receiveFrame(int Socket,
                                  Deadline EndTime = Deadline::max());

/// Waits until \p EndTime for the poll(2) \p Events or for the peer to
/// disconnect.
bool waitForPollEvents(int FD, short Events, Deadline EndTime);

} // namespace mirls
