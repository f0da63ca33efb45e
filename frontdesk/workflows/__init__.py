"""Work that nobody asks for in chat: scheduled, or set off by what happens."""
