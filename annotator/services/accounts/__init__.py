"""Who may sign in, and how: invitations, passwords, API tokens and single sign-on."""
