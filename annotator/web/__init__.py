"""What pages and the API need besides their views: middleware, links, charts, and the sign-on provider."""
