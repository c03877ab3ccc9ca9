"""`/privacy`: what is stored, and erasing it."""
