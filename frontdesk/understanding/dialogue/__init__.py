"""The embedded reader's steps: find the business's things, rank the jobs, and choose. It names no job."""
