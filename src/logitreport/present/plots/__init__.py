"""Drawing. Each function takes finished numbers and words, and series differ in more than colour."""
