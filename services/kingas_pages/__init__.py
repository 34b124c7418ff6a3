"""The web app, as static files. It is a client of the API like any other."""
