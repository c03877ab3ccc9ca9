"""What admins and the operator do to a server: settings, plans, erasure and deletion."""
