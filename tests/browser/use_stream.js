// A site's own chat page, on LangGraph's React hook. The test bundles it.

import { useStream } from "@langchain/langgraph-sdk/react";
import { createElement as h } from "react";
import { createRoot } from "react-dom/client";

function Chat({ apiUrl }) {
  const stream = useStream({ apiUrl, assistantId: "frontdesk", fetchStateHistory: true });
  const say = (options) => {
    const content = document.querySelector("input").value;
    stream.submit({ messages: [{ type: "human", id: crypto.randomUUID(), content }] }, options);
  };
  const button = (label, onClick) => h("button", { onClick, disabled: stream.isLoading }, label);
  const line = (message) => {
    const { firstSeenState, branchOptions } = stream.getMessagesMetadata(message) ?? {};
    return h(
      "li",
      { key: message.id, className: message.type },
      message.content,
      branchOptions?.length > 1 && ` (${branchOptions.length} branches)`,
      message.type === "human" && button("Edit", () => say({ checkpoint: firstSeenState.parent_checkpoint })),
    );
  };
  const approve = () => stream.submit(null, { command: { resume: { decisions: [{ type: "approve" }] } } });
  return h(
    "main",
    null,
    h("ol", null, stream.messages.map(line)),
    stream.interrupt && button(`Allow: ${stream.interrupt.value.actionRequests[0].description}`, approve),
    h("input"),
    button("Send", () => say()),
  );
}

const root = document.querySelector("div");
createRoot(root).render(h(Chat, { apiUrl: root.dataset.desk }));
