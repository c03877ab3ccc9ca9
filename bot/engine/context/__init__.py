"""What the GM reads: the parts of a prompt, their order and trimming."""
