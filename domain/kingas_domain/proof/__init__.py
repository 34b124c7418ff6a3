"""What lets anyone check the server: the verifier and the audit."""
