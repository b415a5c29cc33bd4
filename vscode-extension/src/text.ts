// Escapes text from files, so that VS Code does not interpret it.

/** For notifications and labels, where `[a](command:b)` is a link and `$(c)` an icon. */
export function escapeMarkup(text: string): string {
  return text.replace(/([\]$])\(/g, "$1\u200b(");
}

/** Converts line breaks to CRLF and replaces control characters, for the test output terminal. */
export function escapeForTerminal(text: string): string {
  return text.replace(/\r?\n|[^\P{Cc}\t]/gu, (match) => (match.endsWith("\n") ? "\r\n" : "\ufffd"));
}

export function getErrorMessage(error: unknown): string {
  const message = error instanceof Error ? error.message : String(error);
  // Capitalize the first word, unless it is a program name or a file name.
  return message.replace(/^(?!llc|mirls)[a-z](?=[a-z]* )/, (firstLetter) => firstLetter.toUpperCase());
}
