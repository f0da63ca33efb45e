"""Speech to text, by Whisper on this machine or at the provider."""
