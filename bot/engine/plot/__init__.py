"""What the GM has prepared: the plot and its planner, and a written adventure."""
