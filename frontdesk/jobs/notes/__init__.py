"""What people ask to have remembered, and the tasks of staff."""
