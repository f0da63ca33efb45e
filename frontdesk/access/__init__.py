"""Who someone is: staff keys, tokens, private links and signing in."""
