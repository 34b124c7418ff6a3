"""The API described: `/openapi.json` made from the endpoints' own types, and `/docs` made from that."""
