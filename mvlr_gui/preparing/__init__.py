"""The dialogs that make a new column or reshape the table, each with a preview."""
