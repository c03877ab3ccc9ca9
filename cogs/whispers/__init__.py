"""`/whisper`: private moves."""
