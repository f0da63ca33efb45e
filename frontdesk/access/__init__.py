"""Who someone is: staff keys and sign-in links."""
