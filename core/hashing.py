import hashlib
import json
import random


def digest(*parts: object) -> str:
    """SHA-256 of JSON values, the same on every machine."""
    return hashlib.sha256(json.dumps(parts, sort_keys=True, separators=(",", ":")).encode()).hexdigest()


def seeded(*parts: object) -> random.Random:
    """A generator that depends on its subject alone, so that a repeated task makes the same choices."""
    return random.Random(digest(*parts))


def keyed_rank(*parts: str) -> bytes:
    """Sorting by this shuffles in a way that anyone can repeat, in any language."""
    return hashlib.sha256(":".join(parts).encode()).digest()
