"""Who may get in: sign-in, one-time links, API tokens and teams."""
