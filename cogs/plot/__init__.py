"""The plot and the adventure in Discord: importing one, and the host's view of both."""
