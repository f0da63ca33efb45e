"""What each command does. `frontdesk.cli` imports one only when it is run, so that all start quickly."""
