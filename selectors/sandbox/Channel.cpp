#include "selectors/sandbox/Channel.h"
#include "mirlib/support/Limits.h"
#include <climits>
#include <poll.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <unistd.h>

namespace mirls {

FileDescriptor::~FileDescriptor() {
  if (FD >= 0)
    close(FD);
}

FileDescriptor createMemoryFile() {
  return FileDescriptor(memfd_create("mirls", MFD_CLOEXEC));
}

std::string readAndTruncate(const FileDescriptor &File) {
  off_t Size = lseek(File.get(), 0, SEEK_END);
  if (Size <= 0)
    return "";
  std::string Text(Size, '\0');
  Text.resize(std::max<ssize_t>(pread(File.get(), Text.data(), Size, 0), 0));
  if (ftruncate(File.get(), 0) == 0)
    lseek(File.get(), 0, SEEK_SET);
  return Text;
}

bool waitForPollEvents(int FD, short Events, Deadline EndTime) {
  using namespace std::chrono;
  for (;;) {
    int64_t RemainingMs =
        ceil<milliseconds>(EndTime - steady_clock::now()).count();
    pollfd PollFD = {FD, Events, 0};
    int ReadyCount =
        poll(&PollFD, 1, std::clamp<int64_t>(RemainingMs, 0, INT_MAX));
    if (ReadyCount > 0)
      return true;
    if (RemainingMs <= 0 || (ReadyCount < 0 && errno != EINTR))
      return false;
  }
}

static bool shouldRetry(int Socket, short Events, Deadline EndTime) {
  return errno == EINTR ||
         (errno == EAGAIN && waitForPollEvents(Socket, Events, EndTime));
}

namespace {
struct FrameSizes {
  uint64_t PackedSize, TextSize;
};
} // namespace

bool sendFrame(int Socket, StringRef PackedData, StringRef Text,
               Deadline EndTime) {
  FrameSizes Sizes = {PackedData.size(), Text.size()};
  iovec Parts[] = {{&Sizes, sizeof(Sizes)},
                   {const_cast<char *>(PackedData.data()), PackedData.size()},
                   {const_cast<char *>(Text.data()), Text.size()}};
  msghdr Message = {};
  Message.msg_iov = Parts;
  Message.msg_iovlen = std::size(Parts);
  for (size_t RemainingBytes = sizeof(Sizes) + PackedData.size() + Text.size();
       RemainingBytes;) {
    ssize_t SentBytes = sendmsg(Socket, &Message, MSG_NOSIGNAL | MSG_DONTWAIT);
    if (SentBytes < 0) {
      if (!shouldRetry(Socket, POLLOUT, EndTime))
        return false;
      continue;
    }
    RemainingBytes -= SentBytes;
    for (iovec &Part : Parts) {
      size_t ConsumedBytes = std::min<size_t>(SentBytes, Part.iov_len);
      Part = {static_cast<char *>(Part.iov_base) + ConsumedBytes,
              Part.iov_len - ConsumedBytes};
      SentBytes -= ConsumedBytes;
    }
  }
  return true;
}

static bool receiveBytes(int Socket, void *Out, size_t Size, Deadline EndTime) {
  for (size_t Offset = 0; Offset < Size;) {
    ssize_t ReceivedBytes = recv(Socket, static_cast<char *>(Out) + Offset,
                                 Size - Offset, MSG_DONTWAIT);
    if (ReceivedBytes > 0)
      Offset += ReceivedBytes;
    else if (ReceivedBytes == 0 || !shouldRetry(Socket, POLLIN, EndTime))
      return false;
  }
  return true;
}

/// Grows \p Out only as bytes arrive, because the sender controls \p Size.
static bool receiveString(int Socket, std::string &Out, size_t Size,
                          Deadline EndTime) {
  constexpr size_t InitialCapacity = 256 << 10;
  while (Out.size() < Size) {
    const size_t Offset = Out.size();
    Out.resize(std::min(Size, std::max(InitialCapacity, 4 * Offset)));
    if (!receiveBytes(Socket, &Out[Offset], Out.size() - Offset, EndTime))
      return false;
  }
  return true;
}

std::optional<Frame> receiveFrame(int Socket, Deadline EndTime) {
  FrameSizes Sizes;
  Frame Result;
  if (!receiveBytes(Socket, &Sizes, sizeof(Sizes), EndTime) ||
      std::max(Sizes.PackedSize, Sizes.TextSize) >
          limits::MaxWorkerOutputBytes ||
      !receiveString(Socket, Result.PackedData, Sizes.PackedSize, EndTime) ||
      !receiveString(Socket, Result.Text, Sizes.TextSize, EndTime))
    return std::nullopt;
  return Result;
}

} // namespace mirls
