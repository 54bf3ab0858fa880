"""Parts of pages, each showing one topic."""
