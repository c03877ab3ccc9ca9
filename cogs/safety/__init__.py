"""`/safety`: pausing a scene and keeping a topic out."""
