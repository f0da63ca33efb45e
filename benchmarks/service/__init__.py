"""The running service beside its peers. Run: make bench"""
