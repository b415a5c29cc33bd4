// Messages between the control-flow view (the host) and its webview.

export type HostMessage =
  | { kind: "draw"; title: string; dot: string; blockCount: number; problem?: string; isOutdated: boolean }
  | { kind: "select"; blockId?: string };

export type WebviewMessage = { kind: "ready" } | { kind: "reveal"; blockId: string };
