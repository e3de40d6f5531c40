"""What a report holds, and how its tables stand on a page."""
