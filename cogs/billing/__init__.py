"""`/usage`, and what a table is offered when credits run out."""
