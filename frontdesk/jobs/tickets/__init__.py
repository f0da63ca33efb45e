"""Opens, shows and changes tickets."""
