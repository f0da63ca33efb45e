"""The tables of tasks that other agents have started."""
