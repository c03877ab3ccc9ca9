"""`/world`, `/remember`, State Cards and the pinned tracker."""
