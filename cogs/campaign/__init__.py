"""`/campaign`: starting, setting up and hosting one."""
