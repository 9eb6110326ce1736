// The product's main job, done by an official client: read the portfolio, record a decision with its tasks,
// and see the same data over REST. Usage: node main-job.ts 1|2 http|stdio
import assert from "node:assert/strict";
import * as v2 from "@modelcontextprotocol/client";
import * as v2Stdio from "@modelcontextprotocol/client/stdio";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";

const [major, transport] = process.argv.slice(2);
const env = process.env as Record<string, string>;
const headers = { Authorization: `Bearer ${env.PROJECT_APPS_TOKEN}` };
const endpoint = new URL("/mcp/project-apps", env.SERVER_URL);
const command = { command: env.SERVER_BINARY, args: ["mcp"], env };
const identity = { name: "main-job", version: "1.0.0" };

async function connect() {
  if (major === "1") {
    const client = new Client(identity);
    await client.connect(transport === "http" ? new StreamableHTTPClientTransport(endpoint, { requestInit: { headers } }) : new StdioClientTransport(command));
    return client;
  }
  const client = new v2.Client(identity, { versionNegotiation: { mode: "auto" } });
  await client.connect(
    transport === "http" ? new v2.StreamableHTTPClientTransport(endpoint, { requestInit: { headers } }) : new v2Stdio.StdioClientTransport(command),
  );
  assert.equal(client.getNegotiatedProtocolVersion(), "2026-07-28");
  return client;
}

const client = await connect();

async function call<Answer>(tool: string, args: Record<string, unknown>, fails = false): Promise<Answer> {
  const result = await client.callTool({ name: `project_apps_${tool}`, arguments: args });
  const [{ text }] = result.content as [{ text: string }];
  assert.equal(result.isError ?? false, fails, text);
  assert.deepEqual(result.structuredContent, fails ? undefined : JSON.parse(text));
  return JSON.parse(text);
}

try {
  assert.equal(client.getServerCapabilities()?.tools?.listChanged, false);
  assert.match(client.getInstructions() ?? "", /hint/);
  const { tools } = await client.listTools();
  const toolsets = await call<{ current: { tools: number } }>("toolsets", {});
  assert.equal(tools.length, toolsets.current.tools, "the client dropped a tool");

  const [portfolio] = (await client.readResource({ uri: "project-apps://portfolio" })).contents;
  assert.match("text" in portfolio ? portfolio.text : "", /push-ups-ios/);
  const overview = await call<{ product_count: number }>("overview", { direction_slug: "fitness" });
  const products = await call<{ items: { slug: string }[] }>("product_search", { direction_slug: "fitness" });
  assert.ok(overview.product_count > 0 && products.items.some((product) => product.slug === "push-ups"));

  const prompt = "project_apps_director_brief";
  const { completion } = await client.complete({ ref: { type: "ref/prompt", name: prompt }, argument: { name: "product_slug", value: "push-u" } });
  const brief = await client.getPrompt({ name: prompt, arguments: { product_slug: completion.values[0] } });
  assert.match(JSON.stringify(brief.messages), /push-ups/);

  const title = `Scale, says client ${major} over ${transport}`;
  const draft = { product_slug: "push-ups", title, decision: "Double the budget.", decision_type: "scale" };
  const refusal = await call<{ jsonPath: string; validEnumValues: string[] }>("record_decision", { ...draft, tasks: [{ title, priority: "urgent" }] }, true);
  assert.equal(refusal.jsonPath, "$.tasks[0].priority");
  const priority = refusal.validEnumValues.at(-1);
  const decision = await call<{ id: number; tasks: { id: number }[] }>("record_decision", { ...draft, tasks: [{ title, priority }] });

  const response = await fetch(new URL(`/api/v1/tasks?decisionId=${decision.id}`, env.SERVER_URL), { headers });
  const { items } = (await response.json()) as { items: { id: number; title: string; priority: string; productSlug: string }[] };
  assert.deepEqual(
    items.map((task) => [task.id, task.title, task.priority, task.productSlug]),
    [[decision.tasks[0].id, title, "critical", "push-ups"]],
  );
  // The next call shows that the session has outlived this one.
  await assert.rejects(client.callTool({ name: "project_apps_create_task", arguments: { title: "x".repeat(5 << 20) } }), /4 MiB/);
  await assert.rejects(client.callTool({ name: "project_apps_no_such_tool" }), { code: -32602 });
} finally {
  await client.close();
}
