// Drives the real AG-UI client. Each line of input is a run; each line of output is how it ended.
import { createRequire } from "node:module";
import { createInterface } from "node:readline";

const [packages, url] = process.argv.slice(2);
const { HttpAgent } = createRequire(`${packages}/`)("@ag-ui/client");
const agent = new HttpAgent({ url });

for await (const line of createInterface({ input: process.stdin })) {
  const { say, resume } = JSON.parse(line);
  let error = null;
  if (say) agent.addMessage({ id: crypto.randomUUID(), role: "user", content: say });
  await agent.runAgent({ resume }, { onRunErrorEvent: ({ event }) => void (error = event.code) });
  const { threadId, messages, pendingInterrupts } = agent;
  console.log(JSON.stringify({ threadId, messages, interrupts: pendingInterrupts, error }));
}
