import hashlib
import json
import random


def digest(*parts: object) -> str:
    """SHA-256 of JSON values, the same on every machine."""
    return hashlib.sha256(json.dumps(parts, sort_keys=True, separators=(",", ":")).encode()).hexdigest()


def seeded(*parts: object) -> random.Random:
    """A generator that depends on its subject alone, so that a repeated task makes the same choices."""
    return random.Random(digest(*parts))
