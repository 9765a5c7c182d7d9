"""The text, the page, the Markdown and the CSV."""
