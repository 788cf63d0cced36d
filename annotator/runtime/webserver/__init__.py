"""The web server: Granian speaks HTTP and TLS, and Django answers on a pool of threads."""
