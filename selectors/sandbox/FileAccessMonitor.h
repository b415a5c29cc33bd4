// Observes the files that a confined program and its children open or execute,
// through seccomp's user notifications.
#pragma once

#include "selectors/sandbox/Channel.h"
#include <functional>

namespace mirls {

/// Construct it before the fork. It reports nothing if the kernel refuses the
/// notifications, as it does when a container already uses them.
class FileAccessMonitor {
public:
  using Callback = std::function<void(const std::string &Path, bool IsExec)>;

  /// Calls \p OnAccess before each attempt to read or execute a file, with its
  /// absolute path. It does nothing if \p OnAccess is null.
  explicit FileAccessMonitor(Callback OnAccess);

  /// Call it in the child, after PR_SET_NO_NEW_PRIVS. Does not allocate.
  void attachToChild() const;

  /// Returns -1 or a descriptor; call handleEvent() when poll(2) reports it.
  int getPollFD() const { return Listener ? Listener.get() : ParentEnd.get(); }
  void handleEvent(short PollEvents);

private:
  void receiveListener();
  void handleNotification();

  const Callback OnAccess;
  /// The child sends Listener over this socket pair.
  FileDescriptor ParentEnd, ChildEnd;
  FileDescriptor Listener;
};

} // namespace mirls
