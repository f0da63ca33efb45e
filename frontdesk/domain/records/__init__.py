"""What the built-in tools return. Fields are named as the tools' arguments are."""
