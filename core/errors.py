class UserError(Exception):
    """Something the user can put right. Pages and commands show the message as it stands."""
