// Drives each server with the official TypeScript client, which checks every result against its output schema.
import { createRequire } from "node:module";

const [modules, url, key, written] = process.argv.slice(2);
const require = createRequire(`${modules}/`);
const { Client } = require("@modelcontextprotocol/sdk/client/index.js");
const { StreamableHTTPClientTransport } = require("@modelcontextprotocol/sdk/client/streamableHttp.js");

const results = {};
for (const [server, calls] of Object.entries(JSON.parse(written))) {
  const client = new Client({ name: "test", version: "1" });
  const requestInit = { headers: { Authorization: `Bearer ${key}` } };
  await client.connect(new StreamableHTTPClientTransport(new URL(`${url}/mcp/${server}`), { requestInit }));
  const { tools } = await client.listTools();
  const plainReads = tools.filter((tool) => tool.annotations.readOnlyHint && !tool.inputSchema.required);
  for (const [name, args] of [...Object.entries(calls), ...plainReads.map((tool) => [tool.name, {}])]) {
    const result = await client.callTool({ name, arguments: args });
    results[`${server}.${name}`] = result.isError ? { error: result.content[0].text } : result.structuredContent;
  }
  if (client.getServerCapabilities().resources) {
    for (const { uri } of (await client.listResources()).resources) await client.readResource({ uri });
    await client.listResourceTemplates();
    await client.listPrompts();
  }
  await client.close();
}
console.log(JSON.stringify(results));
