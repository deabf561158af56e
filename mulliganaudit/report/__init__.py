"""Results as documents, and documents as terminal text, Markdown, HTML, CSV and plots."""
