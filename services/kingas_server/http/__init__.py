"""What is the same for every route: admission, strict reading, problems, the request log and the schema."""
