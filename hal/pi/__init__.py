"""The real drivers. Nothing is imported here, so that the reader's own process stays small."""
