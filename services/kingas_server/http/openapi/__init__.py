"""The API described: `/openapi.json`, and `/docs` made from that."""
