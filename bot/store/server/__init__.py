"""What is stored about a server: its campaigns, accounts and spending."""
