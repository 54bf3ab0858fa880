"""Where results come from. Every source returns `Series` records."""
