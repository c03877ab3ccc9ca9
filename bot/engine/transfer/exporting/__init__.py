"""Takes a campaign, its scenario or its story away from the table."""
