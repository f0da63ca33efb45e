"""What a folder is handed by `frontdesk/`, since it may not import the code behind it."""
