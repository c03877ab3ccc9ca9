"""Posts the GM's replies and notices to a channel, and keeps them true."""
