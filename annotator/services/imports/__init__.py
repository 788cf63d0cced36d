"""From uploaded files to stored documents."""
