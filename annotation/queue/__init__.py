"""Who labels which sentence next."""
