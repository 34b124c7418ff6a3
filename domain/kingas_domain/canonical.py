"""RFC 8785 JSON, and hashes of it."""

from hashlib import sha256

from msgspec.json import Encoder

# With ASCII keys and no floats, sorted compact JSON is the canonical form.
canonical = Encoder(order="sorted").encode


def digest(value: object) -> str:
    return sha256(canonical(value)).hexdigest()
