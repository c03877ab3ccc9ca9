"""Keeps the names of earlier releases working after they have been moved or renamed."""
