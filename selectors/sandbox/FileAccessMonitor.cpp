#include "selectors/sandbox/FileAccessMonitor.h"
#include "selectors/sandbox/DescriptorMessage.h"
#include <climits>
#include <fcntl.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>
#include <unistd.h>

namespace mirls {

FileAccessMonitor::FileAccessMonitor(Callback OnAccess)
    : OnAccess(std::move(OnAccess)) {
  int Ends[2];
  if (this->OnAccess &&
      socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, Ends) == 0) {
    ParentEnd = FileDescriptor(Ends[0]);
    ChildEnd = FileDescriptor(Ends[1]);
  }
}

void FileAccessMonitor::attachToChild() const {
  if (!ChildEnd)
    return;
  // The confining filter still applies: its errors take precedence.
  sock_filter Program[] = {
      BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, nr)),
      BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_openat, 2, 0),
      BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_execve, 1, 0),
      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_USER_NOTIF)};
  const sock_fprog Filter = {std::size(Program), Program};
  const FileDescriptor ChildListener(
      syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER,
              SECCOMP_FILTER_FLAG_NEW_LISTENER, &Filter));
  if (!ChildListener)
    return;
  DescriptorMessage<int> Message;
  Message.setDescriptors(ChildListener.get());
  sendmsg(ChildEnd.get(), &Message.Header, MSG_NOSIGNAL);
}

void FileAccessMonitor::receiveListener() {
  DescriptorMessage<int> Message;
  if (recvmsg(ParentEnd.get(), &Message.Header, MSG_CMSG_CLOEXEC) > 0)
    Listener = FileDescriptor(Message.getDescriptors().value_or(-1));
  ParentEnd = FileDescriptor();
}

/// Returns the absolute path that the process passed at \p Address, or an empty
/// string.
static std::string readPathArgument(pid_t Pid, int DirectoryFD,
                                    uint64_t Address) {
  const std::string ProcessPath = "/proc/" + std::to_string(Pid);
  const FileDescriptor Memory(
      open((ProcessPath + "/mem").c_str(), O_RDONLY | O_CLOEXEC));
  char Path[PATH_MAX + 1] = {}, Directory[PATH_MAX + 1] = {};
  if (pread(Memory.get(), Path, PATH_MAX, Address) <= 0 || Path[0] == '/')
    return Path;
  const std::string DirectoryLink =
      ProcessPath +
      (DirectoryFD == AT_FDCWD ? "/cwd" : "/fd/" + std::to_string(DirectoryFD));
  if (readlink(DirectoryLink.c_str(), Directory, PATH_MAX) <= 0)
    return "";
  return std::string(Directory) + "/" + Path;
}

void FileAccessMonitor::handleNotification() {
  seccomp_notif Request = {};
  if (ioctl(Listener.get(), SECCOMP_IOCTL_NOTIF_RECV, &Request) != 0)
    return;
  const auto &Arguments = Request.data.args;
  std::string Path;
  const bool IsExec = Request.data.nr == SYS_execve;
  if (IsExec)
    Path = readPathArgument(Request.pid, AT_FDCWD, Arguments[0]);
  else if ((Arguments[2] & O_ACCMODE) == O_RDONLY)
    Path = readPathArgument(Request.pid, static_cast<int>(Arguments[0]),
                            Arguments[1]);
  if (!Path.empty())
    OnAccess(Path, IsExec);
  seccomp_notif_resp Response = {.id = Request.id,
                                 .flags = SECCOMP_USER_NOTIF_FLAG_CONTINUE};
  ioctl(Listener.get(), SECCOMP_IOCTL_NOTIF_SEND, &Response);
}

void FileAccessMonitor::handleEvent(short PollEvents) {
  if (!Listener)
    receiveListener();
  else if (PollEvents & POLLIN)
    handleNotification();
  else
    Listener = FileDescriptor();
}

} // namespace mirls
