"""The entry that `langgraph.json` names."""

from frontdesk.standalone import build_graph

graph = build_graph()
