"""What the service is put together from, each made as the settings say."""
