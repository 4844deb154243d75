"""The resumable tagging job, over anything that has extract_many."""
