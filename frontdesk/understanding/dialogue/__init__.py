"""What a message means in the light of the conversation: answers, corrections, several requests."""
