"""The side panel and the bars around the pages."""
