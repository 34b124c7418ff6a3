"""What lets anyone check the server: the hash chain, the shuffle, receipts and the verifier."""
