const { workspace } = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

let client;

exports.activate = () => {
  const settings = workspace.getConfiguration("chalkcheck");
  const context = settings.get("context");
  const server = { command: settings.get("command"), args: context ? ["lsp", "--context", context] : ["lsp"] };
  client = new LanguageClient("chalkcheck", server, {
    documentSelector: ["latex", "tex", "markdown", "quarto"].flatMap((language) =>
      ["file", "untitled"].map((scheme) => ({ language, scheme })),
    ),
    synchronize: { fileEvents: workspace.createFileSystemWatcher("**/*.{tex,sty,cls,md,qmd}") },
  });
  return client.start();
};

exports.deactivate = () => client?.stop();
