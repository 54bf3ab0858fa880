"""What is kept so that it need not be worked out again: in memory, on disk and as compiled code."""
