"""Character sheets: making, finding and editing them."""
