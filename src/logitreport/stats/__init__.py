"""A Fit becomes numbers, one topic a file. Nothing here is rounded, worded or drawn."""
