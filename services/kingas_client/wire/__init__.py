"""The bodies of requests and answers. The server shares these types, and makes its schema from them."""
