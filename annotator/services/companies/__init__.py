"""Which company a document is about, finding and editing companies, and their keywords."""
