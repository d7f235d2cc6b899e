"""Who owns each file, and the figures of folders, owners and repositories."""
