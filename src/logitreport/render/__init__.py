"""A Document becomes HTML, PDF, Word, Excel or plain text."""
