"""A human GM in Discord: hearing their posts, and the screen that `/gm` opens."""
