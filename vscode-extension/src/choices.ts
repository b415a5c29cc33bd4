import * as vscode from "vscode";
import { escapeMarkup } from "./text";

/** Returns an item of a quick pick that marks the current choice. */
export function createChoiceItem(label: string, isCurrent: boolean, description = ""): vscode.QuickPickItem {
  return {
    label: escapeMarkup(label),
    iconPath: new vscode.ThemeIcon(isCurrent ? "check" : "blank"),
    description: escapeMarkup([isCurrent && "current", description].filter(Boolean).join(" · ")),
  };
}
