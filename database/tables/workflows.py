"""The tables of workflow runs, alerts and all else that waits to be sent."""
