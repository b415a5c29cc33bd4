import * as vscode from "vscode";
import type { Range } from "vscode-languageclient";
import { openExample } from "./examples";
import { makeTest, reduceFailure } from "./generatedTests";
import { registerLanguageDetection } from "./languageDetection";
import { chooseLlvm, offerWorkspaceLlc } from "./llvmSelection";
import { applyRewrite } from "./rewrites";
import { Server } from "./server";
import {
  findSourceEditor,
  getSourceKind,
  resolveCommandLocation,
  toRange,
  type CommandTarget,
  type SourceLocation,
} from "./sources";
import { chooseRun, createStatusItem } from "./status";
import { revealSource, viewScheme } from "./tabs";
import { TestRunner } from "./testing/runner";
import { getErrorMessage, escapeMarkup } from "./text";
import { ComparisonView } from "./views/comparison";
import { ControlFlowView } from "./views/controlFlow";
import { CrossReferenceView } from "./views/crossReference";
import { ExpansionView } from "./views/expansion";
import { LineLinker } from "./views/lineLinker";
import { PipelineView } from "./views/pipeline";
import { StepDiffs } from "./views/stepDiffs";
import { ViewDocuments } from "./views/viewDocuments";
import { ViewModel } from "./views/viewModel";
import { chooseViewOption } from "./views/viewOptions";
import { WhyView } from "./views/why";

let activeServer: Server | undefined;

function registerCommand(name: string, handler: (...args: never[]) => unknown): vscode.Disposable {
  return vscode.commands.registerCommand(`mirls.${name}`, async (...args: never[]) => {
    try {
      await handler(...args);
    } catch (error) {
      void vscode.window.showErrorMessage(escapeMarkup(getErrorMessage(error)));
    }
  });
}

function registerSourceCommand(
  name: string,
  handler: (location: SourceLocation) => unknown,
): vscode.Disposable {
  return registerCommand(name, async (target?: CommandTarget, position?: unknown) =>
    handler(await resolveCommandLocation(target, position)),
  );
}

function registerViews(server: Server, context: vscode.ExtensionContext): { dispose(): unknown }[] {
  const model = new ViewModel(server, context.workspaceState);
  const documents = new ViewDocuments();
  const linker = new LineLinker(model, documents);
  const expansion = new ExpansionView(model, documents);
  const pipeline = new PipelineView(model, linker);
  const why = new WhyView(model, documents);
  const comparison = new ComparisonView(model, documents);
  const controlFlow = new ControlFlowView(model, vscode.Uri.joinPath(context.extensionUri, "dist"));
  const registerViewCommand = (name: string, show: (uri: vscode.Uri) => unknown) =>
    registerSourceCommand(name, (location) => {
      model.moveTo(location);
      return show(location.document.uri);
    });
  return [
    ...[model, documents, linker, expansion, pipeline, why, comparison, controlFlow],
    new StepDiffs(model, documents, linker),
    registerViewCommand("showExpansion", (uri) => expansion.show(uri)),
    registerViewCommand("showPipeline", () => pipeline.show()),
    registerViewCommand("showControlFlow", (uri) => controlFlow.show(uri)),
    registerCommand("why", async (target?: CommandTarget) => {
      const editor = vscode.window.activeTextEditor;
      if (
        editor?.document.uri.scheme === viewScheme &&
        (!target || (target as vscode.Uri).scheme === viewScheme)
      )
        return why.showViewLine(editor);
      model.moveTo(await resolveCommandLocation(target));
      return why.showSourceLine();
    }),
    registerSourceCommand("compare", (location) => comparison.show(location.document.uri)),
    registerSourceCommand("showCrossReference", (location) => CrossReferenceView.show(model, location)),
    registerCommand("chooseStage", () => chooseViewOption(model, "stage")),
    registerCommand("chooseSelector", () => chooseViewOption(model, "selector")),
    registerCommand("revealSource", (uri: string, range: Range) => revealSource(uri, toRange(range))),
  ];
}

async function toggleLiveness(server: Server, { document, position }: SourceLocation): Promise<void> {
  const response = await server.sendRequest("toggleLiveness", document.uri, { position });
  const message = `Liveness is ${response.enabled ? "shown" : "hidden"} in ${response.function}()`;
  vscode.window.setStatusBarMessage(escapeMarkup(message), 5000);
}

function registerFileCommands(server: Server, context: vscode.ExtensionContext): { dispose(): unknown }[] {
  const testRunner = new TestRunner(server);
  return [
    testRunner,
    registerSourceCommand("runTest", (location) => testRunner.runFile(location.document.uri)),
    registerSourceCommand("updateChecks", (location) => applyRewrite(server, "updateChecks", location)),
    registerSourceCommand("simplify", (location) => applyRewrite(server, "simplify", location)),
    registerSourceCommand("makeTest", (location) => makeTest(server, location)),
    registerSourceCommand("reduce", (location) => reduceFailure(server, location)),
    registerSourceCommand("toggleLiveness", (location) => toggleLiveness(server, location)),
    registerSourceCommand("chooseRun", (location) => chooseRun(server, location)),
    registerCommand("chooseLlvm", chooseLlvm),
    registerCommand("restart", () => server.restart()),
    registerCommand("showLog", () => server.log.show()),
    registerCommand("openExample", async (name: string, cursorText?: string, command?: string) => {
      await openExample(context, name, cursorText);
      if (command) await vscode.commands.executeCommand(command);
    }),
  ];
}

export function activate(context: vscode.ExtensionContext): void {
  const server = (activeServer = new Server(context));
  let hasOfferedLlc = false;
  const onActiveDocumentChanged = () => {
    const sourceKind = getSourceKind(findSourceEditor()?.document);
    void vscode.commands.executeCommand("setContext", "mirls.source", sourceKind ?? "");
    if (!sourceKind) return;
    void server.start();
    if (hasOfferedLlc || !vscode.workspace.isTrusted) return;
    hasOfferedLlc = true;
    void offerWorkspaceLlc(context.workspaceState);
  };
  context.subscriptions.push(
    registerLanguageDetection(),
    createStatusItem(server),
    ...registerViews(server, context),
    ...registerFileCommands(server, context),
    vscode.window.onDidChangeActiveTextEditor(onActiveDocumentChanged),
    vscode.window.onDidChangeVisibleTextEditors(onActiveDocumentChanged),
    vscode.workspace.onDidOpenTextDocument(onActiveDocumentChanged), // Also fires when a language is chosen.
    vscode.workspace.onDidGrantWorkspaceTrust(onActiveDocumentChanged),
  );
  onActiveDocumentChanged();
}

export async function deactivate(): Promise<void> {
  await activeServer?.stop();
}
