"""What users keep: saved models, plans and published equations."""
