"""The part of an audit that needs no server: one stream held against its ledger entries."""
