"""`/recap`, `/recall` and welcoming players back."""
