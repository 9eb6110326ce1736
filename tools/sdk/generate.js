// The Node half of the TypeScript SDK's generator. It reads {marker, openapi, sources} as JSON on stdin,
// and writes the files that it makes from them, by path, as JSON on stdout.

import { text } from "node:stream/consumers";
import openapiTS, { astToString } from "openapi-typescript";
import ts from "typescript";

/** Whole sample bodies would double the size of the types. @this {object} @param {string} key @param {unknown} value */
function dropSample(key, value) {
  return key === "example" && "schema" in this ? undefined : value;
}

/** @typedef {{marker: string, openapi: import("openapi-typescript").OpenAPI3, sources: Record<string, string>}} Job */
const { marker, openapi, sources } = /** @type {Job} */ (JSON.parse(await text(process.stdin), dropSample));
const header = `// ${marker}\n\n`;

const schema = await openapiTS(openapi, {
  silent: true,
  rootTypes: true,
  rootTypesNoSchemaPrefix: true,
  rootTypesKeepCasing: true,
  // A field with a default may be left out of a request.
  defaultNonNullable: false,
  transform: ({ format }) => (format === "binary" ? ts.factory.createTypeReferenceNode("Blob") : undefined),
});

/** @type {Record<string, string>} */
const files = { "schema.d.ts": header + astToString(schema) };
const compilerOptions = { target: ts.ScriptTarget.ES2022, module: ts.ModuleKind.ES2022, newLine: ts.NewLineKind.LineFeed };
for (const [name, source] of Object.entries(sources)) {
  for (const [extension, transpile] of Object.entries({ js: ts.transpileModule, "d.ts": ts.transpileDeclaration })) {
    const { outputText, diagnostics = [] } = transpile(source, { compilerOptions, fileName: `${name}.ts`, reportDiagnostics: true });
    for (const { messageText } of diagnostics) throw new Error(`${name}.ts: ${ts.flattenDiagnosticMessageText(messageText, "\n")}`);
    files[`dist/${name}.${extension}`] = header + outputText.replace(`// ${marker}\n`, "");
  }
}
process.stdout.write(JSON.stringify(files));
