"""The API described: `/openapi.json`, and Swagger UI at `/docs` to read it."""
